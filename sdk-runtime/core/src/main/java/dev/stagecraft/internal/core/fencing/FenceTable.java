package dev.stagecraft.internal.core.fencing;

import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.internal.checks.SqlBlame;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's lock as a row of a table, which any database has. */
record FenceTable(String task) implements DatabaseFence.TaskLock {
    private static final Logger LOG = LoggerFactory.getLogger(FenceTable.class);
    private static final String NAME = "stagecraft_fences";
    private static final String CREATION =
            "CREATE TABLE " + NAME + " (task VARCHAR(600) NOT NULL PRIMARY KEY, locked INT NOT NULL)";
    private static final AtomicBoolean HAS_WARNED = new AtomicBoolean();

    /** One that locks nothing, where we may neither use nor create the table. */
    static DatabaseFence.TaskLock lockOf(String task, String tableOptions, Connection connection) throws SQLException {
        if (refusalOfUse(connection).isEmpty()) {
            return new FenceTable(task);
        }
        Optional<SQLException> notCreated = refusalOf(connection, CREATION + tableOptions);
        // Another task may have created it meanwhile.
        Optional<SQLException> notUsable = refusalOfUse(connection);
        if (notUsable.isEmpty()) {
            return new FenceTable(task);
        }
        if (!HAS_WARNED.getAndSet(true)) {
            LOG.warn(
                    "A copy that pauses within a transaction can overwrite its successor's rows, as the table {} cannot be used: {}. Have it made, and grant SELECT, INSERT and UPDATE on it: {}",
                    NAME,
                    DatabaseErrors.reason(notCreated.orElseGet(notUsable::get)),
                    CREATION + tableOptions);
        }
        return transaction -> {};
    }

    @Override
    public void take(Connection transaction) throws SQLException {
        try {
            if (update(transaction, "UPDATE " + NAME + " SET locked = 1 WHERE task = ?") == 0) {
                update(transaction, "INSERT INTO " + NAME + " (task, locked) VALUES (?, 1)");
            }
        } catch (SQLException e) {
            // Two have inserted the row at once. A sink would take that for a fault of its own rows.
            if (DatabaseErrors.blamesData(e)) {
                throw new SQLTransientException("could not write to " + NAME + ": " + DatabaseErrors.reason(e), e);
            }
            throw e;
        }
    }

    private int update(Connection transaction, String sql) throws SQLException {
        try (PreparedStatement statement = transaction.prepareStatement(sql)) {
            statement.setQueryTimeout(DatabaseFence.WAIT_SECONDS);
            statement.setString(1, task);
            return statement.executeUpdate();
        }
    }

    private static Optional<SQLException> refusalOfUse(Connection connection) throws SQLException {
        Optional<SQLException> ofUpdate = refusalOf(connection, "UPDATE " + NAME + " SET locked = 1 WHERE 1 = 0");
        return ofUpdate.isPresent()
                ? ofUpdate
                : refusalOf(
                        connection,
                        "INSERT INTO " + NAME + " (task, locked) SELECT task, locked FROM " + NAME + " WHERE 1 = 0");
    }

    /** Runs a statement in a transaction of its own. */
    private static Optional<SQLException> refusalOf(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(DatabaseFence.WAIT_SECONDS);
            statement.execute(sql);
            connection.commit();
            return Optional.empty();
        } catch (SQLException e) {
            if (SqlBlame.of(e) == SqlBlame.OUTAGE) {
                throw e;
            }
            connection.rollback();
            return Optional.of(e);
        }
    }
}
