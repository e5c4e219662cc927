package dev.stagecraft.internal.core.host;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;

/** Takes the events that leave a pipeline for the job or connector around it. */
public interface Exits {
    /**
     * Readies an event that leaves by one of the plan's {@linkplain Plan#exitsOf exits}.
     *
     * @return what hands it over, should its record pass
     * @throws BadValueException if the host could not take it
     */
    Runnable prepare(Edge exit, RuntimeEvent event);
}
