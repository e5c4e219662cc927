package dev.stagecraft.stages.sql;

import static dev.stagecraft.stages.Steps.set;
import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.stages.Steps;
import dev.stagecraft.stages.tables.Plugins;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the random queries of the property tests leave out, since PostgreSQL lacks it or spells it otherwise. */
@ExtendWith(TestKitExtension.class)
class SqlTest {
    @Test
    void documentsNestToAnyDepthAndFollowTheirInnermostRow(TestKit kit) {
        Harness run = Shop.run(kit, """
                SELECT c.name, ARRAY(
                    SELECT STRUCT(o.id, (SELECT STRUCT(x.*) FROM customers x WHERE x.id = o.id) AS twin, c.name AS owner)
                    FROM orders o WHERE o.customer_id = c.id ORDER BY o.total DESC) AS history
                FROM customers c WHERE c.id = 1""");
        set(run, "orders", "{id: 2, customer_id: 1, total: 5}");
        set(run, "orders", "{id: 3, customer_id: 1}");
        set(run, "customers", "{id: 1, name: Ash}");
        set(run, "customers", "{id: 2, name: Elm}");

        assertThatEvents(run.rows("q"))
                .containsExactly(
                        "{name: Ash, history: [{id: 3, twin: null, owner: Ash}, {id: 2, twin: {id: 2, name: Elm, phone: null}, owner: Ash}]}");
    }

    @Test
    void rowThatAProjectionFailsOnIsTakenBackOnceAndComesBackWithItsNextChange(TestKit kit) {
        Harness run = Shop.run(kit, "SELECT COUNT(*) AS n, SUM(60 / customer_id) AS shares FROM orders WHERE id > 0");
        set(run, "orders", "{id: 1, customer_id: 2}");
        set(run, "orders", "{id: 2, customer_id: 3}");

        assertThatEvents(set(run, "orders", "{id: 2, customer_id: 0}")).containsExactly("{n: 1, shares: 30}");
        assertThat(set(run, "orders", "{id: 2, customer_id: 0, total: 1}")).isEmpty();
        assertThatEvents(set(run, "orders", "{id: 2, customer_id: 6}")).containsExactly("{n: 2, shares: 40}");
        assertThat(run.deadLetters()).hasSize(2);
    }

    @Test
    void sinksLetterOutlivesAChangeThatTheQueryDoesNotShow(TestKit kit) {
        Harness run = kit.pipeline(Shop.fileWith("SELECT id, name FROM customers\n")
                + "  - {id: out, stage: write-kafka, with: {topic: out, format: int, value: name}}\n");
        set(run, "customers", "{id: 1, name: Ash}");
        set(run, "customers", "{id: 1, name: Ash, phone: '1'}");
        set(run, "customers", "{id: 2, name: Elm}");
        set(run, "customers", "{id: 2, name: '2'}");
        assertThat(run.deadLetters()).hasSize(2);

        run.replay();

        // The first row is tried again, and fails again. The second has changed since.
        assertThat(run.deadLetters()).hasSize(3);
    }

    @Test
    void aPluginStandsInFromWithItsOptionsAlsoOnATable(TestKit kit) {
        Harness run = Shop.run(kit, """
                SELECT m.phone, squares(o.id) AS squares
                FROM mask-phone(customers, keep => 2) m JOIN orders o ON o.customer_id = m.id
                GROUP BY m.phone""");
        set(run, "orders", "{id: 3, customer_id: 1}");
        set(run, "customers", "{id: 1, phone: '1234'}");
        set(run, "customers", "{id: 1, phone: '56789'}");

        assertThatEvents(run.rows("q")).containsExactly("{phone: '***89', squares: 9}");
    }

    @Test
    void aStageTakesQueriesNamedInputsListsAndMaps(TestKit kit) {
        Harness run = Shop.run(kit, """
                WITH large AS (SELECT id AS order_id, customer_id FROM orders WHERE total > 10)
                SELECT op, after.name, after.order_id
                FROM changes(SELECT * FROM "join"(
                    left => TABLE large, right => TABLE customers, on => STRUCT(customer_id := 'id'), columns => ['name']))""");
        set(run, "customers", "{id: 1, name: Ash}");
        set(run, "orders", "{id: 2, customer_id: 1, total: 5}");

        assertThatEvents(set(run, "orders", "{id: 2, customer_id: 1, total: 50}"))
                .containsExactly("{op: insert, name: Ash, order_id: 2}");
    }

    @Test
    void aStagesOtherOutputCanBeRead(TestKit kit) {
        Harness run = Shop.run(kit, "SELECT n FROM deduplicate(clicks, by => customer_id).duplicates");
        set(run, "clicks", "{customer_id: 1, n: 1}");
        set(run, "clicks", "{customer_id: 1, n: 2}");

        assertThatEvents(run.events()).containsExactly("{n: 2}");
    }

