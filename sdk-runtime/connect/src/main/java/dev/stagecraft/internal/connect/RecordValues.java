package dev.stagecraft.internal.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.connect.LogicalType;
import dev.stagecraft.internal.formats.connect.Placeholder;
import dev.stagecraft.internal.formats.values.Containers;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** Kafka Connect's values as ours, and back. */
@SuppressWarnings("JavaUtilDate") // It is what Kafka Connect's times are.
final class RecordValues {
    private RecordValues() {}

    /** As maps, lists and scalars, which the common rules convert to any spec. */
    static @Nullable Object read(@Nullable Schema schema, @Nullable Object value) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        if (value instanceof Struct struct) {
            for (Field field : struct.schema().fields()) {
                // An explicit null must not become the default.
                Object given = field.schema().isOptional() ? struct.getWithoutDefault(field.name()) : struct.get(field);
                fields.put(field.name(), read(field.schema(), given));
            }
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> fields.put(
                    textOf(read(schema == null ? null : schema.keySchema(), key)), read(elementOf(schema), item)));
        } else if (value instanceof List<?> list) {
            return list.stream().map(item -> read(elementOf(schema), item)).toList();
        } else {
            return value == null ? null : readScalar(ConnectSchemas.nameOf(schema), value);
        }
        return fields;
    }

    private static @Nullable Object readScalar(String logicalName, Object value) {
        if (value instanceof java.util.Date date) {
            Instant instant = Instant.ofEpochMilli(date.getTime());
            return switch (logicalName) {
                case Date.LOGICAL_NAME -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
                case Time.LOGICAL_NAME -> LocalTime.ofInstant(instant, ZoneOffset.UTC);
                default -> instant;
            };
        }
        if (value instanceof Byte || value instanceof Short) {
            return ((Number) value).intValue();
        }
        if (value instanceof ByteBuffer buffer) {
            return Utils.toArray(buffer);
        }
        return logicalName.equals(ConnectSchemas.JSON) ? Json.parse((String) value) : value;
    }

    /** @throws BadValueException if the schema could not hold all of the value */
    static @Nullable Object write(@Nullable Schema schema, @Nullable Object value) {
        if (value instanceof Absent) {
            // Of a row that is not deleted, only a column that held the placeholder is absent.
            if (schema != null
                    && (schema.type() == Schema.Type.STRING
                            || (schema.type() == Schema.Type.BYTES && schema.name() == null))) {
                return schema.type() == Schema.Type.STRING ? Placeholder.TEXT : Placeholder.TEXT.getBytes(UTF_8);
            }
            throw new BadValueException("it is absent, which a record cannot tell from null");
        }
        if (value == null || schema == null) {
            return value == null ? null : writePlain(value);
        }
        return switch (ConnectSchemas.nameOf(schema)) {
            case Decimal.LOGICAL_NAME ->
                atScale(
                        Numbers.toDecimal(value),
                        Integer.parseInt(schema.parameters().get(Decimal.SCALE_FIELD)));
            case Timestamp.LOGICAL_NAME -> dateOf((Instant) value, value);
            case Date.LOGICAL_NAME ->
                dateOf(((LocalDate) value).atStartOfDay(ZoneOffset.UTC).toInstant(), value);
            case Time.LOGICAL_NAME -> dateOf(Instant.EPOCH.plusNanos(((LocalTime) value).toNanoOfDay()), value);
            case ConnectSchemas.LOCAL_TIMESTAMP -> Texts.toText(value);
            case ConnectSchemas.JSON -> Json.write(value);
            default ->
                value instanceof Temporal time
                        ? requireNonNull(LogicalType.named(schema.name())).stored(time)
                        : switch (schema.type()) {
                            case INT8 -> narrowed((Integer) value, ((Integer) value).byteValue(), schema);
                            case INT16 -> narrowed((Integer) value, ((Integer) value).shortValue(), schema);
                            case ARRAY -> listOf(value, schema.valueSchema());
                            case MAP -> mapOf(value, schema);
                            case STRUCT -> structOf((dev.stagecraft.api.Struct) value, schema);
                            default -> value;
                        };
        };
    }

    /** Converters take only JSON's kinds of value, and bytes, from a record without a schema. */
    private static Object writePlain(Object value) {
        if (value instanceof List) {
            return listOf(value, null);
        }
        if (Containers.isObject(value)) {
            return mapOf(value, null);
        }
        if (value instanceof BigDecimal || value instanceof BigInteger) {
            return plainNumber(value instanceof BigDecimal decimal ? decimal : new BigDecimal((BigInteger) value));
        }
        return value instanceof Temporal ? Texts.toText(value) : value;
    }

    /** Text where neither a long nor a double has all its digits. */
    private static Object plainNumber(BigDecimal number) {
        if (number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE) {
            return number.longValue();
        }
        double nearest = number.doubleValue();
        return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(number) == 0
                ? (Object) nearest
                : Texts.toText(number);
    }

    private static Struct structOf(dev.stagecraft.api.Struct value, Schema schema) {
        Struct struct = new Struct(schema);
        for (Field field : schema.fields()) {
            struct.put(field, writeField(field.name(), field.schema(), Containers.valueAt(value, field.index())));
        }
        return struct;
    }

    private static Map<@Nullable Object, @Nullable Object> mapOf(Object value, @Nullable Schema schema) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        Schema keys = schema == null ? Schema.STRING_SCHEMA : schema.keySchema();
        Converter fromText =
                keys.type() == Schema.Type.STRING ? text -> text : Converters.to(ConnectSchemas.typeOf(keys));
        Containers.forEachField(
                value,
                (name, item) ->
                        map.put(write(keys, fromText.convert(name)), writeField(name, elementOf(schema), item)));
        return map;
    }

    private static List<@Nullable Object> listOf(Object value, @Nullable Schema element) {
        return new ArrayList<>(Containers.toList(value, item -> write(element, item)));
    }

    private static @Nullable Object writeField(String name, @Nullable Schema schema, @Nullable Object value) {
        try {
            return write(schema, value);
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    private static java.util.Date dateOf(Instant instant, Object value) {
        if (!instant.truncatedTo(ChronoUnit.MILLIS).equals(instant)) {
            throw new BadValueException(
                    value + " is finer than the milliseconds of Kafka Connect; round it, or cast it to a string");
        }
        return java.util.Date.from(instant);
    }

    private static BigDecimal atScale(BigDecimal number, int scale) {
        if (number.signum() != 0 && number.stripTrailingZeros().scale() > scale) {
            throw new BadValueException(Values.describe(number) + " does not fit the field's scale " + scale);
        }
        return number.setScale(scale, RoundingMode.UNNECESSARY);
    }

    private static Number narrowed(Integer value, Number narrow, Schema schema) {
        if (narrow.intValue() != value) {
            throw new BadValueException(
                    value + " does not fit the field's type " + schema.type().getName() + "; cast it to long");
        }
        return narrow;
    }

    private static String textOf(@Nullable Object key) {
        if (key == null) {
            throw new BadValueException("a map's key is null");
        }
        return Texts.toText(key);
    }

    private static @Nullable Schema elementOf(@Nullable Schema schema) {
        return schema == null ? null : schema.valueSchema();
    }
}
