package dev.stagecraft.internal.core.fencing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.core.host.Membership;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/**
 * Lets a successor in MySQL or MariaDB end the sessions of a member that was replaced, so that it need not wait for the rows
 * that they hold. Named locks say which group and which member a session last wrote for. They outlast a transaction, so the
 * task's own lock is a row, and a replaced member may lose an idle session too, which its pool replaces.
 */
record MySqlSessions(DatabaseFence.TaskLock row, Membership membership) implements DatabaseFence.TaskLock {
    /** The server's defaults may have no row locks, or too few letters for a task's name. */
    static final String TABLE_OPTIONS = " ENGINE=InnoDB CHARACTER SET utf8mb4";

    private static final int NO_SUCH_SESSION = 1094;

    /** A name cannot be shared or listed, so each ends in its session's id. The members in one process share their sessions. */
    private static final String MARK = """
            DO IF(@stagecraft_member IS NULL, 0, RELEASE_LOCK(@stagecraft_member)),
              GET_LOCK(@stagecraft_member := CONCAT(?, CONNECTION_ID()), 0),
              IF(IS_USED_LOCK(CONCAT(?, CONNECTION_ID())), 1, GET_LOCK(CONCAT(?, CONNECTION_ID()), 0))""";

    /** Only the sessions of our own user are ours to end. */
    private static final String MARKED = """
            SELECT ID FROM information_schema.PROCESSLIST
            WHERE ID <> CONNECTION_ID() AND USER = SUBSTRING_INDEX(USER(), '@', 1) AND IS_USED_LOCK(CONCAT(?, ID)) = ID""";

    static boolean serve(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName().matches("MySQL|MariaDB");
    }

    @Override
    public void take(Connection transaction) throws SQLException {
        try (PreparedStatement mark =
                prepare(transaction, MARK, markOf(membership.member()), groupMark(), groupMark())) {
            mark.execute();
        }
        try {
            row.take(transaction);
        } catch (SQLException e) {
            // For the next try.
            if (!transaction.isClosed()) {
                evictReplaced(transaction);
            }
            throw e;
        }
    }

    void evictReplaced(Connection connection) throws SQLException {
        // Listed before the members are, so that one who joins in between is not taken for one who has left.
        Set<Long> replaced = sessionsWith(groupMark(), connection);
        if (replaced.isEmpty()) {
            return;
        }
        for (String member : membership.confirm()) {
            replaced.removeAll(sessionsWith(markOf(member), connection));
        }
        for (long session : replaced) {
            try (PreparedStatement end = prepare(connection, "KILL CONNECTION " + session)) {
                end.execute();
            } catch (SQLException e) {
                if (e.getErrorCode() != NO_SUCH_SESSION) {
                    throw e;
                }
            }
        }
    }

    private static Set<Long> sessionsWith(String mark, Connection connection) throws SQLException {
        Set<Long> sessions = new HashSet<>();
        try (PreparedStatement query = prepare(connection, MARKED, mark);
                ResultSet found = query.executeQuery()) {
            while (found.next()) {
                sessions.add(found.getLong(1));
            }
        }
        return sessions;
    }

    private String groupMark() {
        return markOf("");
    }

    /** A lock's name has at most 64 characters. */
    private String markOf(String member) {
        return UUID.nameUUIDFromBytes((membership.group() + "/" + member).getBytes(UTF_8)) + "/";
    }

    private static PreparedStatement prepare(Connection connection, String sql, String... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(DatabaseFence.WAIT_SECONDS);
        for (int i = 0; i < values.length; i++) {
            statement.setString(i + 1, values[i]);
        }
        return statement;
    }
}
