package dev.stagecraft.stages.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.mock;

import dev.stagecraft.testkit.Harness;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server is as lax as it can be set: no strict mode, no transactions by default, and a zone that is not UTC. */
class WriteMariaDbTest extends WriteServerContract {
    static final String[] LAX = {
        "--sql-mode=", "--default-time-zone=+05:30", "--default-storage-engine=MyISAM", "--max-allowed-packet=1M"
    };
    static final String INNODB = "sessionVariables=default_storage_engine=InnoDB";

    private MariaDbServer server;

    @RegisterExtension
    final BeforeEachCallback findServer = context -> server = MariaDbServer.of(context, LAX);

    MariaDbServer.Driver driver() {
        return MariaDbServer.Driver.MARIADB;
    }

    @Override
    DataSource newDatabase() throws SQLException {
        // The drivers would make the session strict, and Connector/J would take braces in a name for an escape.
        return server.newDatabase(
                driver(), INNODB, "jdbcCompliantTruncation=false", "processEscapeCodesForPrepStmts=false");
    }

    @Override
    void crashServer() {
        server.stop();
    }

    @Override
    void startServer() throws IOException {
        server.start();
    }

    @Override
    String quoted(String name) {
        return '`' + name + '`';
    }

    @Override
    String instant(String inUtc) {
        return "'" + inUtc + "'";
    }

    @Override
    String identity() {
        return "INT AUTO_INCREMENT";
    }

