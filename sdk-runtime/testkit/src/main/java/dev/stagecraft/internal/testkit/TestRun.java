package dev.stagecraft.internal.testkit;

import dev.stagecraft.api.Event;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.local.LocalChains;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** Drives the runtime for a test. Nothing else in the kit knows how records are run. */
final class TestRun implements AutoCloseable {
    private static final int STOPS_IN_AN_ADVANCE = 1000;

    private final ManualClock clock;
    private final PipelineRuntime runtime;
    private final LocalState state = new LocalState();
    private LocalChains chains;
    private long tableMessages;

    /** Starts every stage. */
    TestRun(Plan plan, ManualClock clock, Recording recording) {
        this.clock = clock;
        this.runtime = new PipelineRuntime(plan, clock, new RunObserver() {
            @Override
            public void emitted(Edge edge, Event event) {
                recording.emitted(edge, event);
            }

            @Override
            public void rejected(SourceRecord record, String step, Failure failure) {
                recording.rejected(record.position(), step, failure.message());
            }
        });
        this.chains = new LocalChains(runtime, state);
    }

    void process(PlannedSource source, SourceRecord record) {
        chains.process(source, record);
    }

    void updateTable(TopicSource table, Message message) {
        state.update(runtime, table, message, 0, tableMessages++);
    }

    /**
     * Stops the clock wherever something is due, so that a timer sees the time that it was set for. It also stops at even
     * intervals, as a host does, since quiet input reaches one step of event time only after the one before it.
     */
    void advance(Duration time) {
        Instant end = clock.instant().plus(time);
        long interval = Math.max(1, time.toMillis() / STOPS_IN_AN_ADVANCE);
        for (long stop = nextStop(interval); stop < end.toEpochMilli(); stop = nextStop(interval)) {
            moveTo(Instant.ofEpochMilli(stop));
        }
        moveTo(end);
    }

    private long nextStop(long interval) {
        return Math.max(clock.millis() + 1, Math.min(chains.nextDue(), clock.millis() + interval));
    }

    private void moveTo(Instant time) {
        clock.set(time);
        chains.tick(time.toEpochMilli());
    }

    /** Only the bytes of the stores outlive it. */
    void restart() {
        chains.flush();
        chains.close();
        chains = new LocalChains(runtime, state);
    }

    void finish() {
        chains.finish();
    }

    /** Does what a host does before it commits. */
    void flush() {
        chains.flush();
    }

    /** The counters of each step's stage, by step id. */
    Map<String, Map<String, Long>> counters() {
        Map<String, Map<String, Long>> counters = new LinkedHashMap<>();
        runtime.metrics().forEach((step, metrics) -> counters.put(step, metrics.counters()));
        return counters;
    }

    @Override
    public void close() {
        chains.close();
    }
}
