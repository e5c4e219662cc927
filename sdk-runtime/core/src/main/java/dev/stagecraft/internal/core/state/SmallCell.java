package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A list or a map that is stored whole, under the key of its head. Most are small, and then take one read and one write. Once
 * one has outgrown this form, each item has a key of its own.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SmallCell(byte[] head, List<Map.Entry<byte[], byte[]>> items) {
    private static final int MOST_BYTES = 2048;

    /** The most that the tags and lengths of an item take. */
    private static final int OVERHEAD = 8;

    /** Null for a head that is stored alone. */
    static @Nullable SmallCell read(byte[] stored) {
        if (!StoredForm.SMALL_CELL.starts(stored)) {
            return null;
        }
        Unpacker in = Unpacker.versioned(StoredForm.SMALL_CELL, stored);
        return new SmallCell(in.bytes(), in.list(() -> Map.entry(in.bytes(), in.bytes())));
    }

    /** Null if they are too many. */
    static byte @Nullable [] write(byte[] head, Collection<CachedEntry> items) {
        int bytes = head.length + OVERHEAD;
        for (CachedEntry item : items) {
            bytes += item.key.length + requireNonNull(item.value).length + OVERHEAD;
            if (bytes > MOST_BYTES) {
                return null;
            }
        }
        Packer out = Packer.versioned(StoredForm.SMALL_CELL, bytes).value(head);
        return out.list(items, item -> out.value(item.key).value(item.value)).toBytes();
    }
}
