package dev.stagecraft.internal.core.state;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Fills one store with what several instances of a step have stored, for a host that runs a single instance. */
public final class MergedStore {
    private final ByteStore target;

    /** By partition, what each instance has of its own. Their keyed entries do not collide. */
    private final Map<Integer, MemoryStore> unkeyed = new TreeMap<>();

    public MergedStore(ByteStore target) {
        this.target = target;
    }

    /** @param value null to delete */
    public void put(int partition, byte[] key, byte @Nullable [] value) {
        if (key[0] == Region.EVENT_CLOCK.number() || key[0] == Region.WAITING.number()) {
            unkeyed.computeIfAbsent(partition, unused -> new MemoryStore()).put(key, value);
        } else if (key[0] != Region.WATERMARKS.number()) {
            // The senders of those are other tasks here, and give their own.
            target.put(key, value);
        }
    }

    /** Queues all waiting events, and takes the earliest event time. */
    public void finish() {
        WaitingEvents all = new WaitingEvents(target);
        unkeyed.values()
                .forEach(own -> new WaitingEvents(own).take(Integer.MAX_VALUE).forEach(all::add));
        all.commit();
        unkeyed.values().stream()
                .mapToLong(own -> new EventClock(own).time())
                .min()
                .ifPresent(new EventClock(target)::reach);
    }
}
