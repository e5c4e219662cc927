package dev.stagecraft.internal.testkit;

import dev.stagecraft.internal.core.state.ByteStore;
import dev.stagecraft.internal.core.state.MemoryStore;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A store that can go back to its last commit. */
final class UndoableStore implements ByteStore {
    private final MemoryStore store = new MemoryStore();
    private final Deque<Runnable> undoing = new ArrayDeque<>();

    @Override
    public byte @Nullable [] get(byte[] key) {
        return store.get(key);
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        byte[] before = store.get(key);
        undoing.push(() -> store.put(key, before));
        store.put(key, value);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
        return store.range(from, to, limit);
    }

    void commit() {
        undoing.clear();
    }

    void undo() {
        undoing.forEach(Runnable::run);
        undoing.clear();
    }
}
