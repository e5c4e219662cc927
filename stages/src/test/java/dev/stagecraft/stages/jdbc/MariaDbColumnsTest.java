package dev.stagecraft.stages.jdbc;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testkit.Harness;
import java.sql.SQLException;
import java.util.List;
import java.util.TimeZone;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbColumnsTest extends DatabaseTest {
    private static final String BY_ID = "table: items, match: {id: id}";

    private MariaDbServer server;

    @RegisterExtension
    final BeforeEachCallback findServer = context -> server = MariaDbServer.of(context, WriteMariaDbTest.LAX);

    MariaDbServer.Driver driver() {
        return MariaDbServer.Driver.MARIADB;
    }

    @Override
    DataSource newDatabase() throws SQLException {
        return server.newDatabase(driver(), WriteMariaDbTest.INNODB);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TINYINT(1)        | 1                       | boolean         | true
            BIT(1)            | 0                       | boolean         | false
            BIT(12)           | 258                     | long            | 258
            BIT(64)           | 18446744073709551615    | decimal(20,0)   | 18446744073709551615
            TINYINT UNSIGNED  | 255                     | int             | 255
            SMALLINT UNSIGNED | 65535                   | int             | 65535
            MEDIUMINT UNSIGNED | 16777215               | long            | 16777215
            INT UNSIGNED      | 4294967295              | long            | 4294967295
            BIGINT UNSIGNED   | 18446744073709551615    | decimal(20,0)   | 18446744073709551615
            FLOAT             | 1.2345678               | float           | 1.2345678
            DECIMAL(5,2)      | 1.5                     | decimal(5,2)    | 1.50
            YEAR              | 2024                    | int             | 2024
            YEAR              | 0                       | int             | 0
            DATE              | '1500-01-01'            | date            | '1500-01-01'
            TIME(2)           | '23:59:59.25'           | time            | '23:59:59.25'
            DATETIME(6)       | '2026-03-29 02:30:00.5' | local_timestamp | '2026-03-29T02:30:00.5'
            TIMESTAMP(3) NULL | '2026-01-01 05:30:00.5' | timestamp       | '2026-01-01T00:00:00.5Z'
            """)
    void aValueIsReadMatchedAndWrittenExactly(String column, String stored, String type, String value)
            throws SQLException {
        sql("CREATE TABLE items (id INT PRIMARY KEY, v %s); SET time_zone = '+05:30'; INSERT INTO items VALUES (1, %s)"
                .formatted(column, stored));
        send(start("id:int, v:" + type, "table: items, primaryKey: id"), "{id: 2, v: " + value + "}");

        assertThat(rows("SELECT COUNT(v), COUNT(DISTINCT v) FROM items")).containsExactly("2|1");
        assertThatEvents(lookup("id:int", BY_ID).send("{id: 1}")).containsExactly("{id: 1, v: " + value + "}");
        for (boolean preload : List.of(false, true)) {
            assertThat(lookup("k:" + type, "table: items, match: {v: k}, preload: " + preload)
                            .send("{k: " + value + "}"))
                    .hasSize(2);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TINYINT(1) | 5                     | int    | 5
            TINYINT(1) | -1                    | int    | -1
            TIME       | '25:00:00'            | string | '25:00:00'
            TIME       | '-01:00:00'           | string | '-01:00:00'
            DATE       | '2020-00-00'          | string | '2020-00-00'
            DATETIME   | '2020-01-00 10:00:00' | string | '2020-01-00 10:00:00'
            """)
    void aValueOutsideItsTypeIsBadUntilAWiderOneIsDeclared(String column, String stored, String type, String value)
            throws SQLException {
        sql("CREATE TABLE items (id INT, v %s); SET sql_mode = ''; INSERT INTO items VALUES (1, %s)"
                .formatted(column, stored));

        assertThatThrownBy(() -> lookup("id:int", BY_ID).send("{id: 1}")).hasMessageContaining("spec: \"v:" + type);
        assertThatEvents(lookup("id:int", BY_ID + ", spec: 'v:" + type + "'").send("{id: 1}"))
                .containsExactly("{id: 1, v: " + value + "}");
    }

    @Test
    void aZeroDateIsNull() throws SQLException {
        sql(
                "CREATE TABLE items (id INT, d DATE, l DATETIME(3), t TIMESTAMP NULL); SET sql_mode = ''; INSERT INTO items VALUES (1, 0, 0, 0)");

        assertThatEvents(lookup("id:int", BY_ID).send("{id: 1}")).containsExactly("{id: 1, d: null, l: null, t: null}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CHAR(8)                               | AB12   | `ab12    ` | AB1
            VARCHAR(8) COLLATE utf8mb4_bin        | a      | `a  `      | A
            VARCHAR(8) COLLATE utf8mb4_general_ci | Zürich | `ZURICH `  | Zuerich
            VARCHAR(8) COLLATE utf8mb4_unicode_ci | straße | STRASSE    | strase
            VARCHAR(8) CHARSET latin1             | é      | E          | 李
            TEXT                                  | 李a    | 李Á        | 季a
            ENUM('calm', 'sad')                   | calm   | CALM       | cross
            """)
    void keysMatchAlikeAskedAndPreloaded(String column, String stored, String same, String other) throws SQLException {
        assertMatches(column, stored, same, other);
    }

    @Test
    void theNewestDefaultCollationCanBePreloaded() throws SQLException {
        String column =
                "VARCHAR(9) COLLATE " + (MariaDbServer.isMySql() ? "utf8mb4_0900_ai_ci" : "utf8mb4_uca1400_ai_ci");

        assertMatches(column, "Øre😀", "ore😀", "ore😁");
    }

    @Test
    void paddingCountsInAVarcharWithoutPadSpaceAndNeverInAChar() throws SQLException {
        String noPad = MariaDbServer.isMySql() ? " COLLATE utf8mb4_0900_bin" : " COLLATE utf8mb4_nopad_bin";

        assertMatches("VARCHAR(8)" + noPad, "a", "a", "a ");
        assertMatches("CHAR(8)" + noPad, "a", "a ", "A");
    }

    @Test
    void aCollationWithLettersOfTwoCharactersCannotBePreloaded() throws SQLException {
        assertOnlyAsked("VARCHAR(8) COLLATE utf8mb4_danish_ci", "å", "AA", "takes \"aa\" and \"å\" as equal");
    }

    @Test
    void aKeyIsNotBentToFitItsColumn() throws SQLException {
        assertMatches("YEAR", "2024", "int", "2024", "24");
        sql("DROP TABLE depots; CREATE TABLE depots (code INT, n INT); INSERT INTO depots VALUES (0, 1)");

        assertThat(lookup("k:string", "table: depots, match: {code: k}, spec: 'code:string'")
                        .send("{k: abc}"))
                .isEmpty();
    }

    /** The session's clocks go back at 01:00 UTC, so that both instants are 02:30 there. */
    @ParameterizedTest
    @ValueSource(strings = {"useServerPrepStmts=false", "useServerPrepStmts=true"})
    void noZoneOfTheSessionOrTheJvmMovesATime(String protocol) throws SQLException {
        sql("""
                INSERT IGNORE INTO mysql.time_zone VALUES (9000, 'N');
                INSERT IGNORE INTO mysql.time_zone_name VALUES ('Test/Autumn', 9000);
                INSERT IGNORE INTO mysql.time_zone_transition_type VALUES (9000, 0, 3600, 0, 'W'), (9000, 1, 7200, 1, 'S');
                INSERT IGNORE INTO mysql.time_zone_transition VALUES (9000, 1774746000, 1), (9000, 1792890000, 0)""");
        TimeZone own = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        try {
            database = server.newDatabase(
                    driver(),
                    WriteMariaDbTest.INNODB + ",time_zone='Test/Autumn'",
                    protocol,
                    "forceConnectionTimeZoneToSession=false");
            WriteToDatabase.TARGET.set(new WriteToDatabase.Target(database, failures::add));
            sql("CREATE TABLE items (id TIMESTAMP NOT NULL DEFAULT '2000-01-01' PRIMARY KEY, l DATETIME)");
            String first = "{id: '2026-10-25T00:30:00Z', l: '2026-03-08T02:30:00'}";
            String second = "{id: '2026-10-25T01:30:00Z', l: '2026-03-29T02:30:00'}";
            send(start("id:timestamp, l:local_timestamp", "table: items, primaryKey: id"), first, second);

            assertThat(rows("SELECT UNIX_TIMESTAMP(id), CONCAT(id), CONCAT(l) FROM items ORDER BY 1"))
                    .containsExactly(
                            "1792888200|2026-10-25 02:30:00|2026-03-08 02:30:00",
                            "1792891800|2026-10-25 02:30:00|2026-03-29 02:30:00");
            for (boolean preload : List.of(false, true)) {
                Harness lookup = lookup("id:timestamp", BY_ID + ", preload: " + preload);
                assertThatEvents(lookup.send("{id: '2026-10-25T00:30:00Z'}")).containsExactly(first);
                assertThatEvents(lookup.send("{id: '2026-10-25T01:30:00Z'}")).containsExactly(second);
            }
        } finally {
            TimeZone.setDefault(own);
        }
    }
}
