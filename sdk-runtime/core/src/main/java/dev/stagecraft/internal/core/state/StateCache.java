package dev.stagecraft.internal.core.state;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/**
 * Keeps the state that one thread's steps have used lately on the heap, with their unwritten changes. Past its capacity, cells
 * go in the order in which they came, but one that was used again gets another turn. A strict order of use would change
 * pointers with every read, and the collector would have to follow them all.
 */
public final class StateCache {
    /** Of the heap, for all threads together. */
    private static final int SHARE = 8;

    private final long capacity;
    private final Map<CachedCell.Name, CachedCell> cells = new HashMap<>();
    private final Queue<CachedCell> turns = new ArrayDeque<>();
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
            turns.removeIf(cell -> {
                boolean closed = stores.contains(cell.name.owner());
                if (closed) {
                    drop(cell);
                }
                return closed;
            });
        }
    }

    CachedCell cellOf(CachedCell.Name name) {
        CachedCell cell = cells.get(name);
        if (cell == null) {
            cell = CachedCell.read(name);
            cells.put(name, cell);
            turns.add(cell);
        } else {
            cell.isUsedAgain = true;
        }
        return cell;
    }

    void grow(long bytes) {
        used += bytes;
    }

    /** Never while a record's changes are put, as a cell's head and its items must reach the store together. */
    void trim() {
        while (used > capacity && !cells.isEmpty()) {
            CachedCell eldest = turns.remove();
            if (eldest.isUsedAgain) {
                eldest.isUsedAgain = false;
                turns.add(eldest);
            } else {
                eldest.name.owner().release(eldest);
                drop(eldest);
            }
        }
    }

    private void drop(CachedCell cell) {
        cells.remove(cell.name);
        used -= cell.weight();
    }
}
