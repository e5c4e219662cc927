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

/** The table that holds, for each task, the token of the instance that wrote last. Its row is also the task's lock. */
final class FenceTable {
    private static final Logger LOG = LoggerFactory.getLogger(FenceTable.class);
    private static final String NAME = "stagecraft_fences";
    private static final String CREATION =
            "CREATE TABLE " + NAME + " (task VARCHAR(600) NOT NULL PRIMARY KEY, token VARCHAR(36) NOT NULL)";
    private static final AtomicBoolean HAS_WARNED = new AtomicBoolean();

    private FenceTable() {}

    /**
     * Empty where we may neither use nor create it.
     *
     * @param hasOtherLock whether the fence is whole without it
     */
    static Optional<FenceTable> open(Connection connection, boolean hasOtherLock) throws SQLException {
        if (refusalOfUse(connection).isEmpty()) {
            return Optional.of(new FenceTable());
        }
        Optional<SQLException> notCreated = refusalOf(connection, CREATION);
        // Another task may have created it meanwhile.
        Optional<SQLException> notUsable = refusalOfUse(connection);
        if (notUsable.isEmpty()) {
            return Optional.of(new FenceTable());
        }
        if (!hasOtherLock && !HAS_WARNED.getAndSet(true)) {
            LOG.warn(
                    "A copy that pauses within a transaction can overwrite its successor's rows, as the table {} cannot be used: {}. Have it made, and grant SELECT, INSERT and UPDATE on it: {}",
                    NAME,
                    DatabaseErrors.reason(notCreated.orElseGet(notUsable::get)),
                    CREATION);
        }
        return Optional.empty();
    }

    /** Locks the task's row if it holds this token. */
    boolean lockIfHeld(Connection transaction, String task, String token) throws SQLException {
        return update(transaction, "UPDATE " + NAME + " SET token = token WHERE token = ? AND task = ?", token, task)
                > 0;
    }

    /** Locks the task's row, and gives it this token. */
    void put(Connection transaction, String task, String token) throws SQLException {
        try {
            if (update(transaction, "UPDATE " + NAME + " SET token = ? WHERE task = ?", token, task) == 0) {
                update(transaction, "INSERT INTO " + NAME + " (token, task) VALUES (?, ?)", token, task);
            }
        } catch (SQLException e) {
            // Two have inserted the row at once. A sink would take that for a fault of its own rows.
            if (DatabaseErrors.blamesData(e)) {
                throw new SQLTransientException("could not write to " + NAME + ": " + DatabaseErrors.reason(e), e);
            }
            throw e;
        }
    }

    private static int update(Connection transaction, String sql, String token, String task) throws SQLException {
        try (PreparedStatement statement = transaction.prepareStatement(sql)) {
            statement.setQueryTimeout(DatabaseFence.WAIT_SECONDS);
            statement.setString(1, token);
            statement.setString(2, task);
            return statement.executeUpdate();
        }
    }

    private static Optional<SQLException> refusalOfUse(Connection connection) throws SQLException {
        Optional<SQLException> ofUpdate = refusalOf(connection, "UPDATE " + NAME + " SET token = token WHERE 1 = 0");
        return ofUpdate.isPresent()
                ? ofUpdate
                : refusalOf(
                        connection,
                        "INSERT INTO " + NAME + " (task, token) SELECT task, token FROM " + NAME + " WHERE 1 = 0");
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
