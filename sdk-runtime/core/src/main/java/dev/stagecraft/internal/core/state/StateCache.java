package dev.stagecraft.internal.core.state;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps the state that one thread's steps have used lately on the heap, with their unwritten changes. Past its capacity, the
 * cell that has been unused for longest goes.
 */
public final class StateCache {
    /** Of the heap, for all threads together. */
    private static final int SHARE = 8;

    private final long capacity;
    private final Map<CachedCell.Name, CachedCell> cells = new LinkedHashMap<>(16, 0.75f, true);
    private long used;

    /** @param capacity in bytes, by estimate */
    public StateCache(long capacity) {
        this.capacity = capacity;
    }

    public static StateCache forOneOf(int threads) {
        return new StateCache(Runtime.getRuntime().maxMemory() / SHARE / threads);
    }

    /** So small that even a short test has its state written and read back. */
    public static StateCache forATest() {
        return new StateCache(8 * 1024);
    }

    /** From here on, nothing else may write to that store. */
    public CachedStepStore over(ByteStore store) {
        return new CachedStepStore(this, store);
    }

    /** Drops the cells of stores that have closed, with their unwritten changes. */
    public void forget(Collection<CachedStepStore> stores) {
        if (!stores.isEmpty()) {
            cells.values().removeIf(cell -> {
                boolean closed = stores.contains(cell.name.owner());
                used -= closed ? cell.weight() : 0;
                return closed;
            });
        }
    }

    CachedCell cellOf(CachedCell.Name name) {
        return cells.computeIfAbsent(name, CachedCell::read);
    }

    void grow(long bytes) {
        used += bytes;
    }

    /** Never while a record's changes are put, as a cell's head and its items must reach the store together. */
    void trim() {
        while (used > capacity && !cells.isEmpty()) {
            CachedCell eldest = cells.values().iterator().next();
            eldest.name.owner().release(eldest);
            cells.remove(eldest.name);
            used -= eldest.weight();
        }
    }
}
