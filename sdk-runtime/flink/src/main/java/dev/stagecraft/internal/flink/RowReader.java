package dev.stagecraft.internal.flink;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.internal.formats.values.Containers;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.BasicArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.ListTypeInfo;
import org.apache.flink.api.java.typeutils.MapTypeInfo;
import org.apache.flink.api.java.typeutils.ObjectArrayTypeInfo;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Reads the attributes of a spec from the columns of rows, which are matched by name once. */
final class RowReader {
    private static final Map<Class<?>, DataType> SCALARS = Map.ofEntries(
            Map.entry(Boolean.class, DataType.BOOLEAN),
            Map.entry(Byte.class, DataType.INT),
            Map.entry(Short.class, DataType.INT),
            Map.entry(Integer.class, DataType.INT),
            Map.entry(Long.class, DataType.LONG),
            Map.entry(Float.class, DataType.FLOAT),
            Map.entry(Double.class, DataType.DOUBLE),
            Map.entry(BigDecimal.class, DataType.decimal(DataType.MAX_PRECISION, 0)),
            Map.entry(String.class, DataType.STRING),
            Map.entry(byte[].class, DataType.BYTES),
            Map.entry(Instant.class, DataType.TIMESTAMP),
            Map.entry(LocalDateTime.class, DataType.LOCAL_TIMESTAMP),
            Map.entry(LocalDate.class, DataType.DATE),
            Map.entry(LocalTime.class, DataType.TIME));

    private record Column(String attribute, String name, int position, Converter converter) {}

    private final List<Column> columns = new ArrayList<>();

    private RowReader(EventSpec spec, RowTypeInfo rows, UndeclaredFields undeclared, FieldPath path) {
        List<String> names = List.of(rows.getFieldNames());
        for (AttrSpec attr : spec.getAttrs()) {
            String name = Names.resolve("column", attr.getName(), names);
            int position = names.indexOf(name);
            Converter converter =
                    readerOf(attr.getType(), rows.getTypeAt(position), undeclared, path.field(attr.getName()));
            columns.add(new Column(attr.getName(), name, position, converter));
        }
        names.stream()
                .filter(name ->
                        columns.stream().noneMatch(column -> column.name().equals(name)))
                .forEach(undeclared.at(path, Attributes.names(spec)));
    }

    /** @throws ConfigurationException if such rows could not be read */
    static RowReader of(String source, EventSpec spec, TypeInformation<Row> type, UndeclaredFields undeclared) {
        try {
            if (!(type instanceof RowTypeInfo rows)) {
                throw new ConfigurationException(
                        "expected a row type with named columns; declare it with returns(pipeline.inputType())");
            }
            return new RowReader(spec, rows, undeclared, FieldPath.ROOT);
        } catch (ConfigurationException | BadValueException e) {
            throw new ConfigurationException(
                    "the stream for the source \"%s\": %s\nits type is: %s".formatted(source, e.getMessage(), type));
        }
    }

    /** @param delete whether {@code not null} is waived */
    @Nullable
    Object[] read(Row row, boolean delete) {
        boolean byName = row.getFieldNames(false) != null;
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            Column column = columns.get(i);
            Object given = byName ? row.getField(column.name()) : row.getField(column.position());
            try {
                values[i] = given == null && delete ? null : column.converter().convert(given);
            } catch (BadValueException e) {
                throw e.inField(column.attribute());
            }
        }
        return values;
    }

    private static Converter readerOf(
            DataType type, TypeInformation<?> given, UndeclaredFields undeclared, FieldPath path) {
        Converter plain = Converters.to(type, ConversionRules.of(undeclared), path);
        DataType scalar = SCALARS.get(given.getTypeClass());
        DataType.Kind kind = type.getKind();
        TypeInformation<?> elements = elementsOf(given);
        Function<Object, @Nullable Object> reader;
        if (kind == DataType.Kind.JSON && given.getTypeClass() == String.class) {
            reader = text -> plain.convert(Json.parse((String) text));
        } else if (scalar != null && Converters.canConvert(scalar, type)) {
            return plain;
        } else if (kind == DataType.Kind.STRUCT && given instanceof RowTypeInfo rows) {
            RowReader fields = new RowReader(type.getFields(), rows, undeclared, path);
            reader = row -> new ArrayStruct(type.getFields(), fields.read((Row) row, false));
        } else if (kind == DataType.Kind.ARRAY && elements != null) {
            Converter element = readerOf(type.getElement(), elements, undeclared, path.element());
            reader = array -> Containers.toList(listOf(array), element);
        } else if (kind == DataType.Kind.MAP
                && given instanceof MapTypeInfo<?, ?> map
                && map.getKeyTypeInfo().getTypeClass() == String.class) {
            Converter element = readerOf(type.getElement(), map.getValueTypeInfo(), undeclared, path.element());
            reader = entries -> Containers.toMap(entries, element);
        } else {
            throw new ConfigurationException(
                    "%s: cannot read %s from %s; %s would fit".formatted(path.text(), type, given, RowTypes.of(type)));
        }
        return value -> value == null ? plain.convert(null) : reader.apply(value);
    }

    private static @Nullable TypeInformation<?> elementsOf(TypeInformation<?> type) {
        if (type instanceof ObjectArrayTypeInfo<?, ?> array) {
            return array.getComponentInfo();
        }
        if (type instanceof BasicArrayTypeInfo<?, ?> array) {
            return array.getComponentInfo();
        }
        if (type instanceof PrimitiveArrayTypeInfo<?> array) {
            return array.getComponentType();
        }
        return type instanceof ListTypeInfo<?> list ? list.getElementTypeInfo() : null;
    }

    private static List<?> listOf(Object array) {
        return array instanceof List<?> list
                ? list
                : IntStream.range(0, Array.getLength(array))
                        .mapToObj(i -> Array.get(array, i))
                        .toList();
    }

    /** A column's value as maps, lists and scalars, for a dead letter. */
    static @Nullable Object plain(@Nullable Object value, TypeInformation<?> type) {
        TypeInformation<?> elements = elementsOf(type);
        if (value == null || SCALARS.containsKey(value.getClass())) {
            return value;
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        if (value instanceof Row row && type instanceof RowTypeInfo rows) {
            for (String name : rows.getFieldNames()) {
                Object field = row.getFieldNames(false) != null ? row.getField(name) : row.getField(fields.size());
                fields.put(name, plain(field, rows.getTypeAt(fields.size())));
            }
        } else if (value instanceof Map<?, ?> map && type instanceof MapTypeInfo<?, ?> maps) {
            map.forEach((key, item) -> fields.put(String.valueOf(key), plain(item, maps.getValueTypeInfo())));
        } else {
            return elements == null
                    ? value.toString()
                    : listOf(value).stream().map(item -> plain(item, elements)).toList();
        }
        return fields;
    }
}
