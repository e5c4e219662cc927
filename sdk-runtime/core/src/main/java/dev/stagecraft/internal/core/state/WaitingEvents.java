package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The queue of events that wait for their batch. */
public final class WaitingEvents {
    private final ByteStore store;
    private final List<byte[]> added = new ArrayList<>();
    private long first;
    private long next;

    public WaitingEvents(ByteStore store) {
        this.store = store;
        List<Map.Entry<byte[], byte[]>> left = store.startingWith(Region.WAITING.prefix(), Integer.MAX_VALUE);
        if (!left.isEmpty()) {
            first = Unpacker.sortableAt(left.get(0).getKey(), 1);
            next = first + left.size();
        }
    }

    /** Adds an event, if the record in hand passes. */
    public void add(byte[] event) {
        store.checkSize(keyOf(next), event);
        added.add(event);
    }

    public void commit() {
        added.forEach(event -> store.putNew(keyOf(next++), event));
        added.clear();
    }

    public void discard() {
        added.clear();
    }

    public long size() {
        return next - first;
    }

    /** Removes and gives the first events. Only between records. */
    public List<byte[]> take(int most) {
        List<byte[]> taken = new ArrayList<>();
        for (; first < next && taken.size() < most; first++) {
            taken.add(requireNonNull(store.get(keyOf(first))));
            store.put(keyOf(first), null);
        }
        return taken;
    }

    private static byte[] keyOf(long position) {
        return Region.WAITING.key().sortable(position).toBytes();
    }

    /** Whether a key of a step's store is that of a waiting event. */
    public static boolean isKey(byte[] key) {
        return key[0] == Region.WAITING.number();
    }
}
