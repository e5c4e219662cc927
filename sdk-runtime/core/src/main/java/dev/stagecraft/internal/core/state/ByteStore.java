package dev.stagecraft.internal.core.state;

import dev.stagecraft.api.BadValueException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a host stores for one instance of a step: bytes by key, sorted as unsigned bytes. */
public interface ByteStore {
    byte @Nullable [] get(byte[] key);

    /** @param value null to delete */
    void put(byte[] key, byte @Nullable [] value);

    /** Like {@link #put}, for a key that is known not to be there. */
    default void putNew(byte[] key, byte[] value) {
        put(key, value);
    }

    /** The first entries from one key up to, and without, another. */
    List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit);

    /** An entry whose key and value take no more than this needs no {@link #checkSize}. */
    default int room() {
        return Integer.MAX_VALUE;
    }

    /** @throws BadValueException if the host could not keep such an entry */
    default void checkSize(byte[] key, byte[] value) {}

    /** Goes through all entries in order, a few at a time. No key may start with 0xFF. */
    default void forEach(BiConsumer<byte[], byte[]> reader) {
        byte[] end = {(byte) 0xFF};
        for (List<Map.Entry<byte[], byte[]>> page = range(new byte[0], end, 16); !page.isEmpty(); ) {
            page.forEach(entry -> reader.accept(entry.getKey(), entry.getValue()));
            byte[] last = page.get(page.size() - 1).getKey();
            page = range(Arrays.copyOf(last, last.length + 1), end, 16);
        }
    }

    /** The first entries whose keys start with a prefix, which must not be all 0xFF. */
    default List<Map.Entry<byte[], byte[]>> startingWith(byte[] prefix, int limit) {
        return range(prefix, Region.endOf(prefix), limit);
    }
}
