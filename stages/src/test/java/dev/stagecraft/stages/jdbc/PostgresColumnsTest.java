package dev.stagecraft.stages.jdbc;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testkit.Harness;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresColumnsTest extends StandardSqlContract {
    PostgresServer server;

    @RegisterExtension
    final BeforeEachCallback findServer = context -> server = PostgresServer.of(context);

    @Override
    DataSource newDatabase() throws SQLException {
        return server.newDatabase();
    }

    @Override
    String matrix() {
        return "INT[][]";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CHAR(8) | AB12 | AB12       | ZZ
            CHAR(8) | AB12 | `AB12    ` | `AB12\t`
            TEXT    | a    | a          | `a `
            TEXT    | a    | a          | `a\0b`
            citext  | Ann  | aNN        | `Ann `
            mood    | calm | calm       | cross
            UUID    | 0a000000-0000-0000-0000-000000000001 | {0A000000000000000000000000000001} | nope
            """)
    void keysMatchAlikeAskedAndPreloaded(String column, String stored, String same, String other) throws SQLException {
        sql("CREATE TYPE mood AS ENUM ('calm')");
        withCitext(() -> assertMatches(column, stored, same, other));
    }

    @Test
    void changesToKeysThatOnlyTheDatabaseFindsEqualKeepTheirOrder() throws SQLException {
        withCitext(() -> assertLastChangeWins("citext", "ann", "ANN"));
        assertLastChangeWins("INET", "::1", "0::1");
    }

    @Test
    void keysThatMemoryCannotCompareAreNotPreloaded() throws SQLException {
        sql("CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");

        assertOnlyAsked("TEXT COLLATE loose", "a", "Á", "takes \"a\" and \"á\" as equal");
        assertOnlyAsked("INTERVAL", "1 day", "24 hours", "it is interval");
    }

    @Test
    void aTimeThatIsFinerThanItsColumnMatchesNothing() throws SQLException {
        assertMatches("TIME", "10:00:00", "time", "10:00", "10:00:00.0000001");
    }

    @Test
    void aRowThatTheQueryFailsOnIsNoMiss() throws SQLException {
        sql("CREATE TABLE items (code TEXT, n INT); INSERT INTO items VALUES ('a', 0)");
        Harness lookup = lookup("k:string", "query: 'SELECT code, 1 / n AS r FROM items', match: {code: k}");

        assertThatThrownBy(() -> lookup.send("{k: a}")).hasMessageContaining("division by zero");
    }

    @Test
    void moreDimensionsMustBeDeclaredAndMustBeARectangle() throws SQLException {
        sql("CREATE TABLE items (id INT PRIMARY KEY, v TEXT[])");
        Harness stage = start("id:int, v:array<array<string>>", "table: items, primaryKey: id");
        send(stage, "{id: 1, v: [[a]]}", "{id: 2, v: [[a], [b, c]]}", "{id: 3, v: [[]]}", "{id: 4, v: [[a], null]}");

        assertThat(stage.skipped())
                .hasSize(3)
                .allSatisfy(bad -> assertThat(bad.error()).contains("of one length"));
        assertThatThrownBy(
                        () -> lookup("id:int", "table: items, match: {id: id}").send("{id: 1}"))
                .hasMessageContaining("such as array<array<string>>");
    }

    /** The driver moves to the binary protocol once a pooled connection has run a statement a few times. */
    @ParameterizedTest
    @ValueSource(ints = {0, -1})
    void arraysAreTheSameInEitherProtocol(int prepareThreshold) throws SQLException {
        sql("""
                CREATE TYPE mood AS ENUM ('calm');
                CREATE TABLE items AS SELECT 1 AS id, '{calm}'::mood[] AS e, '[0:1]={5,6}'::int[] AS b, '{1.5}'::numeric[] AS n,
                  '{{a,NULL},{"NULL","b\\\\"}}'::text[] AS m, '{1,2}'::int[] AS t, '{2026-01-01 00:00+02}'::timestamptz[] AS z,
                  '{{1,NULL},{3,4}}'::int8[] AS l, '{"\\\\x00ff"}'::bytea[] AS y""");
        ((PGSimpleDataSource) database).setPrepareThreshold(prepareThreshold);
        String types = "n:array<decimal(3,1)>, m:array<array<string>>, t:string, l:json";

        assertThatEvents(lookup("id:int", "table: items, match: {id: id}, spec: '" + types + "'")
                        .send("{id: 1}"))
                .containsExactly("{id: 1, e: [calm], b: [5, 6], n: [1.5], m: [[a, null], ['NULL', 'b\\']], t: '{1,2}',"
                        + " z: ['2025-12-31T22:00:00Z'], l: [[1, null], [3, 4]], y: [AP8=]}");
    }

    private interface Check {
        void run() throws SQLException;
    }

    /** An extension is in one schema of a database at a time. */
    private void withCitext(Check check) throws SQLException {
        sql("CREATE EXTENSION citext");
        try {
            check.run();
        } finally {
            sql("DROP EXTENSION citext CASCADE");
        }
    }
}
