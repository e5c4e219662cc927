package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.connect.ConnectValues;
import dev.stagecraft.internal.formats.connect.LogicalType;
import dev.stagecraft.internal.formats.connect.Placeholder;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.JsonInput;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Compiles a writer's schema and a wanted type into a reader. Like shapes are read in place; others are converted. */
final class ReaderCompiler {
    private final ConversionRules rules;
    private final PlainReaders plain = new PlainReaders(RecordWriter::namesOf);

    ReaderCompiler(ConversionRules rules) {
        this.rules = rules;
    }

    SlotReader compile(Schema schema, DataType type, FieldPath path) {
        return new SlotReader(schema, type, converting(schema, type, path));
    }

    /** For a field that the spec does not declare, which is passed on as it is stored. */
    SlotReader undeclared(Schema schema) {
        DatumReader stored = plain.of(schema);
        Converter json = Converters.to(DataType.JSON);
        return new SlotReader(input -> json.convert(stored.read(input)));
    }

    /** For a column of a row that Debezium wrote, which may hold its {@link Placeholder}. */
    DatumReader column(Schema schema, DataType type, FieldPath path) {
        DatumReader typed = compile(schema, type, path);
        if (!EnumSet.of(Kind.STRING, Kind.BYTES, Kind.ARRAY, Kind.MAP)
                .contains(AvroSchemas.typeOf(schema).getKind())) {
            return typed;
        }
        DatumReader stored = PlainReaders.asStored().of(schema);
        return input -> {
            if (!Placeholder.is(stored.read(input.fork()))) {
                return typed.read(input);
            }
            StructReader.skip(schema, input);
            return Absent.VALUE;
        };
    }

    private DatumReader converting(Schema schema, DataType type, FieldPath path) {
        AvroKind source = AvroKind.of(schema);
        Kind target = type.getKind();
        if (source == AvroKind.UNION) {
            return union(schema, branch -> compile(branch, type, path));
        }
        // Where Avro has a logical type of its own, it says the same.
        if (schema.getLogicalType() == null
                && target != Kind.STRUCT
                && LogicalType.named(schema.getProp(AvroPayloads.CONNECT_NAME)) != null) {
            DatumReader stored = plain.of(schema);
            ConnectType named = AvroPayloads.typeOf(schema);
            Converter converter = Converters.to(type, rules, path);
            return input -> converter.convert(ConnectValues.BY_SCHEMA.plain(stored.read(input), named, type, ""));
        }
        if (source == AvroKind.RECORD && target == Kind.STRUCT) {
            return new StructReader(schema, type.getFields(), rules, path, this);
        }
        if (source == AvroKind.ARRAY && target == Kind.ARRAY) {
            return array(compile(schema.getElementType(), type.getElement(), path.element()));
        }
        if (source == AvroKind.MAP && target == Kind.MAP) {
            return map(compile(schema.getValueType(), type.getElement(), path.element()));
        }
        // A time that is declared as a number keeps the writer's unit.
        boolean counted = (target == Kind.INT || target == Kind.LONG)
                && (schema.getType() == Schema.Type.INT || schema.getType() == Schema.Type.LONG);
        DatumReader reader = counted ? ScalarReaders.of(Schema.create(schema.getType())) : plain.of(schema);
        if (target != Kind.DECIMAL && source.name().equals(target.name())) {
            return reader;
        }
        Converter converter = Converters.to(type, rules, path);
        return input -> converter.convert(reader.read(input));
    }

    static @Nullable Object readField(DatumReader reader, String name, AvroInput input) {
        try {
            return reader.read(input);
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    static DatumReader union(Schema schema, Function<Schema, DatumReader> compile) {
        DatumReader[] branches = schema.getTypes().stream().map(compile).toArray(DatumReader[]::new);
        return input -> branches[input.readIndex(branches.length)].read(input);
    }

    static DatumReader array(DatumReader element) {
        return input -> {
            List<@Nullable Object> list = new ArrayList<>();
            input.enter(0);
            for (long count = input.readBlockCount(); count > 0; count = input.readBlockCount()) {
                for (long i = 0; i < count; i++) {
                    try {
                        list.add(element.read(input));
                    } catch (BadValueException e) {
                        throw e.inElement(list.size());
                    }
                }
            }
            input.leave();
            return Collections.unmodifiableList(list);
        };
    }

    static DatumReader map(DatumReader element) {
        return input -> {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            input.enter(0);
            for (long count = input.readBlockCount(); count > 0; count = input.readBlockCount()) {
                for (long i = 0; i < count; i++) {
                    String key = input.readString();
                    if (map.containsKey(key)) {
                        throw JsonInput.duplicate(key);
                    }
                    map.put(key, readField(element, key, input));
                }
            }
            input.leave();
            return Collections.unmodifiableMap(map);
        };
    }
}
