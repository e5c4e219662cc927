package dev.stagecraft.internal.core.metrics;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * How much one step stores in this process, over all its instances. It is measured when asked for, by the thread that
 * asks. Safe for several threads.
 */
public final class StateSize {
    /** @param entries an estimate */
    public record Reading(long bytes, long entries) {
        Reading plus(Reading other) {
            return new Reading(bytes + other.bytes, entries + other.entries);
        }
    }

    /** The store of one instance. */
    public interface Store {
        Reading measure();
    }

    private final Set<Store> stores = new HashSet<>();

    public synchronized void track(Store store) {
        stores.add(store);
    }

    /** Waits for a reading that is under way, so that the store can be closed afterwards. */
    public synchronized void untrack(Store store) {
        stores.remove(store);
    }

    /** Empty while no instance has a store here. */
    public synchronized Optional<Reading> read() {
        return stores.stream().map(Store::measure).reduce(Reading::plus);
    }
}
