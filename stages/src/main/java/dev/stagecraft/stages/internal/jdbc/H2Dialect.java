package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.DataType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** How H2 is written. */
final class H2Dialect implements Dialect {
    /** A domain may hold the default. */
    private static final String DEFINITIONS = """
            SELECT COLUMN_NAME, DATA_TYPE, IS_NULLABLE = 'YES', COLUMN_DEFAULT IS NOT NULL OR DOMAIN_NAME IS NOT NULL,
              CASE WHEN IS_GENERATED = 'ALWAYS' THEN 'COMPUTED' WHEN IDENTITY_GENERATION = 'ALWAYS' THEN 'ALWAYS'
                WHEN IS_IDENTITY = 'YES' THEN 'BY_DEFAULT' ELSE 'NONE' END
            FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = COALESCE(?, CURRENT_SCHEMA) AND TABLE_NAME = ?""";

    @Override
    public String typeFor(DataType type, int keyParts) {
        return switch (type.getKind()) {
            case BOOLEAN, INT, DATE -> type.getKind().name();
            case LONG -> "BIGINT";
            case FLOAT -> "REAL";
            case DOUBLE -> "DOUBLE PRECISION";
            case DECIMAL -> "NUMERIC(" + type.getPrecision() + "," + type.getScale() + ")";
            case STRING -> "VARCHAR";
            case BYTES -> "VARBINARY";
            case TIMESTAMP -> "TIMESTAMP(9) WITH TIME ZONE";
            case LOCAL_TIMESTAMP -> "TIMESTAMP(9)";
            case TIME -> "TIME(9)";
            case ARRAY, MAP, STRUCT, JSON -> "JSON";
        };
    }

    @Override
    public List<ColumnDefinition> definitions(Connection connection, TableName table) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(DEFINITIONS)) {
            table.bind(query);
            return ColumnDefinition.allOf(query);
        }
    }

    @Override
    public String upsert(String table, List<String> columns, List<String> key, boolean overridesIdentity) {
        return "MERGE INTO " + table + " (" + String.join(", ", columns) + ") KEY (" + String.join(", ", key) + ")"
                + Dialect.values(columns.size());
    }

    @Override
    public boolean upsertOverridesIdentity() {
        return false;
    }
}
