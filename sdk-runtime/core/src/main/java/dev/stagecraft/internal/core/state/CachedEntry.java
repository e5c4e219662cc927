package dev.stagecraft.internal.core.state;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The latest value of one key of a store, which the store may not have yet. */
final class CachedEntry {
    /** Itself, a node of a tree, and the headers of two arrays. */
    private static final int OVERHEAD = 100;

    final byte[] key;
    byte @Nullable [] value;

    private boolean mayBeStored;
    private boolean isChanged;

    /** @param mayBeStored false if the store is known to lack the key */
    CachedEntry(byte[] key, byte @Nullable [] value, boolean mayBeStored) {
        this.key = key;
        this.value = value;
        this.mayBeStored = mayBeStored;
    }

    /** Says whether that is its first change since it was written. */
    boolean set(byte @Nullable [] latest) {
        boolean isFirst = !isChanged;
        value = latest;
        isChanged = true;
        return isFirst;
    }

    /** Whether it is gone, and the store has never heard of it. */
    boolean isVoid() {
        return value == null && !mayBeStored;
    }

    void writeBack(BiConsumer<byte[], byte @Nullable []> store) {
        if (isChanged && !isVoid()) {
            store.accept(key, value);
            mayBeStored = value != null;
        }
        isChanged = false;
    }

    /** For a change that has reached the store in another form. */
    void settle(boolean hasOwnKey) {
        isChanged = false;
        mayBeStored = hasOwnKey;
    }

    int weight() {
        return OVERHEAD + key.length + (value == null ? 0 : value.length);
    }
}
