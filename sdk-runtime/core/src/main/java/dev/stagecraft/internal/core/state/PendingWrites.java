package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A step's store as the record in hand sees it. Its writes reach the host's store only if it passes. */
public final class PendingWrites {
    private static final byte[] NOTHING = new byte[0];

    private final StepStore store;
    private final NavigableMap<StateAddress, Optional<byte[]>> writes = new TreeMap<>(StateAddress.ORDER);
    private final List<Runnable> timerChanges = new ArrayList<>();
    private int changes;

    public PendingWrites(StepStore store) {
        this.store = store;
    }

    public StepStore store() {
        return store;
    }

    public byte @Nullable [] get(StateAddress address) {
        Optional<byte[]> written = writes.get(address);
        return written == null ? store.get(address) : written.orElse(null);
    }

    /** @param value null to delete */
    public void put(StateAddress address, byte @Nullable [] value) {
        store.checkSize(address, value == null ? NOTHING : value);
        writes.put(address, Optional.ofNullable(value));
        changes++;
    }

    /** The items of a list or a map, by their own keys, in unsigned order. */
    Collection<Map.Entry<byte[], byte[]>> itemsOf(StateAddress head) {
        return merged(store.itemsOf(head), writesAfter(head));
    }

    List<Map.Entry<byte[], byte[]>> itemsAfter(StateAddress head, byte[] item, int limit) {
        List<Map.Entry<StateAddress, Optional<byte[]>>> written = writesAfter(head.withItem(item));
        if (written.isEmpty()) {
            return store.itemsAfter(head, item, limit);
        }
        // Each of them may have deleted one that the store still has.
        int wanted = (int) Math.min(
                Integer.MAX_VALUE,
                limit
                        + written.stream()
                                .filter(write -> write.getValue().isEmpty())
                                .count());
        return merged(store.itemsAfter(head, item, wanted), written).stream()
                .limit(limit)
                .toList();
    }

    private List<Map.Entry<StateAddress, Optional<byte[]>>> writesAfter(StateAddress address) {
        List<Map.Entry<StateAddress, Optional<byte[]>>> written = new ArrayList<>();
        for (var next = writes.higherEntry(address);
                next != null && next.getKey().isInCellOf(address);
                next = writes.higherEntry(next.getKey())) {
            written.add(next);
        }
        return written;
    }

    private static Collection<Map.Entry<byte[], byte[]>> merged(
            List<Map.Entry<byte[], byte[]>> stored, List<Map.Entry<StateAddress, Optional<byte[]>>> written) {
        if (written.isEmpty()) {
            return stored;
        }
        List<Map.Entry<byte[], byte[]>> merged = new ArrayList<>(stored.size() + written.size());
        int next = 0;
        for (Map.Entry<StateAddress, Optional<byte[]>> write : written) {
            byte[] item = requireNonNull(write.getKey().item());
            for (int order;
                    next < stored.size()
                            && (order = Arrays.compareUnsigned(stored.get(next).getKey(), item)) <= 0;
                    next++) {
                if (order < 0) {
                    merged.add(stored.get(next));
                }
            }
            write.getValue().ifPresent(value -> merged.add(Map.entry(item, value)));
        }
        merged.addAll(stored.subList(next, stored.size()));
        return merged;
    }

    void addTimer(TimerQueue queue, TimerQueue.Entry timer) {
        queue.checkSize(timer);
        timerChanges.add(() -> queue.add(timer));
        changes++;
    }

    void removeTimer(TimerQueue queue, TimerQueue.Entry timer) {
        timerChanges.add(() -> queue.remove(timer));
        changes++;
    }

    /** A number that differs after each change. */
    public int changes() {
        return changes;
    }

    public void commit() {
        if (writes.isEmpty() && timerChanges.isEmpty()) {
            return;
        }
        writes.forEach((address, value) -> store.put(address, value.orElse(null)));
        timerChanges.forEach(Runnable::run);
        discard();
    }

    public void discard() {
        writes.clear();
        timerChanges.clear();
    }
}
