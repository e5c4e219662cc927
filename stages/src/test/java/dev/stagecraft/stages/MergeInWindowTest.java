package dev.stagecraft.stages;

import static dev.stagecraft.stages.Steps.at;
import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static dev.stagecraft.testkit.OutputAssert.assertThatMessages;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.StageSetup;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestKitExtension.class)
class MergeInWindowTest {
    @Test
    void aGroupClosesAGapAfterItsLastRowWithItsKeyAndThatRowsTime(TestKit kit) {
        Harness merge = setUp(kit, "gap: 10s").start();
        merge.send(at(0, "{p: 1, c: 1, _key: a, _headers: {trace: x}}"));
        merge.send(at(9, "{p: 1, c: 2}"));
        assertThat(merge.send(at(18, "{p: 2, c: 3}"))).isEmpty();

        assertThatEvents(merge.send(at(19, "{p: 2, c: 4}")))
                .containsExactly("{p: 1, all: [1, 2], _key: 1, _time: 2026-01-01T00:00:09Z}");
        assertThat(merge.events().get(0).getHeaders()).isEmpty();
    }

    @Test
    void aBusyGroupClosesAtItsMaximumWait(TestKit kit) {
        Harness merge = setUp(kit, "gap: 10s, maxWait: 12s").start();
        IntStream.range(0, 5).forEach(c -> merge.send(at(c * 6L, "{p: 1, c: " + c + "}")));

        assertThatEvents(merge.events()).containsExactly("{p: 1, all: [0, 1]}", "{p: 1, all: [2, 3]}");
    }

    @Test
    void aFullGroupIsEmittedAtOnceAndNoRowIsLost(TestKit kit) {
        Harness merge = setUp(kit, "gap: 1m, maxRows: 2").start();

        assertThatEvents(merge.send(IntStream.range(0, 5)
                        .mapToObj(c -> at(0, "{p: 1, c: " + c + "}"))
                        .toArray(TestEvent[]::new)))
                .containsExactly("{p: 1, all: [0, 1]}", "{p: 1, all: [2, 3]}");
        assertThatEvents(merge.endInput()).containsExactly("{p: 1, all: [4]}");
    }

    @Test
    void aGroupClosesWhenInputGoesQuietAlsoAfterARestart(TestKit kit) {
        Harness merge = setUp(kit, "gap: 1m").start();
        merge.send("{p: 1, c: 1}");
        merge.restart();

        assertThat(merge.advance(Duration.ofSeconds(59))).isEmpty();
        assertThatEvents(merge.advance(Duration.ofSeconds(1))).containsExactly("{p: 1, all: [1]}");
        assertThat(merge.endInput()).isEmpty();
    }

    @Test
    void lateRowsMakeAGroupTogether(TestKit kit) {
        Harness merge = setUp(kit, "gap: 10s").start();
        merge.send(at(100, "{p: 2, c: 0}"));
        merge.send(at(1, "{p: 1, c: 1}"));
        merge.send(at(2, "{p: 1, c: 2}"));

        assertThatEvents(merge.endInput()).containsExactly("{p: 1, all: [1, 2]}", "{p: 2, all: [0]}");
    }

    @Test
    void lateRowsFarApartMakeGroupsOfTheirOwnAndOneWithinTheOpenGroupJoinsIt(TestKit kit) {
        Harness merge = setUp(kit, "gap: 10s").start();
        merge.send(at(100, "{p: 1, c: 1}"));
        merge.send(at(105, "{p: 1, c: 2}"));
        merge.send(at(102, "{p: 1, c: 3}"));
        merge.send(at(95, "{p: 1, c: 4}"));
        merge.send(at(50, "{p: 1, c: 5}"));
        merge.send(at(1, "{p: 1, c: 6}"));

        assertThatEvents(merge.endInput())
                .containsExactly("{p: 1, all: [6]}", "{p: 1, all: [5]}", "{p: 1, all: [1, 2, 3, 4]}");
        assertThat(merge.events("stage.late")).map(row -> row.get("c")).containsExactly(5, 6);
    }

