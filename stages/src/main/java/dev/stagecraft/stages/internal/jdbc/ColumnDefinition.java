package dev.stagecraft.stages.internal.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a table's definition says of a column, beyond what a result does.
 *
 * @param declaredType as the catalog spells it
 */
record ColumnDefinition(String name, String declaredType, boolean nullable, boolean hasDefault, Generation generation) {
    /** Whether the database gives the column its values. */
    enum Generation {
        NONE,
        /** A serial, an AUTO_INCREMENT or an identity that takes other values too. */
        BY_DEFAULT,
        /** An identity that takes another value only on request, and only in a new row. */
        ALWAYS,
        /** From the row's other columns. */
        COMPUTED
    }

    /** For a column that the catalog does not show. */
    static ColumnDefinition plain(String name) {
        return new ColumnDefinition(name, "", true, false, Generation.NONE);
    }

    /** From a query that gives the components in their order. */
    static List<ColumnDefinition> allOf(PreparedStatement query) throws SQLException {
        List<ColumnDefinition> all = new ArrayList<>();
        try (ResultSet row = query.executeQuery()) {
            while (row.next()) {
                all.add(new ColumnDefinition(
                        row.getString(1),
                        row.getString(2),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        Generation.valueOf(row.getString(5))));
            }
        }
        return all;
    }

    boolean needsAValue() {
        return !nullable && !hasDefault && generation == Generation.NONE;
    }
}
