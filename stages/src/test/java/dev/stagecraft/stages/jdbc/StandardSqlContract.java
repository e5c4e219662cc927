package dev.stagecraft.stages.jdbc;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testkit.Harness;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrays and identities, which PostgreSQL and H2 have as the standard does. */
abstract class StandardSqlContract extends DatabaseTest {
    private static final String BY_ID = "table: items, primaryKey: id";

    /** A column of arrays of arrays of integers. */
    abstract String matrix();

    @Test
    void arraysAreWrittenToNativeColumns() throws SQLException {
        sql("CREATE TABLE items (id INT PRIMARY KEY, sizes INT ARRAY, tags VARCHAR ARRAY)");
        send(
                start("id:int, sizes:array<int>, tags:array<string>", BY_ID),
                "{id: 1, sizes: [1, 2], tags: [one, 'a,b', 'say \"hi\"', null]}",
                "{id: 2, sizes: []}");

        assertThat(
                        rows(
                                "SELECT sizes[2], tags[2], tags[3], cardinality(sizes), cardinality(tags) FROM items ORDER BY id LIMIT 1"))
                .containsExactly("2|a,b|say \"hi\"|2|4");
        assertThat(
                        rows(
                                "SELECT id FROM items WHERE id = 1 AND tags[4] IS NULL OR cardinality(sizes) = 0 AND tags IS NULL ORDER BY id"))
                .containsExactly("1", "2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SMALLINT                    | int             | 1, -2
            BIGINT                      | long            | 9007199254740993
            REAL                        | float           | 0.1
            DOUBLE PRECISION            | double          | 0.1, 1.0e300
            BOOLEAN                     | boolean         | true, false
            NUMERIC(30,2)               | decimal(30,2)   | 12345678901234567890.10
            VARCHAR(9)                  | string          | '', 'NULL', ' a ', '{b}', 'c\\', '"', 李
            UUID                        | string          | 0a000000-0000-0000-0000-000000000001
            BYTEA                       | bytes           | AFwi, ''
            DATE                        | date            | '1500-01-01'
            TIME(3)                     | time            | '23:59:59.5'
            TIMESTAMP                   | local_timestamp | '2026-03-29T02:30:00.123456'
            TIMESTAMP(3) WITH TIME ZONE | timestamp       | '2026-10-25T00:30:00.123Z'
            """)
    void anArrayIsReadAsItWasWritten(String column, String type, String elements) throws SQLException {
        sql("CREATE TABLE items (id INT PRIMARY KEY, v " + column + " ARRAY)");
        String[] rows = {"{id: 1, v: [" + elements + ", null]}", "{id: 2, v: []}", "{id: 3, v: null}"};
        send(start("id:int, v:array<" + type + ">", BY_ID), rows);
        Harness lookup = lookup("id:int", "table: items, match: {id: id}");

        for (int id = 1; id <= rows.length; id++) {
            assertThatEvents(lookup.send("{id: " + id + "}")).containsExactly(rows[id - 1]);
        }
    }

    @Test
    void arraysOfArraysAndOfJsonAreReadAsTheyWereWritten() throws SQLException {
        sql("CREATE TABLE items (id INT PRIMARY KEY, m " + matrix() + ", j JSON ARRAY)");
        String types = "m:array<array<int>>, j:array<json>";
        String row = "{id: 1, m: [[1, null], [3, 4]], j: [{a: [1]}, [2], text, null]}";
        send(start("id:int, " + types, BY_ID), row);

        assertThat(rows("SELECT m[2][1] FROM items")).containsExactly("3");
        assertThatEvents(lookup("id:int", "table: items, match: {id: id}, spec: '" + types + "'")
                        .send("{id: 1}"))
                .containsExactly(row);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            array<double> | INT          | [1, 2.5]
            array<double> | NUMERIC(9,2) | [1, 1.255]
            array<time>   | TIME(0)      | ['10:00', '10:00:00.5']
            array<string> | UUID         | [null, nope]
            json          | INT          | [1, two]
            """)
    void anElementThatTheColumnWouldChangeIsBad(String type, String column, String value) throws SQLException {
        sql("CREATE TABLE items (id INT PRIMARY KEY, v " + column + " ARRAY)");
        Harness stage = start("id:int, v:" + type, BY_ID);
        send(stage, "{id: 1, v: " + value + "}");

        assertThat(stage.skipped()).singleElement().asString().contains("v[1]: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"int", "array<boolean>"})
    void anAttributeThatNoArrayCouldHoldIsFoundBeforeTheRun(String type) throws SQLException {
        sql("CREATE TABLE items (id INT PRIMARY KEY, v INT ARRAY)");

        assertThatThrownBy(() -> start("id:int, v:" + type, BY_ID)).hasMessageContaining("cannot hold v:" + type);
    }

    @Test
    void aKeyThatIsGeneratedAlwaysTakesTheInputsValues() throws SQLException {
        sql("CREATE TABLE items (id INT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name VARCHAR(9))");
        Harness stage = start("id:int, name:string", BY_ID);
        send(stage, "{id: 7, name: a}", "{id: 8, name: b}");
        send(stage, "{id: 7, name: c}", "{id: 8, _delete: true}", "{name: keyless}");
        send(start("id:int", BY_ID), "{id: 7}", "{id: 9}");

        assertThat(rows("SELECT * FROM items ORDER BY id")).containsExactly("7|c", "9|null");
        assertThat(stage.skipped()).singleElement().asString().contains("a row written again would be a new row");
    }

    @Test
    void anotherColumnThatIsGeneratedAlwaysIsSetOnlyInANewRow() throws SQLException {
        sql("CREATE TABLE items (id INT GENERATED ALWAYS AS IDENTITY, code VARCHAR(9) PRIMARY KEY, n INT)");
        Harness stage = start("id:int, code:string, n:int", "table: items, primaryKey: code");
        send(stage, "{id: 7, code: a, n: 1}", "{code: b, n: 1}", "{id: 8, code: c, n: 1}", "{id: 9, code: d, n: 1}");
        send(stage, "{id: 7, code: a, n: 2}", "{code: b, n: 2}", "{id: 80, code: c, n: 2}");
        send(stage, "{code: d, _delete: true}", "{id: 90, code: d, n: 2}");

        assertThat(rows("SELECT * FROM items ORDER BY code")).containsExactly("7|a|2", "1|b|2", "8|c|1", "90|d|2");
        assertThat(stage.skipped()).singleElement().asString().contains("GENERATED ALWAYS and cannot be changed");
    }
}
