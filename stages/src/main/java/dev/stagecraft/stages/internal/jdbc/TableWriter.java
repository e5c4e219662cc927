package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.Deferred;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.ProcessorContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Holds changes until they are committed or rejected, so that a write that met an outage can be tried again. */
final class TableWriter {
    private final ProcessorContext context;
    private final DataSource database;
    private final TargetTable table;
    private final WriteJdbc.Options options;
    private final List<Change> changes = new ArrayList<>();
    private final List<Deferred> origins = new ArrayList<>();

    TableWriter(ProcessorContext context, DataSource database, TargetTable table, WriteJdbc.Options options) {
        this.context = context;
        this.database = database;
        this.table = table;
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
            for (List<Change> transaction : new NetChanges(changes.subList(0, count), table.key()).transactions()) {
                commit(transaction);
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

    /** Closing the connection rolls back what failed. */
    private void commit(List<Change> transaction) throws SQLException {
        try (Connection connection = database.getConnection()) {
            TargetTable.limitWaits(connection, options);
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

    private static boolean sameStatement(Change one, Change other) {
        return one.delete() == other.delete() && one.given().equals(other.given());
    }

    private void execute(Connection connection, List<Change> alike) throws SQLException {
        Change first = alike.get(0);
        if (first.isPartial()) {
            updateOrInsert(connection, alike);
            return;
        }
        try (PreparedStatement statement =
                table.prepare(connection, first.delete() ? table.delete(first.given()) : table.upsert())) {
            for (Change change : alike) {
                bind(statement, change, change.given());
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    /** An upsert would fail for a NOT NULL column that it leaves out, even where the row exists. */
    private void updateOrInsert(Connection connection, List<Change> alike) throws SQLException {
        List<Integer> given = alike.get(0).given();
        List<Integer> others =
                given.stream().filter(i -> !table.key().contains(i)).toList();
        List<Integer> set = others.isEmpty() ? given : others;
        List<Integer> setAndKey =
                Stream.concat(set.stream(), table.key().stream()).toList();
        try (PreparedStatement update = table.prepare(connection, table.update(set));
                PreparedStatement insert = table.prepare(connection, table.upsert(given))) {
            for (Change change : alike) {
                bind(update, change, setAndKey);
                if (update.executeUpdate() == 0) {
                    bind(insert, change, given);
                    insert.executeUpdate();
                }
            }
        }
    }

    private void bind(PreparedStatement statement, Change change, List<Integer> positions) throws SQLException {
        int parameter = 1;
        for (int position : positions) {
            table.columns()
                    .get(position)
                    .bind(statement, parameter++, change.values().get(position));
        }
    }
}
