package dev.stagecraft.internal.core.state;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds a store's latest writes back, so that a timer which is set and fires between two commits is never stored. */
final class WriteBuffer implements ByteStore {
    private static final int MOST_BYTES = 512 * 1024;

    private final ByteStore store;
    private final NavigableMap<byte[], CachedEntry> held = new TreeMap<>(Arrays::compareUnsigned);
    private long bytes;

    WriteBuffer(ByteStore store) {
        this.store = store;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        CachedEntry entry = held.get(key);
        return entry == null ? store.get(key) : entry.value;
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        hold(key, value, true);
    }

    @Override
    public void putNew(byte[] key, byte[] value) {
        hold(key, value, false);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
        if (!held.subMap(from, to).isEmpty()) {
            writeBack();
        }
        return store.range(from, to, limit);
    }

    @Override
    public int room() {
        return store.room();
    }

    @Override
    public void checkSize(byte[] key, byte[] value) {
        store.checkSize(key, value);
    }

    void writeBack() {
        held.values().forEach(entry -> entry.writeBack(store::put));
        held.clear();
        bytes = 0;
    }

    private void hold(byte[] key, byte @Nullable [] value, boolean mayBeStored) {
        CachedEntry entry = held.get(key);
        if (entry == null) {
            entry = new CachedEntry(key, null, mayBeStored);
            held.put(key, entry);
        } else {
            bytes -= entry.weight();
        }
        entry.set(value);
        if (entry.isVoid()) {
            held.remove(key);
        } else if ((bytes += entry.weight()) > MOST_BYTES) {
            writeBack();
        }
    }
}
