package dev.stagecraft.internal.core.state;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A step's store in one sorted map of bytes, laid out in {@link Region}s. */
public final class SortedStepStore implements StepStore {
    private final ByteStore store;
    private final Map<String, byte[]> prefixes = new HashMap<>();

    public SortedStepStore(ByteStore store) {
        this.store = store;
    }

    @Override
    public byte @Nullable [] get(StateAddress address) {
        return store.get(keyOf(address));
    }

    @Override
    public void put(StateAddress address, byte @Nullable [] value) {
        store.put(keyOf(address), value);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> itemsOf(StateAddress head) {
        return itemsFrom(head, new byte[0], Integer.MAX_VALUE);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> itemsAfter(StateAddress head, byte[] item, int limit) {
        return itemsFrom(head, Arrays.copyOf(item, item.length + 1), limit);
    }

    @Override
    public boolean mayHoldItems(String state) {
        return !store.startingWith(Region.ITEMS.key().text(state).toBytes(), 1).isEmpty();
    }

    boolean holdsHeads(String state) {
        return !store.startingWith(headPrefixOf(state), 1).isEmpty();
    }

    private List<Map.Entry<byte[], byte[]>> itemsFrom(StateAddress head, byte[] first, int limit) {
        byte[] prefix = keyOf(head.withItem(new byte[0]));
        return store.range(keyOf(head.withItem(first)), Region.endOf(prefix), limit).stream()
                .map(item -> Map.entry(
                        Arrays.copyOfRange(item.getKey(), prefix.length, item.getKey().length), item.getValue()))
                .toList();
    }

    @Override
    public void checkSize(StateAddress address, byte[] value) {
        byte[] item = address.item();
        // The name takes up to three bytes a character, after the region and its length.
        long most = 8
                + 3L * address.state().length()
                + address.key().length
                + (item == null ? 0 : item.length)
                + value.length;
        if (most > store.room()) {
            store.checkSize(keyOf(address), value);
        }
    }

    @Override
    public TimerQueue timers(TimerQueue.Kind kind) {
        return new SortedTimerQueue(
                store,
                switch (kind) {
                    case EVENT_TIME -> Region.EVENT_TIMERS;
                    case WALL_CLOCK -> Region.WALL_TIMERS;
                    case SWEEP -> Region.SWEEPS;
                });
    }

    @Override
    public ByteStore unkeyed() {
        return store;
    }

    /** How the keys of a state's heads start. */
    static byte[] headPrefixOf(String state) {
        return Region.HEADS.key().text(state).toBytes();
    }

    private byte[] keyOf(StateAddress address) {
        byte[] prefix = prefixes.computeIfAbsent(address.state(), SortedStepStore::headPrefixOf);
        byte[] item = address.item();
        ByteBuffer key = ByteBuffer.allocate(prefix.length + address.key().length + (item == null ? 0 : item.length));
        key.put(prefix).put(address.key());
        return (item == null ? key : key.put(item).put(0, Region.ITEMS.number())).array();
    }
}
