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
import java.util.stream.Stream;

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

    /**
     * MySQL and MariaDB give these a state that says nothing: a value that is cut, mixed with or missing from a charset, or
     * otherwise wrong, a column without a default, a check, and a row without a partition.
     */
    private static final Set<Integer> MYSQL_DATA =
            Set.of(1265, 1267, 1270, 1271, 1292, 1299, 1300, 1364, 1366, 1369, 1411, 1526, 3819, 3854, 3988);

    /** A view, a trigger or its definer that cannot serve, a binary log of statements, and a computed column. */
    private static final Set<Integer> MYSQL_SETUP = Set.of(1288, 1356, 1442, 1449, 1471, 1665, 1906, 3105);

    public static SqlBlame of(SQLException thrown) {
        SQLException error = innermost(thrown);
        String state = requireNonNullElse(error.getSQLState(), "");
        int code = error.getErrorCode();
        // First, since MariaDB's driver calls any error with a state that it does not know a lost connection.
        SqlBlame ofMySql = ofMySql(state, code);
        if (ofMySql != UNKNOWN) {
            return ofMySql;
        }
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

    /** The errors whose state would mislead. Together with that state, each number is MySQL's or MariaDB's alone. */
    private static SqlBlame ofMySql(String state, int code) {
        // What a routine signals has the state that its author chose.
        if (code == 1644
                && Stream.of(SETUP_STATES, OUTAGE_STATES).flatMap(List::stream).noneMatch(state::startsWith)) {
            return DATA;
        }
        return switch (state) {
            case "HY000", "01000", "44000" ->
                MYSQL_DATA.contains(code) ? DATA : MYSQL_SETUP.contains(code) ? SETUP : UNKNOWN;
            // A row that is too large; and a user's limits on connections and statements.
            case "42000" -> code == 1118 ? DATA : code == 1203 || code == 1226 ? OUTAGE : UNKNOWN;
            // A subquery's second row; and wrong numbers of columns.
            case "21000" -> code == 1242 ? DATA : code == 1222 || code == 1241 ? SETUP : UNKNOWN;
            // An ambiguous name.
            case "23000" -> code == 1052 ? SETUP : UNKNOWN;
            default -> UNKNOWN;
        };
    }

    /** A batch's own exception only says that one of its statements failed. */
    public static SQLException innermost(SQLException thrown) {
        return thrown instanceof BatchUpdateException ? requireNonNullElse(thrown.getNextException(), thrown) : thrown;
    }

    private static boolean isIn(int code, int first, int last) {
        return code >= first && code <= last;
    }
}
