package dev.stagecraft.api.internal.values;

import dev.stagecraft.api.Struct;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Compares and shows attribute values, looking into byte arrays at any depth. */
public final class Values {
    private static final int LONGEST_SHOWN = 60;

    private Values() {}

    /** Ask this first: before Java 23, finding that a value is no {@code List} or {@code Map} takes longer than most work on it. */
    public static boolean isPlain(@Nullable Object value) {
        return value == null || value instanceof String || value instanceof Number || value instanceof Boolean;
    }

    // Loops, since a stream would put ten frames on the stack for each level of nesting.
    public static boolean equal(@Nullable Object a, @Nullable Object b) {
        if (isPlain(a)) {
            return Objects.equals(a, b);
        }
        if (a instanceof List<?> left && b instanceof List<?> right) {
            boolean same = left.size() == right.size();
            for (int i = 0; same && i < left.size(); i++) {
                same = equal(left.get(i), right.get(i));
            }
            return same;
        }
        if (a instanceof Map<?, ?> left && b instanceof Map<?, ?> right) {
            for (Map.Entry<?, ?> entry : left.entrySet()) {
                if (!right.containsKey(entry.getKey()) || !equal(entry.getValue(), right.get(entry.getKey()))) {
                    return false;
                }
            }
            return left.size() == right.size();
        }
        return Objects.deepEquals(a, b);
    }

    public static int hash(@Nullable Object value) {
        if (isPlain(value)) {
            return Objects.hashCode(value);
        }
        if (value instanceof List<?> list) {
            int sum = 1;
            for (Object item : list) {
                sum = 31 * sum + hash(item);
            }
            return sum;
        }
        if (value instanceof Map<?, ?> map) {
            int sum = 0;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                sum += entry.getKey().hashCode() ^ hash(entry.getValue());
            }
            return sum;
        }
        return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
    }

    /** The whole value, for {@code toString}. */
    public static String show(@Nullable Object value) {
        if (value instanceof List<?> list) {
            StringJoiner items = new StringJoiner(", ", "[", "]");
            for (Object item : list) {
                items.add(show(item));
            }
            return items.toString();
        }
        if (value instanceof Map<?, ?> map) {
            StringJoiner entries = new StringJoiner(", ", "{", "}");
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                entries.add(entry.getKey() + "=" + show(entry.getValue()));
            }
            return entries.toString();
        }
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof String text ? '"' + text + '"' : String.valueOf(value);
    }

    /** A few words on a value, for "found ..." in a message. */
    public static String describe(@Nullable Object value) {
        if (value instanceof List) {
            return "an array";
        }
        if (value instanceof Map || value instanceof Struct) {
            return "an object";
        }
        if (value instanceof byte[] bytes) {
            return bytes.length + " bytes";
        }
        String shown = show(value);
        if (shown.codePointCount(0, shown.length()) > LONGEST_SHOWN) {
            shown = shown.substring(0, shown.offsetByCodePoints(0, LONGEST_SHOWN)) + "...";
        }
        return shown.replace("\n", "\\n").replace("\r", "\\r");
    }
}
