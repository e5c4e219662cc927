package dev.stagecraft.internal.core.surroundings;

import dev.stagecraft.api.Event;
import java.util.Set;

/** Where a dry run shows what a sink would write outside Kafka. */
public interface Preview {
    /** @param destinations as the step's stage names them; perhaps none */
    void show(String step, Set<String> destinations, Event event);
}
