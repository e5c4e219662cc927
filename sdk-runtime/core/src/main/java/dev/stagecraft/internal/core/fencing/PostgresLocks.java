package dev.stagecraft.internal.core.fencing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.internal.core.host.Membership;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * A task's lock in PostgreSQL, which needs no table. A second, shared lock says which member a transaction is of, so that a
 * successor can end the sessions of one that was replaced, and need not wait for the rows that they hold.
 */
record PostgresLocks(String task, Membership membership) implements DatabaseFence.TaskLock {
    private static final String TRY = "SELECT pg_try_advisory_xact_lock(?), pg_advisory_xact_lock_shared(?, ?)";
    private static final String WAIT = "SELECT pg_advisory_xact_lock(?)";

    /** A lock of two numbers has the objsubid 2. Only the sessions of roles that we belong to are ours to end. */
    private static final String HOLDERS = """
            SELECT l.pid, l.objid::int FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
            WHERE l.locktype = 'advisory' AND l.objsubid = 2 AND l.classid::int = ? AND a.datname = current_database()
              AND pg_has_role(a.usesysid, 'USAGE')""";

    /** Names the lock again, since a pooled session may have passed to another client meanwhile. */
    private static final String END = """
            SELECT pg_terminate_backend(pid) FROM pg_locks
            WHERE locktype = 'advisory' AND objsubid = 2 AND classid::int = ? AND objid::int = ? AND pid = ?""";

    /** Others speak its protocol and lack these locks. */
    static boolean serve(Connection connection) throws SQLException {
        if (!connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
            return false;
        }
        try (Statement statement = connection.createStatement();
                ResultSet version = statement.executeQuery("SELECT version()")) {
            return version.next() && version.getString(1).matches("(?s)PostgreSQL (?!.*(Redshift|-YB-)).*");
        }
    }

    @Override
    public void take(Connection transaction) throws SQLException {
        long key = UUID.nameUUIDFromBytes(task.getBytes(UTF_8)).getMostSignificantBits();
        try (PreparedStatement attempt =
                        prepare(transaction, TRY, key, numberOf(membership.group()), numberOf(membership.member()));
                ResultSet result = attempt.executeQuery()) {
            if (result.next() && result.getBoolean(1)) {
                return;
            }
        }
        evictReplaced(transaction);
        try (PreparedStatement wait = prepare(transaction, WAIT, key)) {
            wait.execute();
        }
    }

    void evictReplaced(Connection connection) throws SQLException {
        // Listed before the members are, so that one who joins in between is not taken for one who has left.
        Map<Integer, Integer> membersBySession = new HashMap<>();
        try (PreparedStatement query = prepare(connection, HOLDERS, numberOf(membership.group()));
                ResultSet holders = query.executeQuery()) {
            while (holders.next()) {
                membersBySession.put(holders.getInt(1), holders.getInt(2));
            }
        }
        if (!membersBySession.isEmpty()) {
            membersBySession
                    .values()
                    .removeAll(membership.confirm().stream()
                            .map(PostgresLocks::numberOf)
                            .collect(toSet()));
        }
        for (Map.Entry<Integer, Integer> replaced : membersBySession.entrySet()) {
            try (PreparedStatement end =
                    prepare(connection, END, numberOf(membership.group()), replaced.getValue(), replaced.getKey())) {
                end.execute();
            }
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, Number... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(DatabaseFence.WAIT_SECONDS);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private static int numberOf(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).hashCode() & Integer.MAX_VALUE;
    }
}
