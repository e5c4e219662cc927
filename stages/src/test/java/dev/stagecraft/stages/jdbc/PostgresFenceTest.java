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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Two members write the same task's rows, and the test says which of them the group counts. */
class PostgresFenceTest {
    private PostgresServer server;

    @RegisterExtension
    final BeforeEachCallback findServer = context -> server = PostgresServer.of(context);

    private final String pipeline = UUID.randomUUID().toString();
    private final Set<String> members = new CopyOnWriteArraySet<>(Set.of("old"));
    private PGSimpleDataSource database;

    private void createRows(boolean mayCreateTables) throws SQLException {
        database = (PGSimpleDataSource) server.newDatabase();
        String schema = database.getCurrentSchema();
        try (Connection owner = database.getConnection()) {
            run(owner, "CREATE TABLE versions AS SELECT 0 AS version");
            if (!mayCreateTables) {
                run(
                        owner,
                        "CREATE ROLE %1$s LOGIN PASSWORD '%2$s'; GRANT USAGE ON SCHEMA %1$s TO %1$s; GRANT ALL ON versions TO %1$s"
                                .formatted(schema, database.getPassword()));
                database.setUser(schema);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 0", "true, 1", "false, 1"})
    void aSuccessorIsNotHeldUpByTheRowsOfAPausedTransactionWhichThenFails(boolean mayCreateTables, int successorsTask)
            throws SQLException {
        createRows(mayCreateTables);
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
        createRows(mayCreateTables);
        try (Connection paused = transaction();
                Connection next = transaction()) {
            DatabaseFence old = fenceOf("old", 0, paused);
            write(old, paused, 1);
            paused.commit();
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

    private void replaceTheOldMember() {
        members.clear();
        members.add("new");
    }

    @Test
    void aPipelineOfTheSameNameOnAnotherClusterIsNoSuccessor() throws SQLException {
        createRows(true);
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
        return connection;
    }

    private static void write(DatabaseFence fence, Connection transaction, int version) throws SQLException {
        fence.enter(transaction);
        run(transaction, "UPDATE versions SET version = " + version);
    }

    private static void run(Connection connection, String sql) throws SQLException {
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
