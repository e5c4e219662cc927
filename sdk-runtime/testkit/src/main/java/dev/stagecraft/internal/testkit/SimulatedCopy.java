package dev.stagecraft.internal.testkit;

import dev.stagecraft.api.Event;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.SourceRecord;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One process of a simulated pipeline, from its start to its crash. Nothing that it does is seen before it commits. */
final class SimulatedCopy implements RunObserver {
    final PipelineRuntime runtime;
    final List<SimulatedTask> tasks = new ArrayList<>();
    private final RunObserver observer;
    private final List<Runnable> transaction = new ArrayList<>();
    private final Map<String, Map<String, Long>> counters = new LinkedHashMap<>();
    private boolean hasWorked;

    SimulatedCopy(Plan plan, Clock clock, RunObserver observer) {
        this.observer = observer;
        this.runtime = new PipelineRuntime(plan, clock, this);
        keepCounters();
    }

    void open(SimulatedTask task) {
        tasks.add(task);
        task.open(this);
    }

    void touch() {
        hasWorked = true;
    }

    boolean hasUncommitted() {
        return hasWorked;
    }

    void onCommit(Runnable effect) {
        transaction.add(effect);
    }

    void commit() {
        tasks.forEach(task -> task.chain().flush());
        tasks.forEach(SimulatedTask::commit);
        transaction.forEach(Runnable::run);
        transaction.clear();
        keepCounters();
        hasWorked = false;
    }

    private void keepCounters() {
        runtime.metrics().forEach((step, metrics) -> counters.put(step, metrics.counters()));
    }

    /** By step, as of the last commit. */
    Map<String, Map<String, Long>> counters() {
        return counters;
    }

    @Override
    public void emitted(Edge edge, Event event) {
        onCommit(() -> observer.emitted(edge, event));
    }

    @Override
    public void rejected(SourceRecord record, String step, Failure failure) {
        onCommit(() -> observer.rejected(record, step, failure));
    }
}
