package dev.stagecraft.api.internal.checks;

import static java.util.Objects.requireNonNullElse;

import java.sql.BatchUpdateException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Set;

/** Whose fault a database's error is. */
public enum SqlBlame {
    /** The values of one statement. */
    DATA,
    /** The statement, the schema or our rights. */
    SETUP,
    /** The database is down or busy. */
    OUTAGE,
    /** Nothing says. It is never the record's, since most such errors are locks and objects that are being rebuilt. */
    UNKNOWN;

    /** Cardinality, data, constraint, trigger, view's check, an index entry's size, and what a routine raises. */
    private static final List<String> DATA_STATES = List.of("21", "22", "23", "27", "44", "54000", "45000", "P0");

    /** Authorisation, catalog, schema, and syntax or access rule. */
    private static final List<String> SETUP_STATES = List.of("28", "3D", "3F", "42");

    /** Connection, rollback, resources, an object's state, intervention, system, a standby, and H2's lock and race. */
    private static final List<String> OUTAGE_STATES =
            List.of("08", "40", "53", "55", "57", "58", "25006", "HYT00", "90131");

    /** Oracle gives these a state of syntax or of nothing: a null, a number or a length that a column refuses. */
    private static final Set<Integer> ORACLE_DATA = Set.of(1407, 1461, 1722, 6502, 12899);

    /** SQL Server's state is mostly S000 and a digit that means nothing. These are conversions, overflows and lengths. */
    private static final Set<Integer> SQL_SERVER_DATA =
            Set.of(220, 232, 241, 242, 244, 245, 248, 295, 512, 537, 2628, 8114, 8115, 8134, 8169);

    /** Syntax, a missing column, table or routine, a right, a database and a login. */
    private static final Set<Integer> SQL_SERVER_SETUP = Set.of(102, 156, 207, 208, 229, 230, 262, 2812, 4060, 18456);

    public static SqlBlame of(SQLException thrown) {
        SQLException error = innermost(thrown);
        String state = requireNonNullElse(error.getSQLState(), "");
        int code = error.getErrorCode();
        if (error instanceof SQLTransientException
                || error instanceof SQLRecoverableException
                || error instanceof SQLNonTransientConnectionException) {
            return OUTAGE;
        }
        if (String.valueOf(error.getMessage()).contains("ORA-")) {
            if (ORACLE_DATA.contains(code) || isIn(code, 1830, 1866) || isIn(code, 20_000, 20_999)) {
                return DATA;
            }
            // The driver's own errors, such as an unknown host, borrow the states of data; so does a stray character.
            if (state.startsWith("22") && (isIn(code, 17_000, 18_999) || code == 911)) {
                return code == 911 ? SETUP : UNKNOWN;
            }
        }
        if (state.startsWith("S000")) {
            return SQL_SERVER_DATA.contains(code) || code >= 50_000
                    ? DATA
                    : SQL_SERVER_SETUP.contains(code) ? SETUP : UNKNOWN;
        }
        if (DATA_STATES.stream().anyMatch(state::startsWith)
                || error instanceof SQLDataException
                || error instanceof SQLIntegrityConstraintViolationException) {
            return DATA;
        }
        if (SETUP_STATES.stream().anyMatch(state::startsWith)) {
            return SETUP;
        }
        return OUTAGE_STATES.stream().anyMatch(state::startsWith) ? OUTAGE : UNKNOWN;
    }

    /** A batch's own exception only says that one of its statements failed. */
    public static SQLException innermost(SQLException thrown) {
        return thrown instanceof BatchUpdateException ? requireNonNullElse(thrown.getNextException(), thrown) : thrown;
    }

    private static boolean isIn(int code, int first, int last) {
        return code >= first && code <= last;
    }
}
