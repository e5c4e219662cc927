package dev.stagecraft.stages.internal.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/**
 * A table's name in its three uses.
 *
 * @param typed as the user gave it, for messages
 * @param quoted for statements
 * @param parts as the catalog spells them
 */
record TableName(String typed, String quoted, List<String> parts) {
    TableName(String typed, SqlNames names) {
        this(typed, names.table(typed), names.partsOf(typed));
    }

    /** Binds the schema, which is null for the connection's own, and then the table. */
    void bind(PreparedStatement query) throws SQLException {
        query.setString(1, parts.size() > 1 ? parts.get(parts.size() - 2) : null);
        query.setString(2, parts.get(parts.size() - 1));
    }
}
