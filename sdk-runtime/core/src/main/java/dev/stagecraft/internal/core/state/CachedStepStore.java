package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step's store behind a {@link StateCache}. However often an entry changes, the host's store hears of it once for each
 * {@link #writeBack}, and not at all if it comes and goes in between.
 */
public final class CachedStepStore implements StepStore {
    private final StateCache cache;
    private final SortedStepStore cells;
    private final WriteBuffer buffer;
    private final StepStore unkeyed;
    private final List<CachedCell> changed = new ArrayList<>();

    /** False for a state that has never held anything. Some are there for rare cases, and asked about for every key. */
    private final Map<String, Boolean> isUsed = new HashMap<>();

    /** A stage mostly asks for one cell several times in a row. */
    private @Nullable CachedCell last;

    CachedStepStore(StateCache cache, ByteStore store) {
        this.cache = cache;
        this.cells = new SortedStepStore(store);
        this.buffer = new WriteBuffer(store);
        this.unkeyed = new SortedStepStore(buffer);
    }

    @Override
    public byte @Nullable [] get(StateAddress address) {
        if (!address.isOfHost() && !isUsed(address.state())) {
            return null;
        }
        cache.trim();
        CachedCell cell = cellOf(address);
        return isHead(address) ? cell.head() : cell.item(requireNonNull(address.item()));
    }

    @Override
    public void put(StateAddress address, byte @Nullable [] value) {
        if (!address.isOfHost()) {
            isUsed.put(address.state(), true);
        }
        CachedCell cell = cellOf(address);
        if (isHead(address)) {
            cell.putHead(value);
        } else {
            cell.putItem(requireNonNull(address.item()), value);
        }
        if (!cell.isListed) {
            cell.isListed = true;
            changed.add(cell);
        }
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> itemsOf(StateAddress head) {
        return cellOf(head).itemsAfter(null, Integer.MAX_VALUE);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> itemsAfter(StateAddress head, byte[] item, int limit) {
        return cellOf(head).itemsAfter(item, limit);
    }

    @Override
    public boolean mayHoldItems(String state) {
        writeBack();
        return cells.mayHoldItems(state);
    }

    @Override
    public void checkSize(StateAddress address, byte[] value) {
        cells.checkSize(address, value);
    }

    @Override
    public TimerQueue timers(TimerQueue.Kind kind) {
        return unkeyed.timers(kind);
    }

    @Override
    public ByteStore unkeyed() {
        return buffer;
    }

    /** Gives the host's store every change so far. */
    public void writeBack() {
        for (CachedCell cell : changed) {
            cell.writeBack();
            cell.isListed = false;
        }
        changed.clear();
        buffer.writeBack();
    }

    /** Lets go of a cell that is about to leave the cache. */
    void release(CachedCell cell) {
        if (cell.isListed) {
            writeBack();
        }
        last = null;
    }

    StateCache cache() {
        return cache;
    }

    StepStore behind() {
        return cells;
    }

    private boolean isUsed(String state) {
        Boolean known = isUsed.get(state);
        if (known == null) {
            known = cells.holdsHeads(state);
            isUsed.put(state, known);
        }
        return known;
    }

    private static boolean isHead(StateAddress address) {
        return address.item() == null || address.isOfHost();
    }

    private CachedCell cellOf(StateAddress address) {
        CachedCell cell = last;
        if (cell == null
                || !address.isInCellOf(cell.name.head())
                || (address.isOfHost()
                        && !Arrays.equals(address.item(), cell.name.head().item()))) {
            cell = cache.cellOf(new CachedCell.Name(
                    this, isHead(address) ? address : new StateAddress(address.state(), address.key(), null)));
            last = cell;
        }
        return cell;
    }
}
