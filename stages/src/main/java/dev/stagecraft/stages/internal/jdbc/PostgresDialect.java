package dev.stagecraft.stages.internal.jdbc;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.DataType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** How PostgreSQL is written. */
final class PostgresDialect implements Dialect {
    /** The cast finds the table as a statement does. Through JSON, an attribute that an old server lacks is null. */
    private static final String DEFINITIONS = """
            SELECT a.attname, format_type(a.atttypid, a.atttypmod), NOT a.attnotnull, a.atthasdef OR t.typdefault IS NOT NULL,
              CASE WHEN to_jsonb(a) ->> 'attgenerated' <> '' THEN 'COMPUTED'
                WHEN to_jsonb(a) ->> 'attidentity' = 'a' THEN 'ALWAYS'
                WHEN to_jsonb(a) ->> 'attidentity' = 'd'
                  OR (a.attnotnull AND pg_get_expr(d.adbin, d.adrelid) LIKE 'nextval(%') THEN 'BY_DEFAULT'
                ELSE 'NONE' END
            FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
              LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
            WHERE a.attrelid = CAST(? AS regclass) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

    @Override
    public String typeFor(DataType type, int keyParts) {
        return switch (type.getKind()) {
            case BOOLEAN, INT, DATE -> type.getKind().name();
            case LONG -> "BIGINT";
            case FLOAT -> "REAL";
            case DOUBLE -> "DOUBLE PRECISION";
            case DECIMAL -> "NUMERIC(" + type.getPrecision() + "," + type.getScale() + ")";
            case STRING -> "TEXT";
            case BYTES -> "BYTEA";
            case TIMESTAMP -> "TIMESTAMP(6) WITH TIME ZONE";
            case LOCAL_TIMESTAMP -> "TIMESTAMP(6)";
            case TIME -> "TIME(6)";
            case ARRAY, MAP, STRUCT, JSON -> "JSONB";
        };
    }

    @Override
    public List<ColumnDefinition> definitions(Connection connection, TableName table) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(DEFINITIONS)) {
            query.setString(1, table.quoted());
            return ColumnDefinition.allOf(query);
        }
    }

    @Override
    public String upsert(String table, List<String> columns, List<String> key, boolean overridesIdentity) {
        String changes = columns.stream()
                .filter(column -> !key.contains(column))
                .map(column -> column + " = EXCLUDED." + column)
                .collect(joining(", "));
        return insert(table, columns, overridesIdentity) + " ON CONFLICT (" + String.join(", ", key) + ")"
                + (changes.isEmpty() ? " DO NOTHING" : " DO UPDATE SET " + changes);
    }
}