    @Test
    void metadataIsThatOfTheEventThatItIsAskedOf(TestKit kit) {
        Harness run = Shop.run(kit, """
                SELECT a._key AS first_key, b._key AS second_key, b._topic AS topic, EXTRACT(SECOND FROM _time) AS second
                FROM clicks a JOIN page-views b WITHIN 1 MINUTE USING (customer_id)""");
        set(run, "page-views", "{customer_id: 1, _key: v, _time: '2026-01-01T00:00:09Z'}");

        assertThatEvents(set(run, "clicks", "{customer_id: 1, _key: k, _time: '2026-01-01T00:00:02Z'}"))
                .containsExactly("{first_key: k, second_key: v, topic: v, second: 9}");
    }

    @Test
    void aStarKeepsUndeclaredFieldsAndAMapGivesItsEntries(TestKit kit) {
        Harness run = kit.pipeline(
                Shop.fileWith(
                        "SELECT v.*, t.* FROM page-views v, UNNEST(tags) AS t(tag, text)\n  - {stage: write-kafka, with: {topic: out}}"));
        run.sendTo("page-views", TestMessage.of("{\"page\":\"/\",\"tags\":{\"a\":\"b\"},\"odd\":1}"));

        assertThat(new String(run.messages("out").get(0).valueBytes(), UTF_8))
                .isEqualTo(
                        "{\"customer_id\":null,\"page\":\"/\",\"tags\":{\"a\":\"b\"},\"odd\":1,\"tag\":\"a\",\"text\":\"b\"}");
    }

    @Test
    void aRowKeyAmongTheGroupsStandsForItsWholeRow(TestKit kit) {
        Harness run = Shop.run(
                kit,
                "SELECT c.name, COUNT(o.id) AS n FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id");
        set(run, "customers", "{id: 1, name: Ash}");

        assertThatEvents(set(run, "customers", "{id: 1, name: Elm}"))
                .containsExactly("{name: Elm, n: 0, _key: {id: 1}}");
    }

    @Test
    void totalsOfNoRowsAreARowThatKeepsItsKey(TestKit kit) {
        Harness run = Shop.run(kit, "SELECT COUNT(*) AS n, SUM(total) AS total FROM orders WHERE total > 10");
        set(run, "orders", "{id: 1, total: 5}");
        set(run, "orders", "{id: 1, total: 50}");

        assertThatEvents(run.events()).containsExactly("{n: 0, total: null}", "{n: 1, total: 50}");
    }

    @Test
    void aSecondRowOfAScalarSubqueryIsABadRecordUnderTheQuerysId(TestKit kit) {
        Harness run = Shop.run(
                kit, "SELECT c.id, (SELECT total FROM orders o WHERE o.customer_id = c.id) AS total FROM customers c");
        set(run, "customers", "{id: 1}");
        set(run, "orders", "{id: 1, customer_id: 1, total: 5}");
        set(run, "orders", "{id: 2, customer_id: 1, total: 6}");

        assertThat(run.rows("q")).isEmpty();
        assertThat(run.deadLetters()).singleElement().asString().contains("q--join-o", "several matches");
        assertThatEvents(set(run, "orders", "{id: 1, _delete: true}")).containsExactly("{id: 1, total: 6}");
    }

    @Test
    void keysOfDifferentNumberTypesMeetAndAUnionWidensItsColumns(TestKit kit) {
        Harness run = Shop.run(kit, """
                SELECT id / 2 AS half FROM (SELECT id FROM customers UNION ALL
                    SELECT total FROM orders o JOIN customers c ON CAST(c.id AS double) = o.customer_id) WHERE id / 2 = 0.5""");
        set(run, "customers", "{id: 1}");
        set(run, "orders", "{id: 1, customer_id: 1, total: 1}");

        assertThatEvents(run.rows("q")).containsExactly("{half: 0.5}", "{half: 0.5}");
    }

