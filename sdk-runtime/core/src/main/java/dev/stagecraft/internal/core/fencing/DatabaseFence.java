package dev.stagecraft.internal.core.fencing;

import dev.stagecraft.internal.core.host.Membership;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Orders one task's transactions in one database before all of its successor's. Each transaction takes the task's lock, and
 * then asks the cluster whether the task is still ours.
 */
public final class DatabaseFence {
    /** For a lock. After that it is an outage, and is tried again. */
    static final int WAIT_SECONDS = 5;

    /** Held until the transaction ends. */
    interface TaskLock {
        void take(Connection transaction) throws SQLException;
    }

    private final Membership membership;
    private final TaskLock lock;

    /** @param connection in a transaction that has done nothing yet, and may be ended here */
    public DatabaseFence(String task, Membership membership, Connection connection) throws SQLException {
        this.membership = membership;
        String name = membership.group() + "/" + task;
        if (PostgresLocks.serve(connection)) {
            PostgresLocks locks = new PostgresLocks(name, membership);
            // Another task of the replaced copy may hold rows that this one is about to write.
            locks.evictReplaced(connection);
            this.lock = locks;
        } else if (MySqlSessions.serve(connection)) {
            MySqlSessions sessions =
                    new MySqlSessions(FenceTable.lockOf(name, MySqlSessions.TABLE_OPTIONS, connection), membership);
            sessions.evictReplaced(connection);
            this.lock = sessions;
        } else {
            this.lock = FenceTable.lockOf(name, "", connection);
        }
    }

    public void enter(Connection transaction) throws SQLException {
        lock.take(transaction);
        membership.confirm();
    }
}
