package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.values.Containers;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Mismatch;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Compiles a schema into its writer. */
final class WriterCompiler {
    final WhenAbsent whenAbsent;
    final ConversionRules rules;

    boolean metMaps;
    private final Map<String, RecordWriter> records = new HashMap<>();

    WriterCompiler(WhenAbsent whenAbsent, ConversionRules rules) {
        this.whenAbsent = whenAbsent;
        this.rules = rules;
    }

    SlotWriter compile(Schema schema, FieldPath path) {
        return new SlotWriter(schema, converting(schema, path));
    }

    private DatumWriter converting(Schema schema, FieldPath path) {
        return switch (schema.getType()) {
            case RECORD -> record(schema, path);
            case ARRAY -> new ArrayWriter(compile(schema.getElementType(), path.element()));
            case MAP -> map(compile(schema.getValueType(), path.element()));
            case UNION ->
                new UnionWriter(
                        schema,
                        schema.getTypes().stream()
                                .map(branch -> compile(branch, path))
                                .toList());
            default -> scalar(schema);
        };
    }

    private DatumWriter scalar(Schema schema) {
        DatumWriter writer = ScalarWriters.of(schema, whenAbsent);
        return rules.notation()
                .respellingFor(AvroSchemas.typeOf(schema))
                .<DatumWriter>map(respelling -> (value, encoding) -> writer.write(
                        value instanceof String text && !text.isBlank() ? respelling.apply(text) : value, encoding))
                .orElse(writer);
    }

    /** A named record is compiled once, so its warnings give the first place where the schema uses it. */
    private DatumWriter record(Schema schema, FieldPath path) {
        RecordWriter writer = records.get(schema.getFullName());
        if (writer == null) {
            writer = new RecordWriter(schema, path, whenAbsent, rules.undeclared());
            records.put(schema.getFullName(), writer);
            for (Schema.Field field : schema.getFields()) {
                writer.writers[field.pos()] = compile(field.schema(), path.field(field.name()));
            }
        }
        return writer;
    }

    private DatumWriter map(SlotWriter element) {
        metMaps = true;
        return (given, encoding) -> {
            Map<?, ?> entries = entriesOf(encoding.parsed(given));
            encoding.startBlock(entries.size());
            Containers.forEachField(entries, (key, item) -> {
                encoding.output.writeString(key);
                try {
                    element.write(item, encoding);
                } catch (BadValueException e) {
                    throw e.inField(key);
                }
            });
            encoding.endBlock();
        };
    }

    private Map<?, ?> entriesOf(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map;
        }
        if (!(value instanceof Struct)) {
            throw Mismatch.of("an object", value);
        }
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        Containers.forEachField(value, (name, item) -> {
            if (!(item instanceof Absent)) {
                entries.put(name, item);
            } else if (whenAbsent == WhenAbsent.NULL) {
                entries.put(name, null);
            } else if (whenAbsent == WhenAbsent.FAIL) {
                throw Mismatch.absent(name);
            }
        });
        return entries;
    }
}