    @Test
    void aRowBehindEventTimeIsLateOnlyIfItsGroupHasClosed(TestKit kit) {
        Harness merge = setUp(kit, "gap: 10s").start();
        merge.send(at(0, "{p: 1, c: 1}"));
        merge.send(at(12, "{p: 9, c: 0}"));
        merge.send(at(11, "{p: 2, c: 2}"));
        merge.send(at(9, "{p: 1, c: 3}"));
        merge.send(at(10, "{p: 1, c: 4}"));
        merge.send(at(13, "{p: 2, c: 5}"));
        merge.send(at(13, "{p: 1, c: 6}"));

        assertThatEvents(merge.endInput())
                .containsExactlyInAnyOrder(
                        "{p: 1, all: [3]}", "{p: 1, all: [4, 6]}", "{p: 2, all: [2, 5]}", "{p: 9, all: [0]}");
        assertThat(merge.events("stage.late")).map(row -> row.get("c")).containsExactly(3);
    }

    @Test
    void elementsAreFilteredOrderedAndWrittenAsText(TestKit kit) {
        Harness merge = setUp(kit, "gap: 1s, where: c <> 0, orderBy: x desc, as: json-text")
                .start();
        Stream.of("{p: 1, c: 1}", "{p: 1, c: 2, x: 1}", "{p: 1, c: 0, x: 9}", "{p: 1, c: 3, x: 2}", "{p: 2, c: 0}")
                .forEach(merge::send);

        assertThatEvents(merge.endInput()).containsExactly("{p: 1, all: '[3,2,1]'}", "{p: 2, all: '[]'}");
    }

    @Test
    void aWindowOfUnmatchedRowsGivesAnEmptyArrayAndNullIsAKey(TestKit kit) {
        Harness merge = setUp(kit, "gap: 1s").start();
        Stream.of("{p: 1}", "{p: 1}", "{c: 5}").forEach(merge::send);

        assertThatEvents(merge.endInput()).containsExactlyInAnyOrder("{p: 1, all: []}", "{p: null, all: [5]}");
    }

    @Test
    void severalKeysMakeAStructKey(TestKit kit) {
        Harness merge = bare(kit, "keys: [P, x], into: all, element: {n: c}, mode: window, gap: 1s")
                .start();
        merge.send("{p: 1, x: 0.5, c: 7}");

        assertThatEvents(merge.endInput()).containsExactly("{p: 1, x: 0.5, all: [{n: 7}], _key: {p: 1, x: 0.5}}");
    }

    @Test
    void aDeliveredDeleteFollowsTheGroupThatItCloses(TestKit kit) {
        Harness merge =
                setUp(kit, "gap: 1m").changeData().set("deletes", "deliver").start();
        merge.send("{p: 1, c: 1}");

        assertThatEvents(merge.send("{p: 1, _delete: true}"))
                .containsExactly("{p: 1, all: [1]}", "{p: 1, _absent: [all], _delete: true, _key: 1}");
        assertThat(merge.endInput()).isEmpty();
    }

    @Test
    void anUncapturedColumnIsABadRecordThatLeavesItsGroupAsItWas(TestKit kit) {
        Harness merge = setUp(kit, "gap: 1m").set("onError", "skip").start();
        Stream.of("{p: 1, c: 1}", "{p: 1, _absent: [c]}", "{c: 2, _absent: [p]}")
                .forEach(merge::send);

        assertThatEvents(merge.endInput()).containsExactly("{p: 1, all: [1]}");
        assertThat(merge.skipped()).hasSize(2).allMatch(bad -> bad.error().contains("did not capture"));
    }

    @Test
    void aRowTooDeepForJsonTextDoesNotBlockItsKey(TestKit kit) {
        Harness merge = bare(kit, "keys: p, into: all, value: x, mode: window, gap: 1s, as: json-text")
                .input("p:int, x:json")
                .set("onError", "skip")
                .start();
        merge.send(Map.of(
                "p",
                1,
                "x",
                Stream.<Object>iterate(1, List::of).skip(500).findFirst().orElseThrow()));
        merge.send("{p: 1, x: 0.5}");

        assertThatEvents(merge.endInput()).containsExactly("{p: 1, all: '[0.5]'}");
        assertThat(merge.skipped()).singleElement().asString().contains("offset 0", "deep");
    }

