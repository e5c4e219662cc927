package dev.stagecraft.api.internal.checks;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.api.internal.values.JsonObject;
import dev.stagecraft.api.internal.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks the values that a stage's code hands over, and gives them in their immutable form. */
public final class ValueCheck {
    private ValueCheck() {}

    public static Struct struct(EventSpec spec, @Nullable Object[] values) {
        requireOneValueEach(spec, values);
        return structOf(spec, Arrays.copyOf(values, values.length, Object[].class));
    }

    public static void requireOneValueEach(EventSpec spec, @Nullable Object[] values) {
        if (values.length != spec.getNoAttrs()) {
            throw new IllegalArgumentException(
                    "expected %s values, for %s, but got %s".formatted(spec.getNoAttrs(), spec, values.length));
        }
    }

    /** Checks an attribute's value, and names the attribute in any error. */
    public static @Nullable Object check(AttrSpec attr, @Nullable Object value) {
        try {
            return check(attr.getType(), value);
        } catch (BadValueException e) {
            throw e.inField(attr.getName());
        }
    }

    public static @Nullable Object check(DataType type, @Nullable Object value) {
        if (value == null) {
            if (!type.isNullable()) {
                throw new BadValueException("expected " + type + ", found null");
            }
            return null;
        }
        Object checked = asType(type, value);
        if (checked == null) {
            throw new BadValueException("expected %s, found %s (%s)"
                    .formatted(type, Values.describe(value), value.getClass().getSimpleName()));
        }
        return checked;
    }

    /** The number at the type's scale, or for a bigdecimal in its shortest form, if that loses nothing. */
    public static BigDecimal decimal(DataType type, BigDecimal number) {
        if (number.signum() == 0) {
            return BigDecimal.valueOf(0, type.isBigDecimal() ? 0 : type.getScale());
        }
        // Both tests come before setScale, which would spell out an exponent such as 1e999999999.
        if ((long) number.precision() - number.scale() > type.getPrecision() - type.getScale()) {
            throw new BadValueException(Values.describe(number) + " is too large for " + type.withNullable(true));
        }
        if (number.scale() > type.getScale() && number.stripTrailingZeros().scale() > type.getScale()) {
            throw new BadValueException(
                    Values.describe(number) + " has more decimal places than " + type.withNullable(true) + " holds");
        }
        // Equal numbers of one type must be equal objects, whatever made them.
        int scale =
                type.isBigDecimal() ? Math.max(0, number.stripTrailingZeros().scale()) : type.getScale();
        return number.setScale(scale, RoundingMode.UNNECESSARY);
    }

    /** Null where the value is of another class. */
    private static @Nullable Object asType(DataType type, Object value) {
        return switch (type.getKind()) {
            case BOOLEAN -> value instanceof Boolean ? value : null;
            case INT -> value instanceof Integer ? value : isInt(value) ? (Object) ((Number) value).intValue() : null;
            case LONG -> value instanceof Long ? value : isInt(value) ? (Object) ((Number) value).longValue() : null;
            case FLOAT -> value instanceof Float ? value : null;
            case DOUBLE ->
                value instanceof Double
                        ? value
                        : value instanceof Float || isInt(value) ? (Object) ((Number) value).doubleValue() : null;
            case DECIMAL -> asDecimal(type, value);
            case STRING -> value instanceof String ? value : null;
            case BYTES -> value instanceof byte[] bytes ? bytes.clone() : null;
            case TIMESTAMP -> value instanceof Instant ? value : null;
            case LOCAL_TIMESTAMP -> value instanceof LocalDateTime ? value : null;
            case DATE -> value instanceof LocalDate ? value : null;
            case TIME -> value instanceof LocalTime ? value : null;
            case ARRAY -> value instanceof List<?> list ? copy(list, item -> check(type.getElement(), item)) : null;
            case MAP -> value instanceof Map<?, ?> map ? copy(map, item -> check(type.getElement(), item)) : null;
            case STRUCT -> asStruct(type.getFields(), value);
            case JSON -> json(value, 0);
        };
    }

    private static boolean isInt(Object value) {
        return value instanceof Integer || value instanceof Short || value instanceof Byte;
    }

    private static @Nullable BigDecimal asDecimal(DataType type, Object value) {
        if (value instanceof Long || isInt(value)) {
            return decimal(type, BigDecimal.valueOf(((Number) value).longValue()));
        }
        return value instanceof BigDecimal number ? decimal(type, number) : null;
    }

    private static @Nullable Struct asStruct(EventSpec spec, Object value) {
        if (value instanceof ArrayStruct struct && struct.getSpec().equals(spec)) {
            return struct;
        }
        Map<?, ?> fields = value instanceof Struct struct ? toMap(struct) : value instanceof Map<?, ?> map ? map : null;
        if (fields == null) {
            return null;
        }
        for (Object name : fields.keySet()) {
            if (spec.indexOf(keyOf(name)) < 0) {
                throw new BadValueException(Names.unknown("field", keyOf(name), Attributes.names(spec)));
            }
        }
        return structOf(
                spec,
                spec.getAttrs().stream().map(attr -> fields.get(attr.getName())).toArray());
    }

    private static Struct structOf(EventSpec spec, @Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = check(spec.getAttr(i), values[i]);
        }
        return new ArrayStruct(spec, values);
    }

    private static Map<String, @Nullable Object> toMap(Struct struct) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < struct.getSpec().getNoAttrs(); i++) {
            fields.put(struct.getSpec().getAttr(i).getName(), struct.get(i));
        }
        return fields;
    }

    private static @Nullable Object json(@Nullable Object value, int depth) {
        if (value == null
                || value instanceof String
                || value instanceof Boolean
                || isJsonNumber(value)
                || (depth == 0 && value instanceof JsonObject)) {
            return value;
        }
        if (value instanceof List || value instanceof Map) {
            Limit.checkNesting(depth + 1);
        }
        if (value instanceof List<?> list) {
            return copy(list, item -> json(item, depth + 1));
        }
        if (value instanceof Map<?, ?> map) {
            return copy(map, item -> json(item, depth + 1));
        }
        throw new BadValueException("expected a JSON value, found %s (%s)"
                .formatted(Values.describe(value), value.getClass().getSimpleName()));
    }

    private static boolean isJsonNumber(Object value) {
        return (value instanceof Double || value instanceof Float)
                ? Double.isFinite(((Number) value).doubleValue())
                : isInt(value) || value instanceof Long || value instanceof BigInteger || value instanceof BigDecimal;
    }

    private static List<@Nullable Object> copy(List<?> list, ItemCheck check) {
        List<@Nullable Object> copy = new ArrayList<>(list.size());
        for (Object item : list) {
            try {
                copy.add(check.apply(item));
            } catch (BadValueException e) {
                throw e.inElement(copy.size());
            }
        }
        return Collections.unmodifiableList(copy);
    }

    private static Map<String, @Nullable Object> copy(Map<?, ?> map, ItemCheck check) {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            String key = keyOf(entry.getKey());
            try {
                copy.put(key, check.apply(entry.getValue()));
            } catch (BadValueException e) {
                throw e.inField(key);
            }
        }
        return Collections.unmodifiableMap(copy);
    }

    private static String keyOf(@Nullable Object key) {
        if (key instanceof String text) {
            return text;
        }
        throw new BadValueException("expected keys that are strings, found " + Values.describe(key));
    }

    private interface ItemCheck {
        @Nullable
        Object apply(@Nullable Object item);
    }
}
