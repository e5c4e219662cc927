package dev.stagecraft.stages;

import static dev.stagecraft.stages.Steps.at;
import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.Simulation;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When windows close and which events are late, on several partitions and files. */
@ExtendWith(TestKitExtension.class)
class EventTimeTest {
    private static final Simulation SIMULATION = new Simulation().seeds(8);
    private static final String SOURCE = Steps.source("k:int, t:timestamp");
    private static final String COUNT =
            "{id: n, stage: aggregate, with: {by: {k: k}, window: 1m, aggregates: {n: count(*)}}}";

    /** Sets the time without saying so, as a plugin of the first release may. */
    @Stage(name = "restamp")
    public static final class Restamp implements EventProcessor {
        private ProcessorContext context;

        @Override
        public void init(ProcessorContext context, Map<String, String> config) {
            this.context = context;
        }

        @Override
        public Event processEvent(Event event) {
            return context.newEvent().time(event.getInstant("t")).build();
        }
    }

    @Test
    void hitsAnHourApartOverThreePartitionsAreEachAGroup() {
        SIMULATION.run(kit -> {
            Harness run = Steps.start(
                    kit,
                    SOURCE,
                    "{id: m, stage: continuous-merge-into-array, with: {mode: window, gap: 2m, keys: k, into: ts, value: t}}");
            IntStream.range(0, 12)
                    .forEach(hour -> run.send(
                            at(3600L * hour, "{k: 1, t: 2020-01-01T00:00:00Z}").partition(hour % 3)));

            assertThat(run.endInput())
                    .hasSize(12)
                    .allMatch(group -> group.getList("ts", Instant.class).size() == 1);
        });
    }