    @Override
    boolean hasUuid() {
        return !MariaDbServer.isMySql();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int           | TINYINT UNSIGNED         | 255                  | -1
            int           | TINYINT(1)               | 5                    | 128
            long          | INT UNSIGNED             | 4294967295           | 4294967296
            decimal(21,0) | BIGINT UNSIGNED          | 18446744073709551615 | 18446744073709551616
            int           | BIT(1)                   | 1                    | 2
            int           | BIT(3)                   | 7                    | 8
            long          | BIT(64)                  | 1                    | -1
            int           | YEAR                     | 2024                 | 24
            double        | DOUBLE                   | 1.5                  | NaN
            double        | FLOAT(5,2)               | 1.1                  | 1.255
            string        | TINYTEXT CHARSET latin1  | é                    | 李
            string        | VARCHAR(2)               | 'a '                 | 'a  '
            string        | ENUM('a', 'b')           | a                    | c
            string        | ENUM('a', '5')           | '5'                  | '1'
            string        | SET('a', 'b')            | 'a,b'                | 'a,c'
            string        | JSON                     | '{}'                 | '{'
            bytes         | BINARY(2)                | AQI=                 | AQ==
            string        | TIME                     | '-838:59:59'         | '839:00:00'
            string        | DATE                     | '2024-02-29'         | '0000-00-00'
            string        | DATETIME(1)              | '2024-02-29 10:00:00.1' | '2024-02-29 10:00:00.15'
            timestamp     | TIMESTAMP NULL           | '1970-01-01T00:00:01Z'  | '1970-01-01T00:00:00Z'
            timestamp     | TIMESTAMP NOT NULL       | '2024-01-01T00:00:00Z'  | null
            """)
    void aValueThatALaxServerWouldChangeIsBad(String type, String column, String good, String bad) throws SQLException {
        assertOnlyTheFirstIsWritten(type, column, good, bad);
    }

    @Test
    void anUpsertNeverChangesTheRowOfAnotherUniqueKey() throws SQLException {
        sql(
                "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(9) UNIQUE, n INT); INSERT INTO items VALUES (1, 'a', 0), (2, 'b', 0)");
        Harness stage = start(ITEM + ", n:int", BY_ID);
        send(stage, "{id: 3, name: a, n: 1}", "{id: 2, name: a, n: 1}", "{id: 4, name: d, n: 1}");
        Harness byName = start(ITEM + ", n:int", "table: items, primaryKey: name");
        send(byName, "{id: 1, name: z, n: 2}", "{id: 5, name: d, n: 2}");

        assertThat(rows(ITEMS)).containsExactly("1|a|0", "2|b|0", "5|d|2");
        assertThat(stage.skipped()).hasSize(2);
        assertThat(byName.skipped()).singleElement().asString().contains("same value in a unique index");
    }

    @Test
    void aCreatedTableKeepsApartTheKeysThatTheInputDoes() throws SQLException {
        send(start("id:string", BY_ID), "{id: a}", "{id: A}", "{id: 'a '}", "{id: á}", "{id: 😀}", "{id: 😁}");

        assertThat(rows(ITEMS)).hasSize(6);
    }

    @Test
    void changesToKeysThatACollationFindsEqualKeepTheirOrder() throws SQLException {
        assertLastChangeWins("VARCHAR(9) COLLATE utf8mb4_unicode_ci", "straße", "STRASSE ");
        assertLastChangeWins("VARCHAR(9) COLLATE utf8mb4_danish_ci", "aa", "Å");
    }

    @Test
    void aRowThatIsTooLargeToSendIsBadAndNoOutage() throws SQLException {
        Harness stage = start(ITEM, BY_ID);
        stage.send(Map.of("id", 1, "name", "a".repeat(1_000_000)));
        stage.send(Map.of("id", 2, "name", "b".repeat(1_000_000)));
        stage.send(Map.of("id", 3, "name", "'".repeat(600_000)));
        stage.flush();

        assertThat(rows("SELECT id FROM items ORDER BY id")).containsExactly("1", "2");
        assertThat(stage.skipped()).singleElement().asString().contains("max_allowed_packet");
        assertThat(failures).isEmpty();
    }

    @Test
    void aKeyOfZeroIsNotReplacedByAGeneratedOne() throws SQLException {
        sql("CREATE TABLE items (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(9))");
        Harness stage = start(ITEM, BY_ID);
        send(stage, "{id: 0, name: a}");
        send(stage, "{id: 0, name: b}");

        assertThat(rows(ITEMS)).containsExactly("0|b");
    }

    @Test
    void aPooledSessionGetsItsModeAndZoneBackAlsoAfterABadRow() throws SQLException {
        sql("CREATE TABLE items (id TINYINT PRIMARY KEY, t TIMESTAMP NULL)");
        try (Connection session = database.getConnection()) {
            Connection pooled = mock(
                    Connection.class,
                    call -> call.getMethod().getName().equals("close")
                            ? null
                            : delegatesTo(session).answer(call));
            database = mock(DataSource.class, call -> pooled);
            WriteToDatabase.TARGET.set(new WriteToDatabase.Target(database, failures::add));
            List<String> before = rows("SELECT @@sql_mode, @@time_zone");
            Harness stage = start("id:int, t:timestamp", BY_ID);
            send(stage, "{id: 1}", "{id: 300}");

            assertThat(stage.skipped()).hasSize(1);
            assertThat(rows("SELECT @@sql_mode, @@time_zone")).isEqualTo(before);
        }
    }

    @Test
    void whatWouldBreakAGuaranteeIsFoundBeforeTheRun() throws SQLException {
        sql("CREATE TABLE items (id INT PRIMARY KEY, name TEXT) ENGINE=MyISAM");

        assertThatThrownBy(() -> start(ITEM, BY_ID)).hasMessageContaining("MyISAM, which has no transactions");
        assertThatThrownBy(() -> start("id:decimal(70,0)", "table: fresh, primaryKey: id"))
                .hasMessageContaining("no column for decimal(70,0)");
        WriteToDatabase.TARGET.set(
                new WriteToDatabase.Target(server.newDatabase(driver(), "useAffectedRows=true"), failures::add));
        assertThatThrownBy(() -> start(ITEM, BY_ID)).hasMessageContaining("useAffectedRows");
    }
}
