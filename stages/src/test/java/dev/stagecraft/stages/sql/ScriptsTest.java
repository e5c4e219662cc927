package dev.stagecraft.stages.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.SentMessage;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(TestKitExtension.class)
class ScriptsTest {
    private static final String KSQL = """
            CREATE STREAM scans (parcel STRING KEY, depot STRING, grams INT, tags ARRAY<STRING>)
              WITH (KAFKA_TOPIC = 'scans', VALUE_FORMAT = 'JSON');
            CREATE TABLE depots (code STRING PRIMARY KEY, town STRING) WITH (KAFKA_TOPIC = 'depots', VALUE_FORMAT = 'JSON');
            """;
    private static final String LENSES = """
            CREATE TABLE parcel-scans (_key string, depot string, grams int, tags string[]) FORMAT (string, json);
            CREATE TABLE depots (_key string, address.town string) FORMAT (string, json);
            SET defaults.topic.autocreate = true;
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            STREAM out AS SELECT * FROM scans WHERE grams > 300                      | p1={"DEPOT":"LS","GRAMS":400,"TAGS":["a","b"]}; p3={"DEPOT":"LS","GRAMS":900,"TAGS":null}
            STREAM out AS SELECT parcel, depot + '!', UCASE(tags[OFFSET(0)]) AS `tag` FROM scans WHERE grams < 900 | p1={"KSQL_COL_0":"LS!","tag":"A"}; p2={"KSQL_COL_0":"HU!","tag":"C"}
            STREAM out AS SELECT depot, parcel FROM scans PARTITION BY depot         | LS={"PARCEL":"p1"}; HU={"PARCEL":"p2"}; LS={"PARCEL":"p3"}
            STREAM out AS SELECT parcel, EXPLODE(tags) AS tag FROM scans             | p1={"TAG":"a"}; p1={"TAG":"b"}; p2={"TAG":"c"}
            TABLE out AS SELECT depot, SUM(grams) AS total FROM scans GROUP BY depot | LS={"TOTAL":400}; HU={"TOTAL":250}; LS={"TOTAL":1300}
            STREAM out AS SELECT s.depot, s.parcel, town FROM scans s JOIN depots d ON s.depot = d.code | LS={"PARCEL":"p1","TOWN":"Leeds"}; LS={"PARCEL":"p3","TOWN":"Leeds"}
            STREAM out WITH (VALUE_FORMAT = 'KAFKA') AS SELECT parcel, depot FROM scans | p1=LS; p2=HU; p3=LS
            STREAM out AS SELECT parcel, tags[OFFSET(0)] = 'a' AS a FROM scans WHERE NOT (tags[OFFSET(0)] = 'c') | p1={"A":true}; p3={"A":false}
            STREAM out AS SELECT parcel, grams FROM scans WHERE tags[OFFSET(0)] NOT IN ('a', 'c') | p3={"GRAMS":900}
            TABLE out AS SELECT tags[OFFSET(0)] AS tag, SUM(NULLIF(grams, 250)) AS n FROM scans GROUP BY tags[OFFSET(0)] | a={"N":400}; c={"N":0}
            STREAM out AS SELECT parcel, ROWTIME AS at FROM scans WHERE grams = 250  | p2={"AT":2000}
            TABLE out AS SELECT depot, COUNT(*) AS n FROM scans WINDOW TUMBLING (SIZE 1 MINUTE) WHERE depot = 'LS' GROUP BY depot | {"DEPOT":"LS","WINDOWSTART":0}={"N":1}; {"DEPOT":"LS","WINDOWSTART":60000}={"N":1}
            """)
    void ksqlDbsQueriesGiveItsKeysAndNames(String statement, String expected, TestKit kit) throws IOException {
        Harness run = script(kit, KSQL + "CREATE " + statement + " EMIT CHANGES;");
        if (statement.contains("depots")) {
            run.sendTo("DEPOTS-source", TestMessage.of("{\"town\":\"Leeds\"}").key("LS"));
        }
        sendScans(run, "SCANS-source");

        assertThat(textOf(run.messages("OUT"))).containsExactly(expected.split("; ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT STREAM COUNT(*) AS n FROM parcel-scans GROUP BY depot            | LS={"n":1}; HU={"n":1}; LS={"n":2}
            SELECT STREAM depot AS _key, _key AS id.parcel, grams AS id.grams FROM parcel-scans WHERE grams = 250 | HU={"id":{"parcel":"p2","grams":250}}
            SELECT STREAM tag FROM parcel-scans LATERAL tags AS tag                 | p1={"tag":"a"}; p1={"tag":"b"}; p2={"tag":"c"}
            SELECT STREAM s.grams, d.address.town FROM parcel-scans AS s JOIN towns AS d ON (s.depot = d._key) | LS={"grams":400,"town":"Leeds"}; LS={"grams":900,"town":"Leeds"}
            STORE VALUE AS STRING SELECT STREAM depot FROM parcel-scans             | p1=LS; p2=HU; p3=LS
            SELECT STREAM COUNT(*) AS n FROM parcel-scans WHERE depot = 'LS' WINDOW BY TUMBLE 1m GROUP BY depot | {"depot":"LS","WINDOWSTART":0}={"n":1}; {"depot":"LS","WINDOWSTART":60000}={"n":1}
            """)
    void lensesQueriesGiveItsKeysAndNames(String query, String expected, TestKit kit) throws IOException {
        Harness run =
                script(kit, LENSES + "WITH towns AS (SELECT TABLE * FROM depots);\nINSERT INTO the-result " + query);
        if (query.contains("towns")) {
            run.sendTo(
                    "depots",
                    TestMessage.of("{\"address\":{\"town\":\"Leeds\"}}").key("LS"));
        }
        sendScans(run, "parcel-scans");

        assertThat(textOf(run.messages("the-result"))).containsExactly(expected.split("; ", -1));
    }

    @Test
    void insertsAddToAStreamAndABadValueIsADeadLetter(TestKit kit) throws IOException {
        Harness run = script(kit.variable("HEAVY", "900"), KSQL + """
                SET onError.deadLetter = 'dead';
                CREATE STREAM odd AS SELECT parcel, 1 AS n FROM scans WHERE grams >= ${HEAVY};
                INSERT INTO odd SELECT parcel, 500 / (grams - 250) AS n FROM scans WHERE grams < ${HEAVY};
                """);
        sendScans(run, "SCANS-source");

        assertThat(textOf(run.messages("ODD"))).containsExactly("p1={\"N\":3}", "p3={\"N\":1}");
        assertThat(run.deadLetters()).hasSize(1);
    }

    @Test
    void anInnerJoinWaitsADayForEventsOutOfOrder(TestKit kit) throws IOException {
        Harness run = script(kit, KSQL + """
                CREATE STREAM pairs AS SELECT a.depot, b.grams FROM scans a JOIN scans b WITHIN 1 MINUTE ON a.depot = b.depot
                  WHERE a.grams < b.grams;""");
        run.sendTo("SCANS-source", scan("p1", 1, "{\"depot\":\"LS\",\"grams\":1}"));
        run.sendTo("SCANS-source", scan("p2", 7200, "{\"depot\":\"LS\",\"grams\":2}"));
        run.sendTo("SCANS-source", scan("p3", 2, "{\"depot\":\"LS\",\"grams\":3}"));

        assertThat(textOf(run.messages("PAIRS"))).containsExactly("LS={\"B_GRAMS\":3}");
    }

    /** A caret marks the place that the message must name. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            true  # CREATE STREAM o AS SELECT parcel, tags[^1] AS t FROM scans                   # [OFFSET(0)]
            true  # CREATE STREAM o AS SELECT parcel, ^REGEXP_EXTRACT('L(.)', depot, 1) AS t FROM scans # REGEXP_EXTRACT(depot, 'L(.)', 1)
            true  # CREATE STREAM o AS SELECT parcel, CAST(^tags AS VARCHAR) AS t FROM scans     # TO_JSON
            true  # CREATE STREAM o AS SELECT a.parcel, b.grams FROM scans a LEFT JOIN scans b ^WITHIN 1 HOUR ON a.parcel = b.parcel # GRACE PERIOD
            true  # CREATE STREAM o AS SELECT parcel, ^depot || 'x' AS t FROM scans              # CONCAT
            true  # CREATE STREAM o AS SELECT parcel, ^ROUND(grams) AS t FROM scans              # FLOOR(x + 0.5)
            true  # CREATE STREAM o AS SELECT parcel, ^gram FROM scans                           # did you mean
            true  # CREATE STREAM o AS SELECT * FROM ^scan                                       # did you mean "SCANS"?
            true  # CREATE STREAM o WITH (FORMAT = ^'CSV ROWS') AS SELECT * FROM scans           # no format CSV ROWS
            true  # CREATE STREAM ^scans AS SELECT * FROM scans                                  # earlier in the script
            true  # ^DROP STREAM scans                                                           # take the statement out
            true  # ^INSERT INTO scans (parcel) VALUES ('p')                                     # stagecraft sql
            true  # SET 'ksql.query.pull.table.scan.enabled' = ^'true'                           # no setting
            false # INSERT INTO o SELECT STREAM grams FROM parcel-scans WHERE depot = ^"LS"      # 'LS'
            false # INSERT INTO o SELECT STREAM ^SUBSTR(depot, 1) AS d FROM parcel-scans         # from 0
            """)
    void whatWouldMeanSomethingElseIsRefusedAtItsPlace(boolean isKsql, String marked, String message, TestKit kit) {
        assertThatThrownBy(() -> script(kit, (isKsql ? KSQL : LENSES) + marked.replace("^", "")))
                .hasMessageContaining("parcels.sql:4:" + (1 + marked.indexOf('^')) + " ")
                .hasMessageContaining(message);
    }

    private Harness script(TestKit kit, String text) throws IOException {
        return kit.pipeline(Files.writeString(folder.resolve("parcels.sql"), text));
    }

    private static void sendScans(Harness run, String source) {
        run.sendTo(source, scan("p1", 1, "{\"depot\":\"LS\",\"grams\":400,\"tags\":[\"a\",\"b\"]}"));
        run.sendTo(source, scan("p2", 2, "{\"depot\":\"HU\",\"grams\":250,\"tags\":[\"c\"]}"));
        run.sendTo(source, scan("p3", 61, "{\"depot\":\"LS\",\"grams\":900}"));
    }

    private static TestMessage scan(String key, int second, String value) {
        return TestMessage.of(value).key(key).time(Instant.ofEpochSecond(second));
    }

    private static List<String> textOf(List<SentMessage> messages) {
        return messages.stream()
                .map(message -> new String(message.keyBytes(), UTF_8) + "=" + new String(message.valueBytes(), UTF_8))
                .toList();
    }
}
