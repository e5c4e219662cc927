package dev.stagecraft.stages;

import static dev.stagecraft.stages.Steps.at;
import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.Event;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.StageSetup;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
class AggregateTest {
    private static final String COUNT = "by: {g: g}, aggregates: {events: count(*)}";
    private static final String ALL = "by: {g: g}, aggregates: {events: count(*), values: COUNT( n ), sum: sum(n),"
            + " min: min(n), max: max(n), avg: avg(n), first: first(n), last: last(n)}";

    @Test
    void aGroupOfNullsHasCountsAndNothingElse(TestKit kit) {
        assertThatEvents(setUp(kit, ALL).start().send("{g: a, _key: other}"))
                .containsExactly("{g: a, events: 1, values: 0, sum: null, min: null, max: null, avg: null,"
                        + " first: null, last: null, _key: a}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum | int          | 2147483647 | 1          | long          | 2147483648
            sum | float        | 0.5        | 0.25       | double        | 0.75
            sum | decimal(3,2) | 9.99       | 0.11       | decimal(38,2) | 10.10
            avg | decimal(3,2) | 9.99       | 9.98       | decimal(7,6)  | 9.985000
            avg | int          | 1          | 2          | double        | 1.5
            min | string       | b          | a          | string        | a
            max | date         | 2026-02-01 | 2025-12-31 | date          | 2026-02-01
            first | array<int> | [1]        | [2]        | array<int>    | [1]
            """)
    void resultsHaveATypeThatHoldsThem(
            String function, String type, String one, String other, String resultType, String result, TestKit kit) {
        Harness totals = setUp(kit, "aggregates: {r: " + function + "(n)}")
                .input("n:" + type)
                .start();
        totals.send("{n: " + one + "}");
        totals.restart();
        Event last = totals.send("{n: " + other + "}").get(0);

        assertThat(last.getSpec()).hasToString("r:" + resultType);
        assertThat(last.get("r")).hasToString(result);
        assertThat(last.getKey()).isNull();
    }

    @Test
    void anOverflowOrAnUncapturedColumnIsABadRecordThatCountsNowhere(TestKit kit) {
        Harness totals = setUp(kit, "aggregates: {events: count(*), sum: sum(n)}")
                .input("n:long")
                .set("onError", "skip")
                .start();
        Stream.of("{n: 9223372036854775807}", "{n: 1}", "{_absent: [n]}").forEach(totals::send);

        assertThatEvents(totals.send("{n: -7}")).containsExactly("{events: 2, sum: 9223372036854775800}");
        assertThat(totals.skipped().get(0).error()).contains("sum(n)", "too large");
        assertThat(totals.skipped().get(1).error()).contains("did not capture");
    }

    @Test
    void aggregatesThatLookAlikeAreKeptApart(TestKit kit) {
        Harness totals = setUp(kit, "aggregates: {x: sum(`a-b`), y: sum(a-b), z: sum(a-b), q: \"count(')')\"}")
                .input("a:int, b:int, `a-b`:int")
                .start();

        assertThatEvents(totals.send("{a: 5, b: 3, a-b: 100}")).containsExactly("{x: 100, y: 2, z: 2, q: 1}");
    }

    @Test
    void runningTotalsExpireAfterTheirLastEvent(TestKit kit) {
        Harness totals = setUp(kit, COUNT + ", expireAfter: 1h").start();
        for (int minutes : new int[] {0, 59, 59, 60}) {
            totals.advance(Duration.ofMinutes(minutes));
            totals.send("{g: a}");
        }

        assertThat(totals.events()).map(event -> event.getLong("events")).containsExactly(1L, 2L, 3L, 1L);
    }

    @Test
    void aWindowEmitsOnceAfterItsGraceAndLateEventsAreRoutedAndCounted(TestKit kit) {
        Harness totals = setUp(kit, COUNT + ", window: 1m, grace: 10s").start();
        Stream.of(at(0, "{g: a}"), at(69, "{g: b}"), at(59, "{g: a}")).forEach(totals::send);
        assertThat(totals.events()).isEmpty();

        assertThatEvents(totals.send(at(70, "{g: b}")))
                .containsExactly("{g: a, window_start: 2026-01-01T00:00:00Z, window_end: 2026-01-01T00:01:00Z,"
                        + " events: 2, _key: a, _time: 2026-01-01T00:00:59.999Z}");
        totals.restart();
        assertThat(totals.send(at(59, "{g: a, n: 7, _key: k}"))).isEmpty();
        assertThatEvents(totals.events("stage.late")).containsExactly("{g: a, n: 7, _key: k}");
        assertThat(totals.counters()).containsEntry("late", 1L);
    }

    @Test
    void distinctValuesAreKeptApartByWindow(TestKit kit) {
        Harness totals = setUp(
                        kit,
                        "window: 1m, grace: 1m, aggregates: {kinds: count(DISTINCT n), all: 'array_agg(n ORDER BY n DESC) FILTER (WHERE n > 1)'}")
                .start();

        Stream.of(at(0, "{n: 2}"), at(60, "{n: 2}"), at(1, "{n: 1}"), at(2, "{n: 3}"), at(3, "{n: 2}"))
                .forEach(totals::send);

        assertThatEvents(totals.endInput())
                .ignoringOtherFields()
                .containsExactly("{kinds: 3, all: [3, 2, 2]}", "{kinds: 1, all: [2]}");
    }

    @Test
    void distinctValuesExpireWithTheirTotals(TestKit kit) {
        Harness totals = setUp(kit, "expireAfter: 1h, aggregates: {kinds: count(DISTINCT n)}")
                .start();
        totals.send("{n: 1}");
        for (String event : List.of("{}", "{}", "{n: 1}", "{n: 2}")) {
            totals.advance(Duration.ofMinutes(59));
            totals.send(event);
        }
        totals.advance(Duration.ofMinutes(60));
        totals.send("{n: 1}");

        assertThat(totals.events()).map(event -> event.getLong("kinds")).containsExactly(1L, 1L, 1L, 1L, 2L, 1L);
    }

    @Test
    void aWindowBefore1970ClosesWhenInputGoesQuiet(TestKit kit) {
        Harness totals =
                setUp(kit, "aggregates: {events: count(*)}, window: 1m").start();
        totals.send("{_time: 1969-12-31T23:59:30Z}");

        assertThat(totals.advance(Duration.ofSeconds(29))).isEmpty();
        assertThatEvents(totals.advance(Duration.ofSeconds(1)))
                .containsExactly("{window_start: 1969-12-31T23:59:00Z, window_end: 1970-01-01T00:00:00Z, events: 1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {k: UPPER(g)}          | {k: A, _key: A}
            {k: _key}              | {k: own, _key: own}
            {k: _topic}            | {k: input, _key: input}
            {k: "'all'"}           | {k: all, _key: all}
            {k: g, m: n % 2}       | {k: a, m: 1, _key: {k: a, m: 1}}
            {k: g, m: g}           | {k: a, m: a, _key: {k: a, m: a}}
            {g: n, n: g}           | {g: 3, n: a, _key: {g: 3, n: a}}
            {k: _key, m: G}        | {k: own, m: a, _key: {k: own, m: a}}
            """)
    void aWindowKnowsItsGroupWhateverItIsMadeFrom(String by, String expected, TestKit kit) {
        Harness totals = setUp(kit, "by: " + by + ", aggregates: {events: count(*)}, window: 1m")
                .start();
        totals.send("{g: a, n: 3, _key: own}");

        assertThatEvents(totals.endInput()).ignoringOtherFields().containsExactly(expected);
    }

    @Test
    void aWindowKnowsAGroupThatTheStepMaps(TestKit kit) {
        Harness totals =
                setUp(kit, COUNT + ", window: 1m").set("map", "{g: n + 1}").start();
        totals.send("{g: a, n: 3}");

        assertThatEvents(totals.endInput()).ignoringOtherFields().containsExactly("{g: 4, _key: 4}");
    }

    @Test
    void windowsAddUpToLongerOnesWithNothingLate(TestKit kit) {
        Harness run = Steps.start(
                kit,
                Steps.source("g:string"),
                "{id: minutes, stage: aggregate, with: {" + COUNT + ", window: 1m}}",
                "{id: all, stage: aggregate, with: {aggregates: {sum: sum(events)}, window: 2m}}");
        IntStream.range(0, 24).forEach(i -> run.send(at(i * 10L, "{g: g" + i % 5 + "}")));
        run.advance(Duration.ofHours(1));

        assertThatEvents(run.events()).ignoringOtherFields().containsExactly("{sum: 12}", "{sum: 12}");
    }

    @Test
    void changeDataNeedsAChoiceAndADeliveredDeleteCounts(TestKit kit) {
        StageSetup setUp = setUp(kit, COUNT).changeData();

        assertThatThrownBy(setUp::start).hasMessageContaining("deletes: around");
        assertThatEvents(setUp.set("deletes", "deliver").start().send("{g: a, _delete: true}"))
                .containsExactly("{g: a, events: 1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aggregates: {}                                         | needs at least one
            aggregates: {r: median(n)}                             | aggregates.r: expected one call of count
            aggregates: {r: sum(n) / count(n)}                     | compute more from it in a later select
            aggregates: {r: count(n ORDER BY n)}                   | take an ORDER BY
            aggregates: {r: sum(g)}                                | expected a number, but g is string
            aggregates: {r: sum(m)}                                | aggregates.r: no attribute "m"
            aggregates: {r: max(_headers)}                         | has no order
            aggregates: {g: count(*)}, by: {g: g}                  | "g" is declared twice
            aggregates: {r: count(*)}, grace: 1s                   | needs a "window"
            aggregates: {r: count(*)}, window: 0s                  | "window" must be from 1ms
            aggregates: {r: count(*)}, window: 1s, expireAfter: 1h | needs no "expireAfter"
            """)
    void wrongOptionsAreRefused(String options, String problem, TestKit kit) {
        assertThatThrownBy(setUp(kit, options)::start).hasMessageContaining(problem);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void totalsAreThoseOfAPlainModel(long seed, TestKit kit) {
        Random random = new Random(seed);
        int grace = random.nextInt(6);
        Harness running = setUp(kit, ALL).start();
        Harness windowed =
                setUp(kit, ALL + ", window: 20s, grace: " + grace + "s").start();
        Map<String, List<Integer>> groups = new HashMap<>();
        Map<Integer, Map<String, List<Integer>>> windows = new TreeMap<>();
        int late = 0;
        for (int i = 0, clock = 20; i < 400; i++) {
            String g = "g" + random.nextInt(3);
            Integer n = random.nextInt(4) == 0 ? null : random.nextInt(200) - 100;
            int time = i == 0 ? clock : clock + random.nextInt(16) - 11;
            TestEvent event = at(time, "{g: %s, n: %s}".formatted(g, n));
            if (random.nextInt(20) == 0) {
                running.restart();
                windowed.restart();
            }
            groups.computeIfAbsent(g, unused -> new ArrayList<>()).add(n);
            assertThatEvents(running.send(event)).containsExactly(totalsOf(g, groups.get(g)));

            windowed.send(event);
            if ((time / 20 + 1) * 20 + grace <= clock) {
                late++;
            } else {
                windows.computeIfAbsent(time / 20, unused -> new TreeMap<>())
                        .computeIfAbsent(g, unused -> new ArrayList<>())
                        .add(n);
            }
            clock = Math.max(clock, time);
        }
        windowed.endInput();

        assertThat(windowed.events("stage.late")).isNotEmpty().hasSize(late);
        assertThatEvents(windowed.events())
                .ignoringOtherFields()
                .containsExactly(windows.values().stream()
                        .flatMap(window -> window.entrySet().stream())
                        .map(group -> totalsOf(group.getKey(), group.getValue()))
                        .toArray());
    }

    private static Map<String, Object> totalsOf(String g, List<Integer> all) {
        List<Integer> values = all.stream().filter(Objects::nonNull).toList();
        Optional<Integer> sum = values.stream().reduce(Integer::sum);
        Map<String, Object> totals = new HashMap<>(Map.of("g", g, "events", all.size(), "values", values.size()));
        totals.put("sum", sum.orElse(null));
        totals.put("avg", sum.map(total -> (double) total / values.size()).orElse(null));
        totals.put("min", values.stream().reduce(Math::min).orElse(null));
        totals.put("max", values.stream().reduce(Math::max).orElse(null));
        totals.put("first", values.stream().findFirst().orElse(null));
        totals.put("last", values.stream().reduce((earlier, later) -> later).orElse(null));
        return totals;
    }

    private static StageSetup setUp(TestKit kit, String options) {
        return kit.stage("aggregate").input("g:string, n:int").options("{" + options + "}");
    }
}
