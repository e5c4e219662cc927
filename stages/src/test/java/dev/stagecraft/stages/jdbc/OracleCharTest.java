package dev.stagecraft.stages.jdbc;

import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.mock;

import java.sql.SQLException;
import java.sql.Types;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Stands in for Oracle, whose CHAR holds padded values and is compared with a parameter without padding. That is how H2
 * compares a VARCHAR, so one is shown as a CHAR.
 */
class OracleCharTest extends DatabaseTest {
    @Override
    DataSource newDatabase() throws SQLException {
        return asOracle(DataSource.class, newH2(";MODE=Oracle"));
    }

    private static <T> T asOracle(Class<T> type, Object real) {
        return mock(type, call -> {
            Object answer = delegatesTo(real).answer(call);
            Class<?> returned = call.getMethod().getReturnType();
            return switch (call.getMethod().getName()) {
                case "getDatabaseProductName" -> "Oracle";
                case "getColumnType" -> answer.equals(Types.VARCHAR) ? Types.CHAR : answer;
                case "getConnection", "prepareStatement", "executeQuery", "getMetaData" -> asOracle(returned, answer);
                default -> answer;
            };
        });
    }

    /** With byte semantics, É takes two of the eight. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `AB12    ` | AB12           | AB1
            `AB12    ` | `AB12  `       | ab12
            `AB12    ` | `AB12        ` | AB123
            `É      `  | É              | E
            `A\t      ` | `A\t`         | A
            `        ` | ` `            | A
            """)
    void aPaddedKeyMatchesAlikeAskedAndPreloaded(String stored, String same, String other) throws SQLException {
        assertMatches("VARCHAR(8)", stored, same, other);
    }
}
