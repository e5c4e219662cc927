package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An edited query goes on from its state with the right answer, or is refused before its first event. */
class EditedQueriesIT {
    private static final String EVENTS = "{id: events, source: kafka, with: {topic: NAME.in, spec: 'id:int, n:int'}}";
    private static final String NAMES =
            "{id: names, source: kafka, with: {topic: NAME.names, spec: 'id:int, name:string', as: table, primaryKey: id}}";
    private static final String WRITE = "{id: write, stage: write-kafka, with: {topic: NAME.out}}";
    private static final String SUMS =
            "SELECT id, SUM(n) AS total FROM events WINDOW TUMBLING (SIZE 1 MINUTE) WHERE n > 0 GROUP BY id HAVING SUM(n) > 100";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @BeforeEach
    void createTheInput() throws Exception {
        broker.create("in", 1);
        broker.create("names", 1);
        broker.send("names", 0, 0, "{\"id\":1,\"name\":\"Ash\"}");
        broker.send("in", 0, 1000, "{\"id\":1,\"n\":2}");
    }

    @Test
    void editsAfterAWindowKeepItsTotals() {
        broker.drain(plan(SUMS));
        broker.send("in", 0, 2000, "{\"id\":1,\"n\":3}");
        broker.send("in", 0, 60_000, "{\"id\":1,\"n\":1}");

        PipelineGroup edited = plan(
                "SELECT id, SUM(n) AS total, SUM(n) * 2 AS twice, (SELECT name FROM names WHERE names.id = events.id) AS name"
                        + " FROM events WINDOW TUMBLING (SIZE 1 MINUTE) WHERE n > 0 GROUP BY id HAVING SUM(n) > 4");
        broker.drain(edited);

        assertThat(broker.output(edited)).containsExactly("{\"id\":1,\"total\":5,\"twice\":10,\"name\":\"Ash\"}");
    }

    @Test
    void editsBeforeAWindowAreRefusedUnlessItsStateIsDiscarded() {
        broker.drain(plan(SUMS));

        assertThat(List.of(
                        SUMS.replace("AS total", "AS total, MAX(n) AS most"),
                        SUMS.replace("FROM events", "FROM events JOIN names USING (id)"),
                        SUMS.replace("n > 0", "n > 2")))
                .allSatisfy(edit ->
                        assertThat(refusalOf(edit)).contains("step \"q--group\"", "in another way", "--discard-state"));

        PipelineGroup edited = plan(SUMS.replace("n > 0", "n > 2"));
        broker.send("in", 0, 2000, "{\"id\":1,\"n\":200}");
        broker.send("in", 0, 60_000, "{\"id\":1,\"n\":1}");
        broker.drain(edited, "q");
        assertThat(broker.output(edited)).containsExactly("{\"id\":1,\"total\":200}");
    }

    @Test
    void aStreamCanGainColumnsAndConditionsBeforeItMeetsAStoredTable() {
        broker.drain(plan("SELECT name FROM events e JOIN names t ON t.id = e.id"));
        broker.send("in", 0, 2000, "{\"id\":1,\"n\":3}");

        PipelineGroup edited = plan("SELECT name, n FROM events e JOIN names t ON t.id = e.id WHERE e.n > 2");
        broker.drain(edited);

        assertThat(broker.output(edited)).containsExactly("{\"name\":\"Ash\"}", "{\"name\":\"Ash\",\"n\":3}");
    }

    @Test
    void editsOfATableAreRefusedUnlessOnlyTheSpellingDiffers() {
        String counts = "SELECT name, COUNT(*) AS n FROM names WHERE id > 0 GROUP BY name";
        broker.drain(plan(counts));

        assertThat(List.of(
                        counts.replace("AS n", "AS n, MAX(id) AS latest"),
                        counts.replace("FROM names", "FROM names JOIN (SELECT id FROM names) twin USING (id)"),
                        counts.replace("id > 0", "id > 1")))
                .allSatisfy(edit -> assertThat(refusalOf(edit)).contains("step \"q", "stagecraft reset"));

        PipelineGroup respelt =
                plan("select names.Name, count( * ) n /* The same. */ from names where (ID>0) group by 1");
        broker.send("names", 0, 0, "{\"id\":2,\"name\":\"Ash\"}");
        broker.drain(respelt);
        assertThat(broker.output(respelt)).last().isEqualTo("{\"name\":\"Ash\",\"n\":2}");
    }

    @Test
    void projectionsStoreNothingSoNeitherTheyNorTheirInputsTypesMayChange() {
        String query = "{id: q, sql: 'SELECT id * 2 AS twice FROM names WHERE id > 0'}";
        PipelineGroup group = broker.plan("", NAMES, query, WRITE);
        broker.drain(group);

        assertThat(group.cluster().topics()).noneMatch(topic -> topic.startsWith(broker.name + "-q"));
        assertThat(List.of(
                        broker.plan("", NAMES.replace("id:int", "id:long"), query, WRITE),
                        broker.plan("", NAMES, query.replace("* 2", "* 3"), WRITE)))
                .allSatisfy(edited -> assertThat(OnBroker.refusalOf(() -> new Takeover(edited, Set.of(), Set.of("q"))))
                        .contains("step \"q")
                        .doesNotContain("--keep-rows"));
    }

    @Test
    void aTableThatIsMadeOfAStreamGetsNoNewReader() {
        String totals = "SELECT id, SUM(n) AS total FROM events GROUP BY id";
        broker.drain(plan(totals));

        assertThat(refusalOf(totals + " HAVING SUM(n) > 1")).contains("would never get the rows");
    }

    /** The table is there only for a query that reads it. */
    private PipelineGroup plan(String sql) {
        String query = "{id: q, sql: '" + sql + "'}";
        return sql.contains("names")
                ? broker.plan("", EVENTS, NAMES, query, WRITE)
                : broker.plan("", EVENTS, query, WRITE);
    }

    private String refusalOf(String sql) {
        return OnBroker.refusalOf(() -> new Takeover(plan(sql), Set.of(), Set.of()));
    }
}
