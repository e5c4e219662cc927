package dev.stagecraft.stages;

import static dev.stagecraft.stages.Steps.at;
import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.Aggregator;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the property test of streams leaves out: late events, the way to a result, and cost. */
@ExtendWith(TestKitExtension.class)
class WindowsTest {
    private static Harness windows(TestKit kit, String options) {
        return Steps.startWith(
                kit,
                "lateEvents: count",
                Steps.source("k:string, v:long"),
                "{id: w, stage: aggregate, with: {by: {k: k}, " + options + "}}",
                "{stage: select, with: {drop: [k, window_start, window_end], set: {from: EXTRACT(SECOND FROM window_start)}}}");
    }

    @Test
    void anEventThatMissesSomeOfItsWindowsIsLateAndStillCountsInTheOthers(TestKit kit) {
        Harness run = windows(kit, "window: 20s, hop: 10s, aggregates: {low: min(v), kinds: count(DISTINCT v)}");
        run.send(at(11, "{k: a, v: 5}"));
        assertThatEvents(run.send(at(21, "{k: a, v: 6}"))).containsExactly("{from: 0, low: 5, kinds: 1}");
        run.send(at(12, "{k: a, v: 1}"));
        run.send(at(2, "{k: a, v: 0}"));
        run.restart();

        assertThatEvents(run.endInput())
                .containsExactly("{from: 10, low: 1, kinds: 3}", "{from: 20, low: 6, kinds: 1}");
        assertThatEvents(run.events("w.late")).containsExactly("{k: a, v: 1}", "{k: a, v: 0}");
    }

    @Test
    void aWindowWhoseSumFailsHoldsUpNoLaterOne(TestKit kit) {
        Harness run = Steps.startTables(
                kit,
                Steps.source("v:long"),
                "{id: w, stage: aggregate, with: {window: 20s, hop: 10s, aggregates: {v: sum(v)}}}",
                "{stage: select, with: {keep: v}}");
        run.send(at(1, "{v: 9223372036854775807}"));
        run.send(at(11, "{v: 1}"));
        run.endInput();

        assertThatEvents(run.events()).containsExactly("{v: 9223372036854775807}", "{v: 1}");
        assertThat(run.deadLetters()).singleElement().asString().contains("too large");
    }

    @Test
    void anEventIsAddedAsOftenWhetherFourWindowsOverlapOrAThousand(TestKit kit) {
        assertThat(Stream.of("4s", "1000s").map(size -> {
                    Harness run = windows(kit, "window: " + size + ", hop: 1s, aggregates: {v: tallied(v)}");
                    Tallied.CALLS.get().set(0);
                    IntStream.range(0, 100).forEach(second -> run.send(at(second, "{k: a, v: " + second + "}")));
                    run.endInput();
                    return Tallied.CALLS.get().get();
                }))
                .allMatch(calls -> calls >= 100 && calls <= 300);
    }

    /** A sum that counts its calls. */
    @Aggregator(name = "tallied", argument = "long", total = "long", alwaysRemoves = true)
    public static final class Tallied implements AggregateFunction {
        static final ThreadLocal<AtomicInteger> CALLS = ThreadLocal.withInitial(AtomicInteger::new);

        @Override
        public Object add(@Nullable Object total, Object value) {
            CALLS.get().incrementAndGet();
            return (total == null ? 0 : (long) total) + (long) value;
        }

        @Override
        public Object remove(Object total, Object value) {
            return add(total, -(long) value);
        }
    }

    @Test
    void anEventBetweenTwoSessionsJoinsThemAndTheSecondIsDeleted(TestKit kit) {
        Harness run = windows(kit, "gap: 10s, grace: 1m, emit: updates, aggregates: {vs: array_agg(v)}");
        run.send(at(0, "{k: a, v: 1}"));
        run.send(at(20, "{k: a, v: 2}"));

        assertThatEvents(run.send(at(10, "{k: a, v: 3}")))
                .containsExactly("{from: 0, vs: [1, 3, 2]}", "{from: 20, vs: null, _delete: true}");
    }

    @Test
    void anEventThatMayBelongToAClosedSessionIsLate(TestKit kit) {
        Harness run = windows(kit, "gap: 10s, aggregates: {n: count(*)}");
        Stream.of(0, 10, 25, 30, 27, 18).forEach(second -> run.send(at(second, "{k: a, v: " + second + "}")));
        run.endInput();

        assertThatEvents(run.events()).containsExactly("{from: 0, n: 2}", "{from: 25, n: 3}");
        assertThatEvents(run.events("w.late")).containsExactly("{k: a, v: 18}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            window: 1h, zone: Europe/London | whole days or with months
            window: 1d, zone: Europe/Londn  | expected a zone
            window: 1m, hop: 2m             | from 1 to 100000 times as long
            window: 1m, gap: 2m             | only one of
            window: 1m, as: table           | takes no window
            window: 1m, having: n > 1       | emit: updates
            window: 1m, emit: updates, having: m | did you mean
            """)
    void wrongWindowsAreRefused(String options, String message, TestKit kit) {
        assertThatThrownBy(() -> windows(kit, options + ", aggregates: {n: count(*)}"))
                .hasMessageContaining(message);
    }
}
