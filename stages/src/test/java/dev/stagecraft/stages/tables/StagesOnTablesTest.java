package dev.stagecraft.stages.tables;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.stages.Steps;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.SentMessage;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestKitExtension.class)
class StagesOnTablesTest {
    private static final String IN = Steps.table("in", "id:int, g:string, n:int");

    @Test
    void sumFollowsUpdatesAndDeletes(TestKit kit) {
        Harness run = kit.stage("aggregate")
                .input("id:int, n:int")
                .asTable("id")
                .options("{aggregates: {sum: sum(n)}}")
                .start();

        Stream.of("{id: 1, n: 1}", "{id: 2, n: 2}", "{id: 1, n: 8}", "{id: 2, _delete: true}", "{id: 1, _delete: true}")
                .forEach(run::send);

        assertThatEvents(run.events()).containsExactly("{sum: 1}", "{sum: 3}", "{sum: 10}", "{sum: 8}", "{sum: null}");
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e300, -1e17, Double.NaN, Double.POSITIVE_INFINITY})
    void sumOfDoublesForgetsWhatItHeld(double passing, TestKit kit) {
        Harness run = kit.stage("aggregate")
                .input("id:int, x:double")
                .asTable("id")
                .options("{aggregates: {sum: sum(x), avg: avg(x)}}")
                .start();
        run.send("{id: 1, x: 0.1}");

        assertThat(run.send(Map.of("id", 2, "x", passing)).get(0).getDouble("sum"))
                .isEqualTo(Double.valueOf(passing));
        assertThatEvents(run.send("{id: 2, _delete: true}")).containsExactly("{sum: 0.1, avg: 0.1}");
    }

    @Test
    void whatAStageGaveIsTakenBackThoughItWouldNowGiveSomethingElse(TestKit kit) {
        Plugins.COUNTED.get().set(0);
        Harness run = Steps.startTables(
                kit, IN, "{stage: numbered}", "{id: sum, stage: aggregate, with: {aggregates: {sum: sum(number)}}}");

        Stream.of("{id: 1}", "{id: 2}", "{id: 1, n: 1}", "{id: 2, _delete: true}")
                .forEach(run::send);

        assertThatEvents(run.events()).containsExactly("{sum: 1}", "{sum: 3}", "{sum: 5}", "{sum: 3}");
    }

    @Test
    void rowThatChangesItsRouteLeavesTheOldOne(TestKit kit) {
        Harness run = Steps.startTables(
                kit,
                IN,
                "{stage: route, with: {routes: {big: n > 9}}}",
                "{id: small, stage: changes}",
                "{id: big, from: route.big, stage: changes}");

        Stream.of("{id: 1, n: 1}", "{id: 1, n: 10}", "{id: 1, n: 11}").forEach(run::send);

        assertThat(run.events("small")).map(event -> event.get("op")).containsExactly("insert", "delete");
        assertThat(run.events("big")).map(event -> event.get("op")).containsExactly("insert", "update");
    }

    @Test
    void lookupKeepsOneRowForEachMatch(TestKit kit) {
        kit.resource("tags.csv", "g,tag\na,x\na,y\nb,z\n");
        Harness run = Steps.startTables(
                kit,
                IN,
                "{id: tags, stage: lookup, with: {file: tags.csv, spec: 'g:string, tag:string', match: {g: g}}}");

        Stream.of("{id: 1, g: a}", "{id: 2, g: a}", "{id: 1, g: b}", "{id: 2, g: c}")
                .forEach(run::send);

        assertThat(Rows.of(run, "tags")).singleElement().asString().contains("id=1", "tag=z");
    }

    @Test
    void deduplicateLetsTheNextRowMoveUp(TestKit kit) {
        Harness run = Steps.startTables(kit, IN, "{id: once, stage: deduplicate, with: {by: g}}");

        Stream.of("{id: 2, g: a}", "{id: 1, g: a}", "{id: 3, g: a}", "{id: 1, g: b}", "{id: 2, _delete: true}")
                .forEach(run::send);

        assertThat(Rows.of(run, "once"))
                .map(String::valueOf)
                .containsExactlyInAnyOrder("{g=b, id=1, n=null}", "{g=a, id=3, n=null}");
    }

    @Test
    void runningMergeFollowsARowToAnotherArray(TestKit kit) {
        Harness run = Steps.startTables(
                kit,
                IN,
                "{id: merged, stage: continuous-merge-into-array, with: {keys: [g], into: ns, value: n, mode: running, elementKey: id}}");

        Stream.of("{id: 1, g: a, n: 1}", "{id: 2, g: a, n: 2}", "{id: 1, g: b, n: 3}")
                .forEach(run::send);

        assertThat(run.events().stream()
                        .collect(toMap(event -> event.get("g"), event -> event.get("ns"), (old, now) -> now)))
                .isEqualTo(Map.of("a", List.of(2), "b", List.of(3)));
    }

    @Test
    void sinkWithAKeyOfItsOwnDeletesTheOldOne(TestKit kit) {
        Harness run = Steps.startTables(kit, IN, "{id: out, stage: write-kafka, with: {topic: out, key: g}}");

        Stream.of("{id: 1, g: a}", "{id: 1, g: b}").forEach(run::send);

        assertThat(run.messages("out"))
                .map(message -> message.key() + (message.value() == null ? " deleted" : " set"))
                .containsExactly("a set", "a deleted", "b set");
    }

    @Test
    void rowWithoutASinkKeyIsBadAndItsNextChangeIsNot(TestKit kit) {
        Harness run = Steps.startTables(kit, IN, "{id: out, stage: write-kafka, with: {topic: out, key: g}}");

        Stream.of("{id: 1}", "{id: 1, g: b}").forEach(run::send);

        assertThat(run.messages("out")).map(SentMessage::key).containsExactly("b");
        assertThat(run.deadLetters()).singleElement().asString().contains("no tombstone");
    }

    @Test
    void databaseTakesTheRowKeyOfGroupsAndTheirDeletes(TestKit kit) throws SQLException {
        Harness run = Steps.startTables(
                kit,
                IN,
                "{id: groups, stage: aggregate, with: {by: {g: g}, aggregates: {total: sum(n)}}}",
                "{stage: write-jdbc, with: {table: totals}}");

        Stream.of("{id: 1, g: a, n: 1}", "{id: 2, g: b, n: 2}", "{id: 1, g: b, n: 5}")
                .forEach(run::send);
        run.flush();

        try (Connection connection = kit.database().getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT LISTAGG(g || total) FROM totals")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo("b7");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aggregate, with: {window: 1m, aggregates: {n: count(*)}}      | their totals never end
            aggregate, with: {expireAfter: 1m, aggregates: {n: count(*)}} | their totals never end
            deduplicate, with: {by: g, within: 1m}                        | do not expire
            filter, deletes: drop, with: {where: n > 0}                   | cannot lose its deletes
            top, with: {orderBy: n desc nulls first, limit: 1}            | nulls always come last
            top, with: {orderBy: n, limit: 0}                             | must be from 1
            top, with: {orderBy: n, limit: 1, rank: g}                    | already an attribute "g"
            """)
    void whatCouldNotStayRightIsRefused(String step, String problem, TestKit kit) {
        assertThatThrownBy(() -> Steps.startTables(kit, IN, "{id: step, stage: " + step + "}"))
                .hasMessageContaining(problem);
    }
}
