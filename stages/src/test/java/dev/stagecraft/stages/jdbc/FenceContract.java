package dev.stagecraft.stages.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.fencing.DatabaseFence;
import dev.stagecraft.internal.core.host.Membership;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArraySet;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two members write the same task's rows, and the test says which of them the group counts. */
abstract class FenceContract {
    static final String VERSIONS = "CREATE TABLE versions AS SELECT 0 AS version";

    private final String pipeline = UUID.randomUUID().toString();
    private final Set<String> members = new CopyOnWriteArraySet<>(Set.of("old"));
    private DataSource database;

    /** A database with the table of {@link #VERSIONS}, as a user who has or lacks the right to create others. */
    abstract DataSource newDatabase(boolean mayCreateTables) throws SQLException;

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 0", "true, 1", "false, 1"})
    void aSuccessorIsNotHeldUpByTheRowsOfAPausedTransactionWhichThenFails(boolean mayCreateTables, int successorsTask)
            throws SQLException {
        database = newDatabase(mayCreateTables);
        try (Connection paused = transaction();
                Connection next = transaction()) {
            write(fenceOf("old", 0, paused), paused, 1);
            replaceTheOldMember();

            write(fenceOf("new", successorsTask, next), next, 2);
            next.commit();

            assertThatThrownBy(paused::commit).isInstanceOf(SQLException.class);
            assertThat(version()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMemberThatWasReplacedBetweenTransactionsWritesNoMoreAndEndsNobody(boolean mayCreateTables)
            throws SQLException {
        database = newDatabase(mayCreateTables);
        DatabaseFence old;
        try (Connection earlier = transaction()) {
            old = fenceOf("old", 0, earlier);
            write(old, earlier, 1);
            earlier.commit();
        }
        try (Connection paused = transaction();
                Connection next = transaction()) {
            replaceTheOldMember();
            DatabaseFence successor = fenceOf("new", 0, next);
            write(successor, next, 2);

            assertThatThrownBy(() -> write(old, paused, 1)).isInstanceOf(HostError.class);
            paused.rollback();
            next.commit();
            assertThatThrownBy(() -> write(old, paused, 1)).isInstanceOf(HostError.class);
            paused.rollback();

            write(successor, next, 3);
            next.commit();
            assertThat(version()).isEqualTo(3);
        }
    }

    @Test
    void aSessionCountsForTheMemberThatUsedItLast() throws SQLException {
        database = newDatabase(true);
        members.add("neighbour");
        try (Connection shared = transaction();
                Connection next = transaction()) {
            write(fenceOf("neighbour", 1, shared), shared, 1);
            shared.commit();
            write(fenceOf("old", 0, shared), shared, 2);
            members.remove("old");

            write(fenceOf("neighbour", 0, next), next, 3);
            next.commit();

            assertThatThrownBy(shared::commit).isInstanceOf(SQLException.class);
            assertThat(version()).isEqualTo(3);
        }
    }

    @Test
    void aMemberOfTheGroupKeepsItsTransaction() throws SQLException {
        database = newDatabase(true);
        members.add("new");
        try (Connection here = transaction();
                Connection there = transaction()) {
            write(fenceOf("old", 0, here), here, 1);
            fenceOf("new", 1, there).enter(there);
            here.commit();
            assertThat(version()).isEqualTo(1);
        }
    }

    private void replaceTheOldMember() {
        members.clear();
        members.add("new");
    }

    @Test
    void aPipelineOfTheSameNameOnAnotherClusterIsNoSuccessor() throws SQLException {
        database = newDatabase(true);
        try (Connection here = transaction();
                Connection there = transaction()) {
            write(fenceOf("old", 0, here), here, 1);
            fenceOf("elsewhere/" + pipeline, Set.of("other"), "other", 0, there).enter(there);
            here.commit();
            assertThat(version()).isEqualTo(1);
        }
    }

    private DatabaseFence fenceOf(String member, int task, Connection connection) throws SQLException {
        return fenceOf(pipeline, members, member, task, connection);
    }

    private static DatabaseFence fenceOf(
            String group, Set<String> members, String member, int task, Connection connection) throws SQLException {
        Membership membership = new Membership() {
            @Override
            public String group() {
                return group;
            }

            @Override
            public String member() {
                return member;
            }

            @Override
            public Set<String> confirm() {
                if (!members.contains(member)) {
                    throw new HostError(new IllegalStateException("replaced"));
                }
                return members;
            }
        };
        return new DatabaseFence("task" + task, membership, connection);
    }

    private Connection transaction() throws SQLException {
        Connection connection = database.getConnection();
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        return connection;
    }

    private static void write(DatabaseFence fence, Connection transaction, int version) throws SQLException {
        fence.enter(transaction);
        run(transaction, "UPDATE versions SET version = " + version);
    }

    static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(20);
            statement.execute(sql);
        }
    }

    private int version() throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT version FROM versions")) {
            return result.next() ? result.getInt(1) : -1;
        }
    }
}
