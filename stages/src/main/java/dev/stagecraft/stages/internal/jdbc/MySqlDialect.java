package dev.stagecraft.stages.internal.jdbc;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.stages.internal.jdbc.ColumnDefinition.Generation;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How MySQL and MariaDB are written. */
final class MySqlDialect implements Dialect {
    private static final int INDEX_BYTES = 3072;
    private static final int BYTES_OF_A_CHARACTER = 4;
    private static final int OUT_OF_RANGE = 1690;

    /** Strict, so that no value is cut; and a key of 0 or empty text stays what it is. The other modes guide the driver. */
    private static final String ENTER = """
            SET @stagecraft_mode = @@SESSION.sql_mode, @stagecraft_zone = @@SESSION.time_zone,
              SESSION sql_mode = CONCAT('STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,',
                REPLACE(@@SESSION.sql_mode, 'EMPTY_STRING_IS_NULL', 'STRICT_ALL_TABLES'))""";

    private static final String LEAVE = "SET SESSION sql_mode = @stagecraft_mode, SESSION time_zone = @stagecraft_zone";

    private static final String ENGINE_WITHOUT_TRANSACTIONS = """
            SELECT t.ENGINE FROM information_schema.TABLES t JOIN information_schema.ENGINES e ON e.ENGINE = t.ENGINE
            WHERE t.TABLE_SCHEMA = COALESCE(?, DATABASE()) AND t.TABLE_NAME = ? AND e.TRANSACTIONS <> 'YES'""";

    private final boolean mariaDb;
    private final long packetBytes;

    MySqlDialect(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        this.mariaDb = database.getDatabaseProductVersion().contains("MariaDB");
        if (String.valueOf(database.getURL()).toLowerCase(Locale.ROOT).matches(".*useaffectedrows=(true|yes).*")) {
            throw new ConfigurationException(
                    "with useAffectedRows, a row that needs no change looks like a missing one; take it out of the URL");
        }
        try (Statement statement = connection.createStatement();
                ResultSet packet = statement.executeQuery("SELECT @@max_allowed_packet")) {
            packet.next();
            this.packetBytes = packet.getLong(1);
        }
    }

    /** A TIMESTAMP ends in 2038, so an instant is kept as the time in UTC. */
    @Override
    public String typeFor(DataType type, int keyParts) {
        return switch (type.getKind()) {
            case BOOLEAN, INT, DATE, FLOAT, DOUBLE -> type.getKind().name();
            case LONG -> "BIGINT";
            case DECIMAL -> {
                if (type.getPrecision() > 65 || type.getScale() > 30) {
                    throw new ConfigurationException(
                            "the database has no column for " + type + "; CAST it to at most decimal(65,30)");
                }
                yield "DECIMAL(" + type.getPrecision() + "," + type.getScale() + ")";
            }
            case STRING ->
                keyParts == 0 ? "LONGTEXT" : "VARCHAR(" + INDEX_BYTES / BYTES_OF_A_CHARACTER / keyParts + ")";
            case BYTES -> keyParts == 0 ? "LONGBLOB" : "VARBINARY(" + INDEX_BYTES / keyParts + ")";
            case TIMESTAMP, LOCAL_TIMESTAMP -> "DATETIME(6)";
            case TIME -> "TIME(6)";
            case ARRAY, MAP, STRUCT, JSON -> {
                if (keyParts > 0) {
                    throw new ConfigurationException(
                            "the database cannot have " + type + " in a key; CAST it to string");
                }
                yield "JSON";
            }
        };
    }

    /** In this collation, keys that differ in letter case or in a space at the end are different rows. */
    @Override
    public String tableOptions() {
        return " ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE " + (mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    }

    @Override
    public List<ColumnDefinition> definitions(Connection connection, TableName table) throws SQLException {
        List<ColumnDefinition> all = new ArrayList<>();
        try (PreparedStatement query = connection.prepareStatement("SHOW COLUMNS FROM " + table.quoted());
                ResultSet row = query.executeQuery()) {
            while (row.next()) {
                String type = row.getString("Type");
                all.add(new ColumnDefinition(
                        row.getString("Field"),
                        type,
                        row.getString("Null").equals("YES"),
                        row.getString("Default") != null || type.startsWith("enum("),
                        generationOf(String.valueOf(row.getString("Extra")))));
            }
        }
        return all;
    }

    private static Generation generationOf(String extra) {
        if (extra.contains("VIRTUAL GENERATED") || extra.contains("STORED GENERATED")) {
            return Generation.COMPUTED;
        }
        return extra.contains("auto_increment") ? Generation.BY_DEFAULT : Generation.NONE;
    }

    @Override
    public Consumer<@Nullable Object> limitsOf(ColumnDefinition column) {
        return new MySqlLimits(column)::check;
    }

    @Override
    public void requireSendable(List<@Nullable Object> row) {
        MySqlLimits.requireWithinPacket(row, packetBytes);
    }

    @Override
    public void check(Connection connection, TableName table, List<String> key, PlanContext plan) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(ENGINE_WITHOUT_TRANSACTIONS)) {
            table.bind(query);
            try (ResultSet engine = query.executeQuery()) {
                if (engine.next()) {
                    plan.problem(
                            "table",
                            "the table %s is kept by %s, which has no transactions; change its engine to InnoDB"
                                    .formatted(table.typed(), engine.getString(1)));
                }
            }
        }
        Map<String, Set<String>> uniqueIndexes = new HashMap<>();
        try (PreparedStatement query = connection.prepareStatement("SHOW INDEX FROM " + table.quoted());
                ResultSet part = query.executeQuery()) {
            while (part.next()) {
                if (part.getInt("Non_unique") == 0) {
                    uniqueIndexes
                            .computeIfAbsent(part.getString("Key_name"), unused -> new HashSet<>())
                            .add(part.getString("Column_name"));
                }
            }
        }
        if (!uniqueIndexes.containsValue(new HashSet<>(key))) {
            Dialect.reportNoUniqueIndex(table, key, plan);
        }
    }

    @Override
    public Session enter(Connection connection, List<TargetColumn> columns) throws SQLException {
        // At the default level, a delete of a missing row locks the gap that another task is about to insert in.
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        // Only then, since the zone also sets the clock of defaults and triggers.
        boolean writesInstants =
                columns.stream().anyMatch(column -> column.column().is("timestamp"));
        run(connection, writesInstants ? ENTER + ", SESSION time_zone = '+00:00'" : ENTER);
        return () -> run(connection, LEAVE);
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /**
     * The update is for whichever row collides, in any unique index. A statement cannot raise an error of its own, so the first
     * assignment adds 1 to the greatest number where that row has another key.
     */
    @Override
    public String upsert(String table, List<String> columns, List<String> key, boolean overridesIdentity) {
        String sameKey =
                key.stream().map(part -> part + " <=> VALUES(" + part + ")").collect(joining(" AND "));
        String guard = "%1$s = IF(~0 + (NOT (%2$s)), %1$s, NULL)".formatted(key.get(0), sameKey);
        return insert(table, columns, false) + " ON DUPLICATE KEY UPDATE " + guard
                + columns.stream()
                        .filter(column -> !key.contains(column))
                        .map(column -> ", " + column + " = VALUES(" + column + ")")
                        .collect(joining());
    }

    @Override
    public boolean metAnotherRow(SQLException error) {
        return error.getErrorCode() == OUT_OF_RANGE
                && DatabaseErrors.reason(error).contains("~");
    }
}
