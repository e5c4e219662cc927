package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.events.RuntimeEvent;

/** Takes events into a step, each as a record of its own. */
public interface Entrance {
    void enter(RuntimeEvent event, Arrival arrival, RecordRunner records);
}