    @Test
    void aRowThatBridgesTwoGroupsJoinsThem() {
        SIMULATION.run(kit -> {
            Harness run = Steps.startWith(
                    kit,
                    "",
                    Steps.source("k:int, c:int"),
                    "{id: m, stage: continuous-merge-into-array, with: {mode: window, gap: 2m, keys: k, into: cs, value: c}}");
            run.send(at(0, "{k: 1, c: 1}").partition(0));
            run.send(at(200, "{k: 1, c: 3}").partition(0));
            run.flush();
            run.send(at(100, "{k: 1, c: 2}").partition(1));

            assertThatEvents(run.endInput()).containsExactly("{k: 1, cs: [1, 2, 3]}");
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''          | {stage: select, with: {time: t}}
            ''          | {stage: restamp}
            ', time: t' | {stage: filter, with: {where: k = 1}}
            """)
    void twoFilesOfOneDayAreBothCounted(String option, String step, TestKit kit) {
        String day = IntStream.range(0, 24)
                .mapToObj("1,2025-03-01T%02d:30:00Z\n"::formatted)
                .collect(joining("", "k,t\n", ""));
        Harness run = Steps.startWith(
                kit.register(Restamp.class).resource("days/a.csv", day).resource("days/b.csv", day),
                "",
                "{id: in, source: file, with: {path: days, spec: 'k:int, t:timestamp'" + option + "}}",
                step,
                COUNT.replace("1m", "1h"));

        assertThat(run.read("in")).hasSize(23);
        run.endInput();

        assertThat(run.events()).hasSize(24).allMatch(hour -> hour.getLong("n") == 2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ', time: t' | {stage: select}
            ''          | {stage: select, with: {time: t}}
            """)
    void aFileThatStartsLaterHoldsOnlyLaterWindowsOpen(String option, String step, TestKit kit) {
        Harness run = Steps.startWith(
                kit.resource("hdfs://nn/days/a.csv", "k,t\n1,2025-03-01T00:00:00Z\n1,2025-03-01T12:00:00Z\n1,\n")
                        .resource("hdfs://nn/days/b.csv", "k,t\n1,2025-03-02T00:00:00Z\n"),
                "",
                "{id: in, source: file, with: {path: 'hdfs://nn/days', spec: 'k:int, t:timestamp'" + option + "}}",
                step,
                COUNT);

        assertThatThrownBy(() -> run.read("in"))
                .hasMessageContaining("a.csv, line 4")
                .hasMessageContaining("t is null");
        assertThat(run.events()).hasSize(1);
    }

    @Test
    void anUnreadFileHoldsNothingBackWhereTheTimeIsThatOfReading(TestKit kit) {
        Harness run = Steps.startWith(
                kit.resource("days/a.csv", "k\n1\n1\n").resource("days/b.csv", "k\nx\n"),
                "",
                "{id: in, source: file, with: {path: days, spec: 'k:int'}}",
                "{id: m, stage: continuous-merge-into-array, with: {mode: window, gap: 2m, maxRows: 2, keys: k, into: ks, value: k}}");

        assertThatThrownBy(() -> run.read("in")).hasMessageContaining("b.csv");
        assertThat(run.events()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stage: pass-undeclared         | stage: select
            stage: select, with: {time: t} | stage: select, with: {time: t}
            """)
    void aBranchThatNoEventTakesCountsAsIdle(String rare, String busy) {
        SIMULATION.run(kit -> {
            Harness run = Steps.startWith(
                    kit.register(WatermarkPropertyTest.PassUndeclared.class),
                    "",
                    SOURCE,
                    "{stage: filter, with: {where: k = 0}}",
                    "{id: rare, " + rare + "}",
                    "{id: busy, from: in, " + busy + "}",
                    COUNT.replace("id: n,", "id: n, from: [rare, busy],"));
            for (int partition = 0; partition < 3; partition++) {
                run.send(at(0, "{k: 1, t: 2026-01-01T00:00:00Z}").partition(partition));
                run.send(at(60, "{k: 1, t: 2026-01-01T00:01:00Z}").partition(partition));
            }

            assertThatEvents(run.advance(Duration.ofSeconds(5)))
                    .ignoringOtherFields()
                    .containsExactly("{n: 3}");
        });
    }

    @Test
    void aPartitionIsNeverIdleIfTheSettingSaysSo() {
        SIMULATION.run(kit -> {
            Harness run = Steps.startWith(kit, "idleAfter: never", SOURCE, COUNT);
            run.send(at(0, "{k: 1}").partition(0));
            run.send(at(60, "{k: 1}").partition(0));

            assertThat(run.advance(Duration.ofDays(1))).isEmpty();
        });
    }

    @Test
    void aProducerThatStallsAndCatchesUpLosesNothing() {
        SIMULATION.run(kit -> {
            Harness run = Steps.startWith(kit, "", SOURCE, COUNT.replace("1m", "10s"));
            IntStream.range(0, 3).forEach(partition -> run.send(at(0, "{k: 1}").partition(partition)));
            assertThat(run.advance(Duration.ofSeconds(40))).isEmpty();
            // It flushes one partition after the other.
            for (int partition = 0; partition < 3; partition++) {
                for (int second = 1; second < 40; second++) {
                    run.send(at(second, "{k: 1}").partition(partition));
                }
                run.advance(Duration.ofSeconds(1));
            }

            assertThat(run.events()).hasSize(3).allMatch(window -> window.getLong("n") == 30);
        });
    }

    @Test
    void anIdlePartitionHoldsTimeBackOnlyForAWhile() {
        SIMULATION.run(kit -> {
            Harness run = Steps.startWith(kit, "idleAfter: 20s", SOURCE, COUNT);
            run.send(at(0, "{k: 1}").partition(0));
            run.send(at(60, "{k: 1}").partition(0));

            assertThat(run.advance(Duration.ofMillis(9_900))).isEmpty();
            assertThat(run.advance(Duration.ofMillis(100))).hasSize(1);
            assertThat(run.advance(Duration.ofHours(1))).isEmpty();
        });
    }

    @Test
    void partitionsThatStopTogetherAreNotIdle() {
        SIMULATION.run(kit -> {
            Harness run = Steps.startWith(kit, "", SOURCE, COUNT);
            run.send(at(0, "{k: 1}").partition(0));
            run.send(at(600, "{k: 1}").partition(1));
            run.send(at(600, "{k: 1}").partition(2));
            run.restart();

            assertThat(run.advance(Duration.ofHours(1))).isEmpty();
        });
    }

    @Test
    void aQuietSourceGoesOnWithTheClockIfItSaysSo() {
        SIMULATION.run(kit -> {
            Harness run = Steps.startWith(
                    kit,
                    "",
                    "{id: in, source: kafka, with: {topic: in, spec: 'k:int', quietAfter: 5s}}",
                    COUNT.replace("window: 1m", "window: 30s, grace: 5s"),
                    "{id: all, stage: aggregate, with: {window: 1m, aggregates: {n: sum(n)}}}");
            IntStream.range(0, 6).forEach(k -> run.send(at(0, "{k: " + k + "}")));

            assertThat(run.advance(Duration.ofMillis(64_900))).isEmpty();
            assertThatEvents(run.advance(Duration.ofMillis(100)))
                    .ignoringOtherFields()
                    .containsExactly("{n: 6}");
        });
    }

    @ParameterizedTest
    @CsvSource({"never, 0", "5s, 1"})
    void aSilentSourceHoldsAnotherBackUnlessItCountsAsQuiet(String quietAfter, int closed, TestKit kit) {
        Harness run = Steps.startWith(
                kit,
                "",
                SOURCE,
                "{id: silent, source: kafka, with: {topic: other, spec: 'k:int, t:timestamp', quietAfter: " + quietAfter
                        + "}}",
                COUNT.replace("id: n,", "id: n, from: [in, silent],"));
        run.sendTo("in", at(0, "{k: 1}"));
        run.sendTo("in", at(60, "{k: 1}"));

        assertThat(run.advance(Duration.ofSeconds(6))).hasSize(closed);
    }

    @ParameterizedTest
    @CsvSource({"1d, 0", "10m, 1"})
    void oneEventFromAWrongTimeZoneMakesNoOtherLate(String maxAhead, int refused, TestKit kit) {
        Harness run =
                Steps.startWith(kit, "maxAhead: " + maxAhead, SOURCE, COUNT.replace("id: n,", "id: n, onError: skip,"));
        Instant now = Instant.now().truncatedTo(ChronoUnit.MINUTES);
        for (Instant time : List.of(now, now.plus(Duration.ofHours(8)), now.plusSeconds(1), now.plusSeconds(2))) {
            run.send(TestEvent.of("{k: 1}").time(time));
        }

        assertThat(run.endInput().get(0).getLong("n")).isEqualTo(3);
        assertThat(run.skipped()).hasSize(refused).allMatch(bad -> bad.error().contains("maxAhead allows, 10m"));
    }

    @Test
    void aLateEventThatNoStepReadsIsABadRecord(TestKit kit) {
        Harness run = Steps.startWith(kit, "", SOURCE, COUNT);
        run.send(at(60, "{k: 1}"));

        assertThatThrownBy(() -> run.send(at(59, "{k: 1}")))
                .hasMessageContaining("is late: its time is 2026-01-01T00:00:59Z")
                .hasMessageContaining("n.late");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lateEvents: count | n
            ''                | n.late
            """)
    void aLateEventIsNoBadRecordIfItIsReadOrToBeCounted(String settings, String read, TestKit kit) {
        Harness run = Steps.startWith(kit, settings, SOURCE, COUNT, "{stage: select, from: " + read + "}");
        run.send(at(60, "{k: 1}"));
        run.send(at(59, "{k: 2}"));

        assertThatEvents(run.events("n.late")).containsExactly("{k: 2, t: null}");
    }

    @Test
    void theStatedDisorderIsNotLate(TestKit kit) {
        Harness run = Steps.startWith(
                kit, "", "{id: in, source: kafka, with: {topic: in, spec: 'k:int', maxDisorder: 5s}}", COUNT);
        run.send(at(64, "{k: 1}"));
        run.send(at(59, "{k: 1}"));

        assertThatEvents(run.send(at(65, "{k: 1}")))
                .ignoringOtherFields()
                .containsExactly("{n: 1, window_start: 2026-01-01T00:00:00Z}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{stage: restamp}", "{stage: select, with: {time: t}}"})
    void aTimeThatAStageSetsHasAWatermarkOfItsOwn(String step) {
        SIMULATION.run(kit -> {
            Harness run = Steps.startWith(kit.register(Restamp.class), "", SOURCE, step, COUNT);
            for (int i = 0; i < 90; i++) {
                run.send(TestEvent.of(Map.of("k", 1, "t", Instant.EPOCH.plusSeconds(10L * i)))
                        .partition(i % 3));
            }

            assertThat(run.events()).hasSize(14).allMatch(minute -> minute.getLong("n") == 6);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            time: k                 | expected a timestamp, but k is int
            time: tt                | did you mean "t"
            quietAfter: soon        | or write never
            maxDisorder: 40000d     | up to 36500d
            format: goldengate-json | write as: stream
            """)
    void wrongOptionsOfASourceAreRefused(String option, String problem, TestKit kit) {
        assertThatThrownBy(() -> Steps.startWith(
                        kit,
                        "",
                        "{id: in, source: kafka, with: {topic: in, spec: 'k:int, t:timestamp', " + option + "}}",
                        COUNT))
                .hasMessageContaining(problem);
    }
}