    @Test
    void onlyTheRowsAndColumnsThatAreNeededReachAJoin(TestKit kit) {
        Harness run =
                Shop.run(kit, "SELECT o.id FROM orders o, customers c WHERE c.id = o.customer_id AND c.name = 'Ash'");
        set(run, "customers", "{id: 1, name: Ash, phone: '1'}");
        set(run, "customers", "{id: 2, name: Elm}");
        set(run, "customers", "{id: 1, name: Ash, phone: '2'}");

        assertThat(run.events("q--columns-c"))
                .singleElement()
                .satisfies(row -> assertThat(row.getSpec().getNoAttrs()).isOne());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WITH t AS (SELECT id FROM customers WHERE counted(id)) SELECT a.id FROM t a JOIN t b ON a.id = b.id",
                "SELECT id FROM customers a WHERE counted(id) AND id IN (SELECT id FROM customers b WHERE counted(b.id))"
            })
    void equalWorkIsDoneOnce(String query, TestKit kit) {
        Harness run = Shop.run(kit, query);
        Plugins.COUNTED.get().set(0);

        assertThatEvents(set(run, "customers", "{id: 1}")).containsExactly("{id: 1}");
        assertThat(Plugins.COUNTED.get()).hasValue(1);
    }

    @Test
    void keywordsOfQueriesAreStillNames(TestKit kit) {
        Harness run = Shop.run(kit, """
                select window + offset as left, "Select" from (select n as window, 1 as offset, 'x' as select from clicks) t; -- The end.""");

        assertThatEvents(set(run, "clicks", "{n: 2}")).containsExactly("{left: 3, select: x}");
    }

    @Test
    void aCaseGuardsTheSubqueriesInItsBranches(TestKit kit) {
        Harness run = Shop.run(kit, """
                SELECT CASE WHEN name = 'Ash' THEN (SELECT o.id FROM orders o WHERE o.customer_id = CAST(c.phone AS int)) ELSE 0 END AS found
                FROM customers c""");
        Stream.of("{id: 7, customer_id: 1}", "{id: 8, customer_id: 2}", "{id: 9, customer_id: 2}")
                .forEach(row -> set(run, "orders", row));
        Stream.of("{id: 1, name: Ash, phone: '1'}", "{id: 2, phone: none}", "{id: 3, phone: '2'}")
                .forEach(row -> set(run, "customers", row));

        assertThatEvents(run.rows("q")).containsExactly("{found: 7}", "{found: 0}", "{found: 0}");
        assertThat(run.deadLetters()).isEmpty();
    }

    @Test
    void lateEventsAreWholeWhereAStepReadsThem(TestKit kit) {
        Harness run = kit.pipeline(
                Shop.fileWith(
                        "SELECT COUNT(*) AS n FROM clicks WINDOW TUMBLING (SIZE 1 SECOND)\n  - {from: q--group.late, stage: select}"));
        set(run, "clicks", "{_time: '2026-01-01T00:00:09Z'}");

        assertThatEvents(set(run, "clicks", "{customer_id: 1, n: 2}")).containsExactly("{customer_id: 1, n: 2}");
    }

    @Test
    void distinctRowsOfAStreamNeedNoOrderAndCanBeThoseOfEachWindow(TestKit kit) {
        Harness all = Shop.run(kit, "SELECT DISTINCT n, _time AS at FROM clicks");
        Harness hourly = Shop.run(
                kit, "SELECT DISTINCT n, HOUR(window_start) AS hour FROM clicks WINDOW TUMBLING (SIZE 1 HOUR)");
        for (String time : List.of("09:10", "09:20", "09:05", "09:20", "10:00")) {
            Stream.of(all, hourly).forEach(run -> set(run, "clicks", "{n: 1, _time: '2025-01-01T" + time + ":00Z'}"));
        }
        hourly.endInput();

        assertThat(all.rows("q")).hasSize(4);
        assertThatEvents(hourly.events()).containsExactly("{n: 1, hour: 9}", "{n: 1, hour: 10}");
    }

    @Test
    void aColumnIsKnownAsTheEventsTimeAfterOtherSteps(TestKit kit) {
        Harness run = Steps.startTables(
                kit,
                "{id: a, source: kafka, with: {topic: a, spec: 'at:timestamp'}}",
                "{stage: select, with: {time: at}}",
                "{stage: filter, with: {where: 'true'}}",
                "{id: b, stage: select, with: {rename: {at: seen}}}",
                "{id: q, sql: \"SELECT y.seen FROM b x JOIN b y ON y.seen > x.seen AND y.seen < x.seen + INTERVAL '1' WEEK\"}");
        set(run, "a", "{at: '2025-01-01T00:00:00Z'}");

        assertThatEvents(set(run, "a", "{at: '2025-01-07T00:00:00Z'}"))
                .containsExactly("{seen: '2025-01-07T00:00:00Z'}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT g, s, window_start AS hour, COUNT(*) AS n FROM a WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY g, s",
                "SELECT COUNT(*) AS n FROM t",
                "SELECT LOWER(s) AS s, COUNT(*) AS n FROM t GROUP BY t.s"
            })
    void aDatabaseIsGivenNoKeyUnderWhichRowsWouldOverwriteEachOther(String query, TestKit kit) {
        assertThatThrownBy(() -> set(
                        Steps.startTables(
                                kit,
                                "{id: a, source: kafka, with: {topic: a, spec: 'g:int, s:string'}}",
                                Steps.table("t", "id:int, s:string"),
                                "{id: q, sql: '" + query + "'}",
                                "{id: write, stage: write-jdbc, with: {table: totals}}"),
                        "t",
                        "{id: 1, s: Paid}"))
                .hasMessageContaining("primaryKey");
    }
}
