package dev.stagecraft.internal.formats.avro;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.StructPlan;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a record into a struct, with its fields matched to the attributes beforehand. */
final class StructReader implements DatumReader {
    private final EventSpec spec;
    private final StructPlan plan;
    private final List<String> names;
    private final SlotReader[] readers;

    /** For each of the record's fields, the attribute that it feeds, or -1. */
    private final int[] attributes;

    private final @Nullable BadValueException ambiguity;
    private final boolean inOrder;

    StructReader(Schema record, EventSpec spec, ConversionRules rules, FieldPath path, ReaderCompiler compiler) {
        this.spec = spec;
        this.plan = new StructPlan(spec, rules, path);
        this.names = namesFor(record, spec);
        this.readers = new SlotReader[names.size()];
        this.attributes = new int[names.size()];
        this.ambiguity = match();
        this.inOrder = !plan.keepsUndeclared()
                && names.size() == spec.getNoAttrs()
                && IntStream.range(0, attributes.length).allMatch(i -> attributes[i] == i);
        // Debezium names the record of a table's rows so, and the transform that unwraps a change keeps the name.
        boolean isRow = path.equals(FieldPath.ROOT)
                && requireNonNullElse(record.getProp(AvroPayloads.CONNECT_NAME), "")
                        .endsWith(".Value");
        for (Schema.Field field : record.getFields()) {
            int attribute = attributes[field.pos()];
            FieldPath place = path.field(field.name());
            if (attribute >= 0) {
                DataType type = spec.getAttr(attribute).getType();
                readers[field.pos()] = isRow
                        ? new SlotReader(compiler.column(field.schema(), type, place))
                        : compiler.compile(field.schema(), type, place);
            } else if (plan.keepsUndeclared()) {
                readers[field.pos()] = compiler.undeclared(field.schema());
            } else {
                readers[field.pos()] = new SlotReader(input -> {
                    skip(field.schema(), input);
                    return null;
                });
            }
        }
    }

    @Override
    public Struct read(AvroInput input) {
        if (ambiguity != null) {
            throw ambiguity;
        }
        input.enter(readers.length);
        @Nullable Object[] values = inOrder ? readInOrder(input) : readMatched(input);
        input.leave();
        return new ArrayStruct(spec, values);
    }

    private @Nullable Object[] readInOrder(AvroInput input) {
        @Nullable Object[] values = new Object[readers.length];
        int field = 0;
        try {
            for (; field < values.length; field++) {
                values[field] = readers[field].read(input);
            }
        } catch (BadValueException e) {
            throw e.inField(names.get(field));
        }
        return values;
    }

    private @Nullable Object[] readMatched(AvroInput input) {
        @Nullable Object[] values = plan.newValues();
        Map<String, @Nullable Object> others = plan.keepsUndeclared() ? new LinkedHashMap<>() : null;
        for (int i = 0; i < readers.length; i++) {
            Object value = ReaderCompiler.readField(readers[i], names.get(i), input);
            if (attributes[i] >= 0) {
                values[attributes[i]] = value;
            } else if (others != null) {
                others.put(names.get(i), value);
            } else {
                plan.leaveOut(names.get(i));
            }
        }
        plan.complete(values, others, false);
        return values;
    }

    /** An ambiguity waits for a value: this record may be a union's branch that no message takes. */
    private @Nullable BadValueException match() {
        Arrays.fill(attributes, -1);
        try {
            int[] sources = plan.matcher().sourcesAmong(names);
            for (int attribute = 0; attribute < sources.length; attribute++) {
                if (sources[attribute] >= 0) {
                    attributes[sources[attribute]] = attribute;
                }
            }
            return null;
        } catch (BadValueException e) {
            return e;
        }
    }

    /** A field goes by an alias where the spec has that, and not its name. */
    private static List<String> namesFor(Schema record, EventSpec spec) {
        return record.getFields().stream()
                .map(field -> field.aliases().stream()
                        .filter(alias -> spec.indexOf(field.name()) < 0
                                && spec.indexOf(alias) >= 0
                                && record.getField(alias) == null)
                        .findFirst()
                        .orElse(field.name()))
                .toList();
    }

    /** Passes over a value without building or judging it. */
    static void skip(Schema schema, AvroInput input) {
        switch (schema.getType()) {
            case NULL -> {}
            case BOOLEAN -> input.skip(1);
            case INT, LONG, ENUM -> input.readLong();
            case FLOAT -> input.skip(Float.BYTES);
            case DOUBLE -> input.skip(Double.BYTES);
            case STRING, BYTES -> input.skip(input.readLong());
            case FIXED -> input.skip(schema.getFixedSize());
            case UNION ->
                skip(schema.getTypes().get(input.readIndex(schema.getTypes().size())), input);
            case RECORD -> {
                input.enter(schema.getFields().size());
                for (Schema.Field field : schema.getFields()) {
                    skip(field.schema(), input);
                }
                input.leave();
            }
            case ARRAY, MAP -> {
                input.enter(0);
                skipItems(schema, input);
                input.leave();
            }
        }
    }

    private static void skipItems(Schema schema, AvroInput input) {
        boolean keyed = schema.getType() == Schema.Type.MAP;
        for (long count = input.readBlockCount(); count > 0; count = input.readBlockCount()) {
            for (long i = 0; i < count; i++) {
                input.skip(keyed ? input.readLong() : 0);
                skip(keyed ? schema.getValueType() : schema.getElementType(), input);
            }
        }
    }
}
