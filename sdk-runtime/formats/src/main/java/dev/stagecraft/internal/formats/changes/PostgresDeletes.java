package dev.stagecraft.internal.formats.changes;

import dev.stagecraft.internal.formats.connect.ConnectType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Unless a table has {@code REPLICA IDENTITY FULL}, PostgreSQL logs only the key of a deleted row. Debezium fills the other
 * columns with null, their default or their type's zero, and nothing in the message says so. An image with nothing else beside
 * its key is taken for such a one.
 */
final class PostgresDeletes {
    /** As a number, a decimal in base64, a time, an interval, a UUID or an empty document. */
    private static final Pattern ZERO_TEXT =
            Pattern.compile("|0(\\.0*)?|AA==|(1970-01-01)?T?(00:00(:00(\\.0+)?)?)?Z?|P0Y0M0DT0H0M0S|[0-]{36}|\\{}");

    private PostgresDeletes() {}

    /**
     * The columns of a delete's image that are true.
     *
     * @param keyColumns empty where they are not known; a single column that is no filler is then taken for the key
     * @param schema of the row
     */
    static Map<?, ?> withoutFillers(Map<?, ?> image, Collection<?> keyColumns, ConnectType schema) {
        Set<String> key = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        keyColumns.forEach(column -> key.add(String.valueOf(column)));
        Map<Object, @Nullable Object> kept = new LinkedHashMap<>(image);
        kept.entrySet()
                .removeIf(column -> !key.contains(column.getKey().toString())
                        && isFiller(column.getValue(), schema.field(column.getKey())));
        boolean isOnlyKey = key.isEmpty()
                ? kept.size() == 1
                : kept.keySet().stream().map(String::valueOf).allMatch(key::contains);
        return isOnlyKey ? kept : image;
    }

    private static boolean isFiller(@Nullable Object value, ConnectType schema) {
        return value == null
                || value.equals(false)
                || (value instanceof Number number && number.doubleValue() == 0)
                || (value instanceof String text && ZERO_TEXT.matcher(text).matches())
                || (value instanceof List<?> list && list.isEmpty())
                || (value instanceof Map<?, ?> fields
                        && fields.values().stream().allMatch(field -> isFiller(field, ConnectType.UNKNOWN)))
                || (value instanceof byte[] bytes && (bytes.length == 0 || (bytes.length == 1 && bytes[0] == 0)))
                || Objects.deepEquals(value, schema.defaultValue());
    }
}
