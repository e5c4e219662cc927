package dev.stagecraft.schemaformats.internal.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.schemaformats.internal.ConnectDecimals;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The types of Protobuf's messages and fields. */
final class ProtoTypes {
    private static final int DEEPEST = 32;
    private static final int MOST_FIELDS = 20_000;

    private final Set<Descriptor> open = new HashSet<>();
    private final int deepest;
    private int fields;

    private ProtoTypes(int deepest) {
        this.deepest = deepest;
    }

    static DataType of(Descriptor message) {
        return WellKnownType.of(message) == null ? structOf(message) : new ProtoTypes(DEEPEST).message(message);
    }

    /** A type is spelt out wherever it is used, which can take exponential room. The deeper ones are then {@code json}. */
    static DataType structOf(Descriptor message) {
        for (int depth = DEEPEST; ; depth /= 2) {
            ProtoTypes types = new ProtoTypes(depth);
            DataType type = types.struct(message);
            if (types.fields <= MOST_FIELDS || depth == 1) {
                return type;
            }
        }
    }

    /** In the order of their numbers, which is the same in every spelling of a schema. */
    static List<FieldDescriptor> fieldsOf(Descriptor message) {
        return message.getFields().stream()
                .sorted(Comparator.comparingInt(FieldDescriptor::getNumber))
                .toList();
    }

    /** Whether values of a type, such as a key of text, stand for the only field of a message. */
    static boolean isWrapped(DataType type, Descriptor message) {
        return !Set.of(DataType.Kind.STRUCT, DataType.Kind.MAP, DataType.Kind.JSON)
                        .contains(type.getKind())
                && message.getFields().size() == 1
                && WellKnownType.of(message) == null;
    }

    private DataType message(Descriptor message) {
        WellKnownType known = WellKnownType.of(message);
        if (known == WellKnownType.WRAPPER) {
            return single(message.findFieldByNumber(1));
        }
        if (known != null) {
            return known.type();
        }
        return open.contains(message)
                        || open.size() >= deepest
                        || fields > MOST_FIELDS
                        || message.getFields().isEmpty()
                ? DataType.JSON
                : struct(message);
    }

    private DataType struct(Descriptor message) {
        open.add(message);
        fields += message.getFields().size();
        List<AttrSpec> attrs = fieldsOf(message).stream()
                .map(field -> AttrSpec.of(field.getName(), field(field)))
                .toList();
        open.remove(message);
        return DataType.struct(EventSpec.of(attrs));
    }

    private DataType field(FieldDescriptor field) {
        if (field.isMapField()) {
            return DataType.map(single(field.getMessageType().findFieldByNumber(2)));
        }
        return field.isRepeated()
                ? DataType.array(single(field))
                : single(field).withNullable(!field.isRequired());
    }

    private DataType single(FieldDescriptor field) {
        return switch (field.getType()) {
            case BOOL -> DataType.BOOLEAN;
            case INT32, SINT32, SFIXED32 -> DataType.INT;
            case INT64, SINT64, SFIXED64, UINT32, FIXED32 -> DataType.LONG;
            case UINT64, FIXED64 -> DataType.decimal(20, 0);
            case FLOAT -> DataType.FLOAT;
            case DOUBLE -> DataType.DOUBLE;
            case STRING, ENUM -> DataType.STRING;
            case BYTES -> DataType.BYTES;
            case MESSAGE, GROUP ->
                WellKnownType.of(field.getMessageType()) == WellKnownType.DECIMAL
                        ? ConnectDecimals.typeOf(
                                FieldMeta.of(field).get("precision"),
                                FieldMeta.of(field).get("scale"))
                        : message(field.getMessageType());
        };
    }
}
