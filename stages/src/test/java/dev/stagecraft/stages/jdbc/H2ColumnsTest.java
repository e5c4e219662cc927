package dev.stagecraft.stages.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class H2ColumnsTest extends StandardSqlContract {
    @Override
    DataSource newDatabase() throws SQLException {
        return newH2(";DATABASE_TO_LOWER=TRUE");
    }

    @Override
    String matrix() {
        return "INT ARRAY ARRAY";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CHAR(8)               | AB12 | `AB12  `  | ab12
            NCHAR(8)              | ``   | ` `       | a
            VARCHAR(8)            | a    | a         | `a `
            VARCHAR_IGNORECASE(8) | Éa   | éA        | ea
            ENUM('calm', 'sad')   | calm | calm      | cross
            UUID | 0a000000-0000-0000-0000-000000000001 | 0A000000-0000-0000-0000-000000000001 | nope
            """)
    void keysMatchAlikeAskedAndPreloaded(String column, String stored, String same, String other) throws SQLException {
        assertMatches(column, stored, same, other);
    }

    @Test
    void aCollationThatIgnoresAccentsCannotBePreloaded() throws SQLException {
        sql("SET COLLATION ENGLISH STRENGTH PRIMARY");

        assertOnlyAsked("VARCHAR(9)", "a", "Á", "takes \"a\" and \"á\" as equal");
    }

    @Test
    void textThatIsDeclaredANumberIsComparedAsOne() throws SQLException {
        sql("CREATE TABLE depots (code VARCHAR(9), n INT); INSERT INTO depots VALUES ('007', 1)");

        for (boolean preload : List.of(false, true)) {
            assertThat(lookup("k:int", "table: depots, match: {code: k}, spec: 'code:int', preload: " + preload)
                            .send("{k: 7}"))
                    .hasSize(1);
        }
    }
}
