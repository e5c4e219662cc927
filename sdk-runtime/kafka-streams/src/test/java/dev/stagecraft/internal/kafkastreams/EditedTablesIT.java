package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Nothing sends a table's rows again, so an edit that they would need is refused. */
class EditedTablesIT {
    private static final String ROWS =
            "{id: in, source: kafka, with: {topic: NAME.in, spec: 'id:int, n:int', extraFields: ignore, as: table, primaryKey: id}}";
    private static final String LARGE = "{id: large, stage: filter, with: {where: n > 1}}";
    private static final String SUM = "{id: sum, stage: aggregate, with: {aggregates: {sum: sum(n)}}}";
    private static final String WRITE = "{id: write, stage: write-kafka, with: {topic: NAME.out}}";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @BeforeEach
    void createTheInput() throws Exception {
        broker.create("in", 2);
    }

    @Test
    void editsThatLeaveRowsStaleAreRefusedOnceThereAreRows() {
        broker.drain(broker.plan("", ROWS, LARGE.replace("n > 1", "n > 0"), SUM, WRITE));
        runWithRows();

        assertThat(refusalOf(ROWS, LARGE.replace("n > 1", "n > 0"), SUM, WRITE))
                .contains("step \"large\"", "would stay as they were computed", "--keep-rows large");
        assertThat(refusalOf(ROWS.replace("n:int", "n:int, m:int"), LARGE, SUM, WRITE))
                .contains("step \"in\"", "would lack the new ones");
        assertThat(refusalOf(ROWS, LARGE, SUM.replace("sum(n)", "sum(n), most: max(n)"), WRITE))
                .contains("step \"sum\"", "stagecraft reset")
                .doesNotContain("--keep-rows", "--discard-state");
        assertThat(refusalOf(
                        ROWS, LARGE, SUM, WRITE, "{id: copy, from: in, stage: write-kafka, with: {topic: NAME.copy}}"))
                .contains("step \"copy\"", "would never get the rows");
        assertThat(refusalOf(ROWS, SUM, WRITE)).contains("step \"sum\"");
    }

    @Test
    void editThatTheUserAcceptsHoldsForRowsThatChangeAndAResetForAll() {
        runWithRows();
        PipelineGroup edited = broker.plan("", ROWS, LARGE.replace("n > 1", "n < 5"), SUM, WRITE);
        broker.send("in", 0, 0, "{\"id\":2,\"n\":20}");

        broker.drain(edited, new RunOptions(OnBroker.newFolder(), Set.of(), Set.of("large"), false));
        assertThat(broker.output(edited)).last().isEqualTo("{\"sum\":3}");

        broker.reset(edited);
        broker.drain(edited);
        assertThat(broker.output(edited)).last().isEqualTo("{\"sum\":4}");
    }

    @Test
    void streamThatHasBeenReadCannotBecomeATable() {
        broker.send("in", 0, 0, "{\"id\":1,\"n\":1}");
        broker.drain(broker.plan("", ROWS.replace(", as: table, primaryKey: id", ""), WRITE));

        assertThat(refusalOf(ROWS, WRITE)).contains("it was read as a stream");
    }

    private void runWithRows() {
        IntStream.rangeClosed(1, 3).forEach(n -> broker.send("in", n % 2, 0, "{\"id\":%d,\"n\":%1$d}".formatted(n)));
        PipelineGroup group = broker.plan("", ROWS, LARGE, SUM, WRITE);
        broker.drain(group);
        assertThat(broker.output(group)).last().isEqualTo("{\"sum\":5}");
    }

    private String refusalOf(String... steps) {
        return OnBroker.refusalOf(() -> new Takeover(broker.plan("", steps), Set.of(), Set.of()));
    }

    @Test
    void readerThatWouldSplitARunIsRefusedAndOneThatGoesLeavesItsDeletesRight() {
        String doubled = "{id: doubled, stage: select, with: {set: {n: n * 2}}}";
        String copy = "{id: copy, from: large, stage: write-kafka, with: {topic: NAME.copy}}";
        broker.send("in", 0, 0, "{\"id\":1,\"n\":3}");
        broker.drain(broker.plan("", ROWS, LARGE, doubled, SUM, WRITE, copy));
        broker.send("in", 0, 0, "{\"id\":1,\"n\":0}");
        PipelineGroup joined = broker.plan("", ROWS, LARGE, doubled, SUM, WRITE);

        broker.drain(joined);

        assertThat(broker.output(joined)).containsExactly("{\"sum\":6}", "{\"sum\":null}");
        assertThat(OnBroker.refusalOf(() -> new Takeover(
                        broker.plan("", ROWS, LARGE, doubled, SUM, WRITE, copy), Set.of(), Set.of("copy", "large"))))
                .contains("step \"large\"", "it has a new reader");
    }

    @Test
    void readerOfAQueryCanGo() {
        String query = "{id: q, sql: 'SELECT id, n FROM `in` WHERE n > 1'}";
        String doubled = "{id: doubled, stage: select, with: {set: {n: n * 2}}}";
        broker.send("in", 0, 0, "{\"id\":1,\"n\":3}");
        broker.drain(broker.plan("", ROWS, query, doubled, SUM, WRITE, "{id: copy, from: q, stage: print}"));
        broker.send("in", 0, 0, "{\"id\":1,\"n\":0}");
        PipelineGroup joined = broker.plan("", ROWS, query, doubled, SUM, WRITE);

        broker.drain(joined);

        assertThat(broker.output(joined)).containsExactly("{\"sum\":6}", "{\"sum\":null}");
    }
}
