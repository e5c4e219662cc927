package dev.stagecraft.internal.core.host;

import dev.stagecraft.internal.core.stored.StoredEvents;

/** Takes the place of a {@link Shuffle} where every chain runs on one thread, so that no event is packed. */
public interface HandOver {
    void send(String step, byte[] key, StoredEvents.Stored event);
}
