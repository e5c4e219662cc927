package dev.stagecraft.internal.testkit;

import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.local.LocalChains;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.Message;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** One partition in one copy, which works off each record as it comes. */
final class SingleTaskRun implements TestRun {
    private final PipelineRuntime runtime;
    private final LocalState state = new LocalState();
    private LocalChains chains;
    private long tableMessages;

    /** Starts every stage. */
    SingleTaskRun(Plan plan, Clock clock, RunObserver observer) {
        this.runtime = new PipelineRuntime(plan, clock, observer);
        this.chains = new LocalChains(runtime, state);
    }

    @Override
    public void process(PlannedSource source, SourceRecord record) {
        chains.process(source, record);
    }

    @Override
    public void read(FileSource source, Predicate<Runnable> runner) {
        chains.read(source, runner);
    }

    @Override
    public void replay(Letter letter, Place place) {
        chains.replay(letter, place);
    }

    @Override
    public void settle() {}

    @Override
    public void updateTable(TopicSource table, Message message) {
        state.update(runtime, table, message, 0, tableMessages++);
    }

    @Override
    public long nextDue() {
        return chains.nextDue();
    }

    @Override
    public void tick() {
        chains.noteCaughtUp();
        chains.tick();
    }

    @Override
    public void restart() {
        chains.flush();
        chains.close();
        chains = new LocalChains(runtime, state);
    }

    @Override
    public void finish() {
        chains.finish();
    }

    @Override
    public void flush() {
        chains.flush();
    }

    @Override
    public Map<String, Map<String, Long>> counters() {
        Map<String, Map<String, Long>> counters = new LinkedHashMap<>();
        runtime.metrics().forEach((step, metrics) -> counters.put(step, metrics.counters()));
        return counters;
    }

    @Override
    public void close() {
        chains.close();
    }
}
