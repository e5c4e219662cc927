package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.DataType;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The reader of one place in a schema. It reads the commonest values itself, since virtual calls would cost more than they do. */
final class SlotReader implements DatumReader {
    private static final int NONE = -1;

    /** What is read here, or else {@code UNION}. */
    private final AvroKind kind;

    private final int nullBranch;
    private final DatumReader converting;

    /** Reads nothing itself. */
    SlotReader(DatumReader converting) {
        this.kind = AvroKind.UNION;
        this.nullBranch = NONE;
        this.converting = converting;
    }

    SlotReader(Schema schema, DataType type, DatumReader converting) {
        boolean optional =
                schema.isUnion() && schema.getTypes().size() == 2 && schema.isNullable() && type.isNullable();
        int nulls = optional ? schema.getIndexNamed("null") : NONE;
        AvroKind present = AvroKind.of(optional ? schema.getTypes().get(1 - nulls) : schema);
        boolean plain = switch (present) {
            case STRING, INT, LONG, DOUBLE, BOOLEAN ->
                present.name().equals(type.getKind().name());
            default -> false;
        };
        this.kind = plain ? present : AvroKind.UNION;
        this.nullBranch = plain ? nulls : NONE;
        this.converting = converting;
    }

    @Override
    public @Nullable Object read(AvroInput input) {
        if (nullBranch != NONE && input.readIndex(2) == nullBranch) {
            return null;
        }
        if (kind == AvroKind.STRING) {
            return input.readString();
        }
        if (kind == AvroKind.INT) {
            return input.readInt();
        }
        if (kind == AvroKind.LONG) {
            return input.readLong();
        }
        if (kind == AvroKind.DOUBLE) {
            return input.readDouble();
        }
        return kind == AvroKind.BOOLEAN ? (Object) input.readBoolean() : converting.read(input);
    }
}
