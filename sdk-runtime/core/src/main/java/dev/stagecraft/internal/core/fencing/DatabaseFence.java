package dev.stagecraft.internal.core.fencing;

import dev.stagecraft.internal.core.host.Membership;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Orders one task's transactions in one database before all of its successor's.
 *
 * <p>Each transaction takes the task's lock, and then makes sure that the task is still ours. Asking the cluster tells. So does
 * our token in the {@link FenceTable}, which is quicker: a successor replaces it in its first transaction.
 */
public final class DatabaseFence {
    /** For a lock. After that it is an outage, and is tried again. */
    static final int WAIT_SECONDS = 5;

    private final String task;
    private final Membership membership;
    private final String token = UUID.randomUUID().toString();
    private final @Nullable PostgresLocks locks;
    private final @Nullable FenceTable table;

    /** @param connection in a transaction that has done nothing yet, and is ended here */
    public DatabaseFence(String pipeline, String task, Membership membership, Connection connection)
            throws SQLException {
        this.task = pipeline + "/" + task;
        this.membership = membership;
        this.locks = PostgresLocks.serve(connection) ? new PostgresLocks(pipeline, this.task, membership) : null;
        if (locks != null) {
            // Another task of the replaced copy may hold rows that this one is about to write.
            locks.evictReplaced(connection);
        }
        this.table = FenceTable.open(connection, locks != null).orElse(null);
    }

    public void enter(Connection transaction) throws SQLException {
        if (locks != null) {
            locks.take(transaction);
        }
        if (table == null) {
            membership.confirm();
        } else if (!table.lockIfHeld(transaction, task, token)) {
            table.put(transaction, task, token);
            membership.confirm();
        }
    }
}
