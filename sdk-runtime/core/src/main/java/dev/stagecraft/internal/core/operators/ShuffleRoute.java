package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.host.HandOver;
import dev.stagecraft.internal.core.host.Shuffle;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.stored.StoredEvents;

/** How the events of one chain reach a shuffled step. */
interface ShuffleRoute {
    /**
     * Gives what sends an event.
     *
     * @throws BadValueException if the shuffle cannot take it
     */
    Runnable prepare(StoredEvents.Stored event, byte[] key);

    static ShuffleRoute to(PlannedStep step, ChainContext chain) {
        HandOver receiver = chain.host().handOver().orElse(null);
        if (receiver != null) {
            return (event, key) -> () -> receiver.send(step.id(), key, event);
        }
        Shuffle shuffle = chain.host().shuffle().orElseThrow();
        StoredEvents form = new StoredEvents(step.input().upstream(), chain.plan()::keysOf);
        return (event, key) -> {
            byte[] bytes = form.write(event.event(), event.channel(), event.watermark());
            shuffle.checkSize(step.id(), key, bytes);
            return () -> shuffle.send(step.id(), key, bytes);
        };
    }
}