    @Test
    void aGroupThatALaterStepRefusesTakesNoOtherWithIt(TestKit kit) {
        Harness run = Steps.start(
                kit,
                Steps.source("p:int, c:int"),
                "{id: m, stage: continuous-merge-into-array,"
                        + " with: {keys: p, into: cs, value: c, mode: window, gap: 5s}}",
                "{stage: select, with: {keep: [], set: {q: '10 / cs[1]'}}}");
        run.send(at(0, "{p: 1, c: 0}"));
        run.send(at(1, "{p: 1, c: 0}"));
        run.send(at(9, "{p: 1, c: 5}"));
        run.send(at(9, "{p: 1, c: 5}"));

        assertThatEvents(run.endInput()).containsExactly("{q: 2}");
        assertThatMessages(run.messages("dead"))
                .ignoringOtherFields()
                .containsExactly("{value: {attributes: {p: 1, cs: [0, 0]}}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maxRows: 3               | needs at least one of them
            gap: 0s                  | "gap" must be from 1ms
            maxWait: 40000d          | "maxWait" must be from 1ms
            gap: 1s, maxRows: 0      | "maxRows" must be at least 1
            gap: 1s, elementKey: c   | goes with mode: running
            """)
    void wrongOptionsAreRefused(String options, String problem, TestKit kit) {
        assertThatThrownBy(setUp(kit, options)::start).hasMessageContaining(problem);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void groupsAreThoseOfAPlainModel(long seed, TestKit kit) {
        Random random = new Random(seed);
        int gap = 2 + random.nextInt(12);
        int maxWait = 5 + random.nextInt(30);
        int maxRows = 2 + random.nextInt(6);
        Harness merge = Steps.startWith(
                kit,
                "",
                "{id: in, source: kafka, with: {topic: in, spec: 'p:int, c:int', maxDisorder: 3s}}",
                "{id: m, stage: continuous-merge-into-array, with: {keys: p, into: all, value: c, mode: window, gap: %ss, maxWait: %ss, maxRows: %s}}"
                        .formatted(gap, maxWait, maxRows));
        record Row(int p, int c, int time) {}
        List<Row> rows = new ArrayList<>();
        Map<Integer, List<List<Row>>> model = new TreeMap<>();
        for (int c = 0, clock = 0; c < 400; c++) {
            int p = random.nextInt(3);
            int time = c == 0 ? 0 : clock + random.nextInt(8) - 3;
            clock = Math.max(clock, time);
            merge.send(at(time, "{p: %s, c: %s}".formatted(p, c)));
            if (random.nextInt(20) == 0) {
                merge.restart();
            }
            rows.add(new Row(p, c, time));
        }
        rows.sort(Comparator.comparingInt(Row::time));
        for (Row row : rows) {
            List<List<Row>> groups = model.computeIfAbsent(row.p(), unused -> new ArrayList<>());
            List<Row> open = groups.isEmpty() ? List.of() : groups.get(groups.size() - 1);
            if (open.size() % maxRows == 0
                    || row.time() >= open.get(0).time() + maxWait
                    || row.time() >= open.get(open.size() - 1).time() + gap) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(row);
        }
        merge.endInput();

        model.forEach((p, groups) -> assertThat(merge.events())
                .filteredOn(event -> p.equals(event.get("p")))
                .map(event -> event.get("all"))
                .isEqualTo(groups.stream()
                        .map(group -> group.stream().map(Row::c).toList())
                        .toList()));
    }

    private static StageSetup setUp(TestKit kit, String more) {
        return bare(kit, "keys: p, into: all, value: c, mode: window, " + more);
    }

    private static StageSetup bare(TestKit kit, String options) {
        return kit.stage("continuous-merge-into-array")
                .input("p:int, c:int, x:double")
                .options("{" + options + "}");
    }
}
