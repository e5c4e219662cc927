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

    StepStore store() {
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
        List<Map.Entry<byte[], byte[]>> stored = store.itemsOf(head);
        List<Map.Entry<StateAddress, Optional<byte[]>>> written = writes.tailMap(head, false).entrySet().stream()
                .takeWhile(write -> write.getKey().isInCellOf(head))
                .toList();
        if (written.isEmpty()) {
            return stored;
        }
        Map<byte[], byte[]> merged = new TreeMap<>(Arrays::compareUnsigned);
        stored.forEach(item -> merged.put(item.getKey(), item.getValue()));
        written.forEach(write -> merged.compute(
                requireNonNull(write.getKey().item()),
                (item, old) -> write.getValue().orElse(null)));
        return merged.entrySet();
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
        writes.forEach((address, value) -> store.put(address, value.orElse(null)));
        timerChanges.forEach(Runnable::run);
        discard();
    }

    public void discard() {
        writes.clear();
        timerChanges.clear();
    }
}
