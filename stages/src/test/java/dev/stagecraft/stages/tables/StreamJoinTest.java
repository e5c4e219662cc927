package dev.stagecraft.stages.tables;

import static dev.stagecraft.stages.Steps.set;
import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.stages.Steps;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.Simulation;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** When a join of a stream gives what; {@link StreamPropertyTest} has its answers. */
@ExtendWith(TestKitExtension.class)
class StreamJoinTest {
    private static Harness join(TestKit kit, String options) {
        return Steps.startTables(
                kit,
                "{id: a, source: kafka, with: {topic: a, spec: 'id:int'}}",
                "{id: b, source: kafka, with: {topic: b, spec: 'id:int, n:int'}}",
                "{id: j, stage: join, from: {left: a, right: b}, with: {on: {id: id}, " + options + "}}");
    }

    private static String at(String seconds, String fields) {
        return "{_time: '2026-01-01T00:00:" + seconds + "Z', " + fields + "}";
    }

    @Test
    void anUnmatchedEventGoesOutOnceBothStreamsHavePassedItsRange(TestKit kit) {
        Harness run = join(kit, "type: left, before: 0, after: 10s");
        set(run, "a", at("01", "id: 1, _key: k, _headers: {h: x}"));
        set(run, "a", at("50", "id: 2"));
        assertThat(set(run, "b", at("11", "id: 9"))).isEmpty();
        run.restart();

        assertThatEvents(set(run, "b", at("11.001", "id: 9")))
                .containsExactly(at("01", "id: 1, n: null, _key: k, _headers: {h: x}"));
        assertThat(set(run, "b", at("40", "id: 1"))).isEmpty();
    }

    @Test
    void anEventBehindTheWatermarkIsLateUnlessThereIsAGrace(TestKit kit) {
        for (String grace : List.of("0", "10s")) {
            Harness run = join(kit, "within: 5s, grace: " + grace);
            set(run, "a", at("10", "id: 1"));
            Stream.of("a", "b").forEach(source -> set(run, source, at("20", "id: null")));
            set(run, "b", at("12", "id: 1, n: 7"));

            assertThat(run.events()).hasSize(grace.equals("0") ? 0 : 1);
            assertThat(run.deadLetters()).hasSize(grace.equals("0") ? 1 : 0);
        }
    }

    @Test
    void aQuietTableHoldsNoWindowBack(TestKit kit) {
        Harness run = Steps.startTables(
                kit,
                "{id: a, source: kafka, with: {topic: a, spec: 'id:int'}}",
                Steps.table("t", "id:int"),
                "{id: q, sql: SELECT COUNT(*) AS n FROM a LEFT JOIN t USING (id) WINDOW TUMBLING (SIZE 10 SECONDS)}");
        set(run, "a", at("01", "id: 1"));

        assertThatEvents(set(run, "a", at("10", "id: 1"))).containsExactly("{n: 1}");
    }

    @Test
    void anEventMeetsEveryEarlierRowOfATableThatIsMadeFromItsOwnStream() {
        new Simulation().run(kit -> {
            Harness run = Steps.startTables(
                    kit,
                    "{id: a, source: kafka, with: {topic: a, spec: 'id:int, g:int'}}",
                    "{id: q, sql: 'SELECT id FROM a JOIN (SELECT g, MAX(id) AS latest FROM a GROUP BY g) t USING (g) WHERE latest >= id'}");
            IntStream.range(10, 40)
                    .forEach(id -> set(run, "a", at(String.valueOf(id), "id: " + id + ", g: " + id % 4)));
            run.endInput();

            assertThat(run.events()).hasSize(30);
        });
    }

    @Test
    void withoutARangeStreamsAreRefused(TestKit kit) {
        assertThatThrownBy(() -> join(kit, "type: inner")).hasMessageContaining("within: 15m");
    }
}
