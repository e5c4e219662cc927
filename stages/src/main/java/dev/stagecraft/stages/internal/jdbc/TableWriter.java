package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.Deferred;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.stages.internal.jdbc.TableStatements.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** Holds changes until they are committed or rejected, so that a write that met an outage can be tried again. */
final class TableWriter {
    private static final String DUPLICATE_KEY = "23505";

    private final ProcessorContext context;
    private final DataSource database;
    private final TargetTable table;
    private final TableStatements statements;
    private final boolean comparesKeys;
    private final WriteJdbc.Options options;
    private final List<Change> changes = new ArrayList<>();
    private final List<Deferred> origins = new ArrayList<>();

    /** @param comparesKeys whether changes have equal keys exactly where the database finds them equal */
    TableWriter(
            ProcessorContext context,
            DataSource database,
            TargetTable table,
            boolean comparesKeys,
            WriteJdbc.Options options) {
        this.context = context;
        this.database = database;
        this.table = table;
        this.statements = table.statements();
        this.comparesKeys = comparesKeys;
        this.options = options;
    }

    void add(Change change, Deferred origin) {
        changes.add(change);
        origins.add(origin);
    }

    boolean isFull() {
        return changes.size() >= options.batchSize();
    }

    /** When it returns, every change is committed or rejected. */
    void write() {
        if (!changes.isEmpty()) {
            writeFirst(changes.size());
        }
    }

    /** A batch with a bad row is halved, in the order in which it came, until that row is alone. */
    private void writeFirst(int count) {
        try {
            List<Change> batch = changes.subList(0, count);
            for (List<Change> transaction :
                    comparesKeys ? new NetChanges(batch, table.key()).transactions() : List.of(batch)) {
                commitDespiteRace(transaction);
            }
        } catch (SQLException e) {
            if (!DatabaseErrors.blamesData(e)) {
                throw DatabaseErrors.stopping("write to the table " + options.table(), e);
            }
            if (count > 1) {
                writeFirst(count / 2);
                writeFirst(count - count / 2);
                return;
            }
            origins.get(0).reject("the table " + options.table() + " refused the row: " + DatabaseErrors.reason(e));
            if (!changes.get(0).delete() && context.input().kind() == Input.Kind.TABLE) {
                // The row's old version must not stay.
                changes.set(
                        0,
                        new Change(
                                true,
                                changes.get(0).values(),
                                table.key(),
                                changes.get(0).key()));
                writeFirst(1);
                return;
            }
        }
        changes.subList(0, count).clear();
        origins.subList(0, count).clear();
    }

    /** Without an upsert, another task can insert a row between our search for it and our insert. Then it is found. */
    private void commitDespiteRace(List<Change> transaction) throws SQLException {
        try {
            commit(transaction);
        } catch (SQLException e) {
            if (transaction.size() > 1
                    || !DUPLICATE_KEY.equals(e.getSQLState())
                    || statements.canUpsert(transaction.get(0).given())) {
                throw e;
            }
            commit(transaction);
        }
    }

    /** Closing the connection rolls back what failed. */
    @SuppressWarnings("try") // The session is only there to be closed.
    private void commit(List<Change> transaction) throws SQLException {
        try (Connection connection = database.getConnection()) {
            TargetTable.limitWaits(connection, options);
            try (Dialect.Session session = table.dialect().enter(connection, table.columns())) {
                connection.setAutoCommit(false);
                context.fence(connection);
                int start = 0;
                for (int end = 1; end <= transaction.size(); end++) {
                    if (end == transaction.size() || !sameStatement(transaction.get(start), transaction.get(end))) {
                        execute(connection, transaction.subList(start, end));
                        start = end;
                    }
                }
                connection.commit();
            }
        }
    }

    private static boolean sameStatement(Change one, Change other) {
        return one.delete() == other.delete() && one.given().equals(other.given());
    }

    private void execute(Connection connection, List<Change> alike) throws SQLException {
        Change first = alike.get(0);
        if (first.delete()) {
            executeBatch(connection, statements.delete(first.given()), alike);
        } else if (first.isPartial() || !statements.canUpsert(first.given())) {
            updateOrInsert(connection, alike);
        } else {
            upsert(connection, alike);
        }
    }

    private void upsert(Connection connection, List<Change> alike) throws SQLException {
        List<Integer> given = alike.get(0).given();
        try {
            executeBatch(connection, statements.upsert(given), alike);
        } catch (SQLException e) {
            if (alike.size() == 1 && table.dialect().metAnotherRow(e)) {
                throw new SQLIntegrityConstraintViolationException(
                        "a row with another key has the same value in a unique index", e);
            }
            throw e;
        }
    }

    /** An upsert would fail for a NOT NULL column that it leaves out, even where the row exists. */
    private void updateOrInsert(Connection connection, List<Change> alike) throws SQLException {
        List<Integer> given = alike.get(0).given();
        Sql update = statements.update(given);
        try (PreparedStatement statement = table.prepare(connection, update.text())) {
            for (Change change : alike) {
                if (findsRow(statement, update, change)) {
                    continue;
                }
                if (statements.canUpsert(given)) {
                    upsert(connection, List.of(change));
                } else {
                    requireSameIdentity(connection, change);
                    executeBatch(connection, statements.insert(given), List.of(change));
                }
            }
        }
    }

    /** For a change whose update has found no row. */
    private void requireSameIdentity(Connection connection, Change change) throws SQLException {
        List<Integer> fixed = statements.fixedOf(change.given());
        if (fixed.isEmpty()) {
            return;
        }
        Sql find = statements.find(table.key());
        try (PreparedStatement statement = table.prepare(connection, find.text())) {
            if (findsRow(statement, find, change)) {
                throw new SQLIntegrityConstraintViolationException(
                        "its key has another value in "
                                + table.columns().get(fixed.get(0)).name()
                                + ", which is GENERATED ALWAYS and cannot be changed",
                        DUPLICATE_KEY);
            }
        }
    }

    private boolean findsRow(PreparedStatement statement, Sql sql, Change change) throws SQLException {
        table.bind(statement, sql, change.values());
        return statement.execute() ? statement.getResultSet().next() : statement.getUpdateCount() > 0;
    }

    private void executeBatch(Connection connection, Sql sql, List<Change> alike) throws SQLException {
        try (PreparedStatement statement = table.prepare(connection, sql.text())) {
            for (Change change : alike) {
                table.bind(statement, sql, change.values());
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }
}
