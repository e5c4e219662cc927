package dev.stagecraft.internal.formats.changes;

import dev.stagecraft.internal.formats.connect.ConnectType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a feed of changes.
 *
 * @param table the one table to read, or null for all
 * @param metadata for attributes that are no columns, the path of their field in a change
 * @param asTable whether the changes keep a table, which a truncate cannot pass
 * @param latest the newest schema of its messages, if that is known; older ones get the columns that it has added
 */
public record ChangeOptions(
        @Nullable String table,
        List<String> primaryKey,
        Map<String, String> metadata,
        boolean asTable,
        ConnectType latest) {
    public static final ChangeOptions NONE = new ChangeOptions(null, List.of(), Map.of(), false, ConnectType.UNKNOWN);

    /** For reading nothing but the key of a change. */
    public ChangeOptions ofKey() {
        Map<String, String> inKey = new HashMap<>(metadata);
        inKey.keySet().retainAll(primaryKey);
        return new ChangeOptions(table, primaryKey, inKey, asTable, latest);
    }
}
