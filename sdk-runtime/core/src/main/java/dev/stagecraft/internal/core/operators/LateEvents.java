package dev.stagecraft.internal.core.operators;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.state.EventClock;
import java.time.Instant;

/** Counts what a step gives to its output {@code late}, and makes it a bad record where it would be lost otherwise. */
final class LateEvents {
    private final Edge output;
    private final EventClock clock;
    private final Outbox outbox;
    private final StepMetrics metrics;
    private final boolean rejects;

    LateEvents(PlannedStep step, EventClock clock, ChainContext chain) {
        this.output = step.edgeOf(PlannedStep.LATE);
        this.clock = clock;
        this.outbox = chain.outbox();
        this.metrics = chain.runtime().metricsOf(step.id());
        this.rejects = chain.plan().exitsOf(step).containsKey(output)
                && chain.plan().definition().settings().lateEvents() == Settings.LateEvents.REJECT;
    }

    void take(RuntimeEvent event) {
        if (!rejects) {
            outbox.add(metrics::late);
            return;
        }
        metrics.late();
        throw new BadValueException(
                "the event is late: its time is %s, and event time has reached %s; either its partition is out of order, or was idle. To take it, read the output %s or set lateEvents: count; to prevent the next, raise maxDisorder on the source or the setting idleAfter"
                        .formatted(
                                Instant.EPOCH.plusNanos(event.getTime()),
                                Instant.EPOCH.plusNanos(clock.time()),
                                output));
    }
}
