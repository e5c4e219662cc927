package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.internal.formats.connect.LogicalType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Compiles readers that convert nothing, and give records as maps. */
final class PlainReaders {
    private final Function<Schema, List<String>> namesOf;
    private final Function<Schema, DatumReader> scalars;
    private final Map<String, DatumReader> records = new HashMap<>();

    /** @param namesOf the keys under which a record's fields are put */
    PlainReaders(Function<Schema, List<String>> namesOf) {
        this(namesOf, ScalarReaders::of);
    }

    private PlainReaders(Function<Schema, List<String>> namesOf, Function<Schema, DatumReader> scalars) {
        this.namesOf = namesOf;
        this.scalars = scalars;
    }

    /** Leaves a value that has a name in Kafka Connect as it is stored, since that name says more than Avro's logical type. */
    static PlainReaders asStored() {
        return new PlainReaders(
                RecordWriter::namesOf,
                schema -> ScalarReaders.of(
                        schema.getLogicalType() != null
                                        && schema.getType() != Schema.Type.FIXED
                                        && LogicalType.named(schema.getProp(AvroPayloads.CONNECT_NAME)) != null
                                ? Schema.create(schema.getType())
                                : schema));
    }

    DatumReader of(Schema schema) {
        return switch (schema.getType()) {
            case UNION -> ReaderCompiler.union(schema, this::of);
            case ARRAY -> ReaderCompiler.array(of(schema.getElementType()));
            case MAP -> ReaderCompiler.map(of(schema.getValueType()));
            case RECORD -> record(schema);
            default -> scalars.apply(schema);
        };
    }

    private DatumReader record(Schema schema) {
        DatumReader known = records.get(schema.getFullName());
        if (known != null) {
            return known;
        }
        List<String> names = namesOf.apply(schema);
        DatumReader[] fields = new DatumReader[names.size()];
        DatumReader record = input -> {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            input.enter(fields.length);
            for (int i = 0; i < fields.length; i++) {
                values.put(names.get(i), ReaderCompiler.readField(fields[i], names.get(i), input));
            }
            input.leave();
            return values;
        };
        // Known before its fields are compiled, since a record can hold itself.
        records.put(schema.getFullName(), record);
        Arrays.setAll(fields, i -> of(schema.getFields().get(i).schema()));
        return record;
    }
}
