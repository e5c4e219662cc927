package dev.stagecraft.internal.formats.changes;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.Texts;
import dev.stagecraft.internal.formats.values.TimeScale;
import dev.stagecraft.internal.formats.values.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Undoes the way that Kafka Connect's JSON writes decimals and times, by its schema or by what the user has said. */
final class ConnectValues {
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]+={0,2}");
    private static final Set<Kind> NUMBERS = Set.of(Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE, Kind.DECIMAL);

    private static final LocalDateTime FIRST = LocalDateTime.parse("0001-01-01T00:00:00");
    private static final LocalDateTime LAST = LocalDateTime.parse("9999-12-31T23:59:59.999");

    /** PostgreSQL's, with a zone and without. They become times that every format and database can hold. */
    private static final Map<Object, LocalDateTime> INFINITIES = Map.of(
            "infinity",
            LAST,
            "-infinity",
            FIRST,
            9223372036825200000L,
            LAST,
            -9223372036832400000L,
            FIRST,
            Long.MAX_VALUE,
            LAST,
            Long.MIN_VALUE,
            FIRST);

    private final Notation notation;

    ConnectValues(Notation notation) {
        this.notation = notation;
    }

    static boolean countsTime(DataType type) {
        return type.getKind() == Kind.TIMESTAMP
                || type.getKind() == Kind.LOCAL_TIMESTAMP
                || type.getKind() == Kind.TIME;
    }

    /** The schemas of a struct's fields, by name. */
    static Map<Object, Map<?, ?>> fieldsOf(@Nullable Object schema) {
        Map<Object, Map<?, ?>> byName = new HashMap<>();
        if (schema instanceof Map<?, ?> struct && struct.get("fields") instanceof List<?> fields) {
            for (Object item : fields) {
                if (item instanceof Map<?, ?> field) {
                    byName.put(String.valueOf(field.get("field")), field);
                }
            }
        }
        return byName;
    }

    /** A value that the common rules convert to the type without a guess. */
    @Nullable
    Object plain(@Nullable Object value, @Nullable Map<?, ?> schema, DataType type, @Nullable TimeScale unit) {
        if (value == null) {
            return null;
        }
        if (value instanceof List<?> items) {
            Map<?, ?> itemSchema = schema != null && schema.get("items") instanceof Map<?, ?> given ? given : null;
            DataType element = type.getKind() == Kind.ARRAY ? type.getElement() : DataType.JSON;
            List<@Nullable Object> list = new ArrayList<>();
            items.forEach(item -> list.add(plain(item, itemSchema, element, unit)));
            return list;
        }
        String name = schema != null && schema.get("name") instanceof String given ? given : "";
        if (value instanceof String text && name.equals("io.debezium.data.Json") && type.getKind() == Kind.JSON) {
            return Json.parse(text);
        }
        if (type.getKind() == Kind.BOOLEAN
                && value instanceof Number bit
                && bit.toString().matches("[01]")) {
            return bit.intValue() == 1;
        }
        LocalDateTime endless = type.getKind() == Kind.TIMESTAMP || type.getKind() == Kind.LOCAL_TIMESTAMP
                ? INFINITIES.get(value)
                : null;
        if (endless != null) {
            return endless;
        }
        if (value instanceof Map<?, ?> object) {
            boolean number = name.equals("io.debezium.data.VariableScaleDecimal") || NUMBERS.contains(type.getKind());
            return number && object.get("value") instanceof String digits
                    ? decimal(digits, object.get("scale"))
                    : struct(object, schema, type, unit);
        }
        if (schema == null) {
            return withoutSchema(value, type, unit);
        }
        if (name.equals("org.apache.kafka.connect.data.Decimal") && value instanceof String digits) {
            return decimal(digits, schema.get("parameters") instanceof Map<?, ?> given ? given.get("scale") : null);
        }
        // A time that the spec declares as a number keeps its unit.
        return value instanceof Number && !NUMBERS.contains(type.getKind()) ? time(value, name, type, unit) : value;
    }

    private Object struct(Map<?, ?> object, @Nullable Map<?, ?> schema, DataType type, @Nullable TimeScale unit) {
        Map<Object, Map<?, ?>> schemas = fieldsOf(schema);
        Map<?, ?> ofValues = schema != null && schema.get("values") instanceof Map<?, ?> given ? given : null;
        FieldMatcher matcher = type.getKind() == Kind.STRUCT ? FieldMatcher.of(type.getFields()) : null;
        DataType otherwise = type.getKind() == Kind.MAP ? type.getElement() : DataType.JSON;
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        object.forEach((key, value) -> {
            String name = String.valueOf(key);
            int index = matcher == null ? -1 : matcher.fieldOf(name);
            DataType fieldType =
                    index < 0 ? otherwise : type.getFields().getAttr(index).getType();
            fields.put(name, plain(value, ofValues != null ? ofValues : schemas.get(name), fieldType, unit));
        });
        return fields;
    }

    private Object withoutSchema(Object value, DataType type, @Nullable TimeScale unit) {
        if (value instanceof Number && !NUMBERS.contains(type.getKind())) {
            return counted(value, type, unit);
        }
        boolean stated =
                notation.decimalMark() != null || (notation.base64Decimals() && type.getKind() == Kind.DECIMAL);
        if (value instanceof String text
                && NUMBERS.contains(type.getKind())
                && !stated
                && text.length() % 4 == 0
                && BASE64.matcher(text).matches()
                && !text.equals("Infinity")) {
            throw Mismatch.of(
                    "a number",
                    text,
                    "without its schema this may be base64; declare a decimal and set base64Decimals: true, or set"
                            + " decimalMark: point if numbers are plain text");
        }
        return value;
    }

    private static Object time(Object count, String name, DataType type, @Nullable TimeScale unit) {
        return switch (name) {
            case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date" ->
                LocalDate.ofEpochDay(Numbers.toInt(count));
            case "io.debezium.time.Timestamp", "org.apache.kafka.connect.data.Timestamp" ->
                Times.toLocalTimestamp(count, TimeScale.MILLIS);
            case "io.debezium.time.MicroTimestamp" -> Times.toLocalTimestamp(count, TimeScale.MICROS);
            case "io.debezium.time.NanoTimestamp" -> Times.toLocalTimestamp(count, TimeScale.NANOS);
            case "io.debezium.time.Time", "org.apache.kafka.connect.data.Time" -> Times.toTime(count, TimeScale.MILLIS);
            case "io.debezium.time.MicroTime" -> Times.toTime(count, TimeScale.MICROS);
            case "io.debezium.time.NanoTime" -> Times.toTime(count, TimeScale.NANOS);
            default -> counted(count, type, unit);
        };
    }

    private static Object counted(Object count, DataType type, @Nullable TimeScale unit) {
        if (unit != null) {
            return type.getKind() == Kind.TIME ? Times.toTime(count, unit) : Times.toLocalTimestamp(count, unit);
        }
        if (countsTime(type)) {
            throw Mismatch.of(
                    Mismatch.nameOf(type),
                    count,
                    "no schema names its unit, so give millis, micros or nanos in the option \"timeUnits\"");
        }
        return count;
    }

    private static BigDecimal decimal(String base64, @Nullable Object scale) {
        if (scale == null) {
            throw Mismatch.missing("scale", "the scale of a decimal");
        }
        int places = Numbers.toInt(scale);
        Numbers.checkLength(base64.length());
        if (base64.isBlank() || Math.abs((long) places) > Limit.NUMBER_LENGTH.value()) {
            throw Mismatch.of("a decimal in base64", base64, "it is empty, or its scale is out of range");
        }
        return new BigDecimal(new BigInteger(Texts.toBytes(base64)), places);
    }
}
