package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.PlanContext;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where the databases that can be written differ. In statements, all names are quoted already. */
interface Dialect {
    /** Gives a pooled connection its settings back. */
    interface Session extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    static Dialect of(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        return switch (Product.of(database)) {
            case H2 -> new H2Dialect();
            case POSTGRESQL -> new PostgresDialect();
            case MYSQL -> new MySqlDialect(connection);
            case ORACLE, OTHER ->
                throw new ConfigurationException("this stage writes to H2, PostgreSQL, MySQL and MariaDB, not to "
                        + database.getDatabaseProductName());
        };
    }

    /**
     * The type of a new column.
     *
     * @param keyParts how many columns the key has, if this is one of them, and otherwise 0
     * @throws ConfigurationException if the database has none for it
     */
    String typeFor(DataType type, int keyParts);

    /** What follows the columns of a new table. */
    default String tableOptions() {
        return "";
    }

    List<ColumnDefinition> definitions(Connection connection, TableName table) throws SQLException;

    /** Throws {@link BadValueException} for an encoded value that the database would change without an error. */
    default Consumer<@Nullable Object> limitsOf(ColumnDefinition column) {
        return value -> {};
    }

    /** @throws BadValueException if the encoded values are too large for one statement */
    default void requireSendable(List<@Nullable Object> row) {}

    /** Reports what the database would let pass, though it breaks the stage's guarantees. The key's names are bare. */
    default void check(Connection connection, TableName table, List<String> key, PlanContext plan)
            throws SQLException {}

    /** Readies a connection for a transaction that writes these columns. */
    default Session enter(Connection connection, List<TargetColumn> columns) throws SQLException {
        return () -> {};
    }

    /** It takes one parameter for each column, and writes an identity's value as it is. */
    default String insert(String table, List<String> columns, boolean overridesIdentity) {
        return "INSERT INTO " + table + " (" + String.join(", ", columns) + ")"
                + (overridesIdentity ? " OVERRIDING SYSTEM VALUE" : "") + values(columns.size());
    }

    /** It takes one parameter for each column. */
    String upsert(String table, List<String> columns, List<String> key, boolean overridesIdentity);

    /** Whether an upsert can have a key that is GENERATED ALWAYS. */
    default boolean upsertOverridesIdentity() {
        return true;
    }

    /** Whether an upsert failed since it met the row of another key. */
    default boolean metAnotherRow(SQLException error) {
        return false;
    }

    static String values(int count) {
        return " VALUES (" + String.join(", ", Collections.nCopies(count, "?")) + ")";
    }

    static void reportNoUniqueIndex(TableName table, List<String> key, PlanContext plan) {
        plan.problem(
                "primaryKey",
                "the table " + table.typed() + " has no primary key or unique index on \"" + String.join("\", \"", key)
                        + "\"");
    }
}
