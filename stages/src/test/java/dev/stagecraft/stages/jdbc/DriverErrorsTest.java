package dev.stagecraft.stages.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import com.microsoft.sqlserver.jdbc.SQLServerException;
import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.failures.Failure;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import oracle.jdbc.driver.DatabaseError;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each exception is made by its driver's own code, from the number that its server would send. */
class DriverErrorsTest {
    private PostgresServer server;

    @RegisterExtension
    final BeforeEachCallback findServer = context -> server = PostgresServer.of(context);

    @ParameterizedTest
    @CsvSource({
        "54, OUTAGE",
        "60, OUTAGE",
        "1555, OUTAGE",
        "4068, OUTAGE",
        "3113, OUTAGE",
        "1013, OUTAGE",
        "1653, OUTAGE",
        "17868, OUTAGE",
        "942, CONFIGURATION",
        "904, CONFIGURATION",
        "911, CONFIGURATION",
        "1031, CONFIGURATION",
        "1, BAD_DATA",
        "1400, BAD_DATA",
        "1438, BAD_DATA",
        "1722, BAD_DATA",
        "1843, BAD_DATA",
        "2291, BAD_DATA",
        "12899, BAD_DATA",
        "20001, BAD_DATA"
    })
    void oracle(int code, Failure.Kind kind) {
        assertBlames(DatabaseError.newSQLException(null, "ORA-%05d: text".formatted(code), code), kind);
    }

    @ParameterizedTest
    @CsvSource({
        "1222, 51, OUTAGE",
        "1205, 13, OUTAGE",
        "601, 1, OUTAGE",
        "9002, 2, OUTAGE",
        "40613, 1, OUTAGE",
        "3960, 2, OUTAGE",
        "207, 1, CONFIGURATION",
        "208, 1, CONFIGURATION",
        "229, 5, CONFIGURATION",
        "245, 1, BAD_DATA",
        "8114, 5, BAD_DATA",
        "2628, 1, BAD_DATA",
        "8152, 2, BAD_DATA",
        "2627, 1, BAD_DATA",
        "515, 2, BAD_DATA"
    })
    void sqlServer(int code, int state, Failure.Kind kind) throws ReflectiveOperationException {
        Method stateOf = SQLServerException.class.getDeclaredMethod(
                "generateStateCode", SQLServerConnection.class, int.class, Integer.class);
        Constructor<SQLServerException> constructor =
                SQLServerException.class.getDeclaredConstructor(String.class, String.class, int.class, Throwable.class);
        stateOf.setAccessible(true);
        constructor.setAccessible(true);

        assertBlames(constructor.newInstance("text", stateOf.invoke(null, null, code, state), code, null), kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CREATE MATERIALIZED VIEW v AS SELECT 1 WITH NO DATA; SELECT * FROM v | OUTAGE
            SET statement_timeout = 1; SELECT pg_sleep(1)                        | OUTAGE
            SELECT * FROM missing                                                | CONFIGURATION
            SELECT 'many'::int                                                   | BAD_DATA
            """)
    void postgres(String sql, Failure.Kind kind) throws SQLException {
        try (Connection connection = server.newDatabase().getConnection();
                Statement statement = connection.createStatement()) {
            assertBlames(catchThrowableOfType(SQLException.class, () -> statement.execute(sql)), kind);
        }
    }

    @Nested
    class MariaDb {
        private MariaDbServer mariaDb;

        @RegisterExtension
        final BeforeEachCallback findMariaDb = context -> mariaDb = MariaDbServer.of(context, WriteMariaDbTest.LAX);

        @ParameterizedTest
        @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                INSERT INTO t (n, e) VALUES (1, 'b')                       | BAD_DATA
                INSERT INTO t (n) VALUES ('many')                          | BAD_DATA
                INSERT INTO t (n) VALUES (-1)                              | BAD_DATA
                INSERT INTO t (e) VALUES ('a')                             | BAD_DATA
                SIGNAL SQLSTATE '45000'                                    | BAD_DATA
                SIGNAL SQLSTATE '99001'                                    | BAD_DATA
                SELECT (SELECT 1 UNION SELECT 2)                           | BAD_DATA
                SELECT * FROM missing                                      | CONFIGURATION
                SELECT n FROM t, t u                                       | CONFIGURATION
                SELECT 1 UNION SELECT 1, 2                                 | CONFIGURATION
                INSERT INTO t (n, g) VALUES (1, 1)                         | CONFIGURATION
                SET SESSION TRANSACTION READ ONLY; INSERT INTO t (n) VALUES (1) | OUTAGE
                KILL CONNECTION_ID(); SELECT 1                             | OUTAGE
                """)
        void withEitherDriver(String sql, Failure.Kind kind) throws SQLException {
            for (MariaDbServer.Driver driver : MariaDbServer.Driver.values()) {
                try (Connection connection = mariaDb.newDatabase(driver).getConnection();
                        Statement statement = connection.createStatement()) {
                    statement.execute("SET sql_mode = 'STRICT_ALL_TABLES'");
                    statement.execute("CREATE TABLE t (n INT NOT NULL CHECK (n > 0), e ENUM('a'), g INT AS (n + 1))");
                    assertBlames(catchThrowableOfType(SQLException.class, () -> statement.execute(sql)), kind);
                }
            }
        }
    }

    /** The host and a sink that catches it must agree. */
    private static void assertBlames(SQLException error, Failure.Kind kind) {
        assertThat(Failure.of(error).kind())
                .as("the state %s", error.getSQLState())
                .isEqualTo(kind);
        assertThat(DatabaseErrors.blamesData(error)).isEqualTo(kind == Failure.Kind.BAD_DATA);
        assertThat(DatabaseErrors.stopping("write", error) instanceof TransientException)
                .isEqualTo(kind == Failure.Kind.OUTAGE);
    }
}
