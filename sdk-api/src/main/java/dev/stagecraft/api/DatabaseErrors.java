package dev.stagecraft.api;

import dev.stagecraft.api.internal.checks.SqlBlame;
import java.sql.SQLException;

/**
 * Tells a bad row from a database that is down, busy or set up wrongly. The host judges an {@link SQLException} that a stage
 * throws in the same way, so only a stage that catches one needs this, as a sink does to find the bad row of a batch.
 */
public final class DatabaseErrors {
    private DatabaseErrors() {}

    /** Whether the values of a statement caused the error, so that it would fail again and other values would not. */
    public static boolean blamesData(SQLException error) {
        return SqlBlame.of(error) == SqlBlame.DATA;
    }

    /** The first line of the database's message. The others hold the statement and the whole row, which may be secret. */
    public static String reason(SQLException error) {
        return String.valueOf(SqlBlame.innermost(error).getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^(ERROR:|\\(conn=\\d+\\)) ", "")
                .replaceFirst("; SQL statement:$", "");
    }

    /**
     * What to throw for an error that is to reach no error policy: a {@link ConfigurationException} where it would come again,
     * and otherwise a {@link TransientException}.
     *
     * @param doing completes "could not"
     */
    public static RuntimeException stopping(String doing, SQLException error) {
        String message = "could not " + doing + ": " + reason(error);
        return switch (SqlBlame.of(error)) {
            case DATA, SETUP -> new ConfigurationException(message);
            case OUTAGE, UNKNOWN -> new TransientException(message);
        };
    }
}
