package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.errors.SinkRejections;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.runtime.Activity;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.state.MemoryStore;
import dev.stagecraft.internal.core.state.SortedStepStore;
import dev.stagecraft.internal.core.state.StepStore;
import dev.stagecraft.internal.core.time.ChainTime;

/** The services that the operators of one instance of a chain share. Nothing about the record in hand is kept here. */
public record ChainContext(
        PipelineRuntime runtime,
        String origin,
        Host host,
        Wiring wiring,
        ChainTime time,
        Outbox outbox,
        Activity activity,
        SinkRejections sinkRejections) {
    public static ChainContext of(PipelineRuntime runtime, String origin, Host host) {
        Activity activity = new Activity();
        return new ChainContext(
                runtime,
                origin,
                host,
                new Wiring(),
                new ChainTime(runtime, origin, host),
                new Outbox(runtime.plan(), host.sender().orElse(null), activity.sending()),
                activity,
                new SinkRejections());
    }

    public Plan plan() {
        return runtime.plan();
    }

    public StepStore openStore(PlannedStep step) {
        return step.state().needsStore()
                ? host.state()
                        .orElseThrow()
                        .open(step.id(), step.state().states().keySet())
                : new SortedStepStore(new MemoryStore());
    }

    /** Tells the observer, if there is one, once the record has passed or proved bad. */
    public void report(Edge edge, RuntimeEvent event) {
        RunObserver observer = runtime.observer();
        if (observer != null && observer.wants(edge)) {
            outbox.add(new EventReport(observer, edge, event));
        }
    }

    /** An event on its way into a step, as a record of its own. */
    public EventRecord recordOf(RuntimeEvent event, String step) {
        return new EventRecord(event, before(step));
    }

    public Place before(String step) {
        return new Place(origin, host.partition(), step, null);
    }

    Place after(Edge edge) {
        return new Place(origin, host.partition(), null, edge.toString());
    }
}
