package dev.stagecraft.internal.core.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A store on the heap, for the in-process host. */
public final class MemoryStore implements ByteStore {
    private final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

    @Override
    public byte @Nullable [] get(byte[] key) {
        return entries.get(key);
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        replace(key, value);
    }

    /** Like {@link #put}, and gives the value that the key had. */
    public byte @Nullable [] replace(byte[] key, byte @Nullable [] value) {
        return value == null ? entries.remove(key) : entries.put(key, value);
    }

    @Override
    public void forEach(BiConsumer<byte[], byte[]> action) {
        entries.forEach(action);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
        // A stream would count the whole range first.
        List<Map.Entry<byte[], byte[]>> found = new ArrayList<>();
        for (var rest = entries.subMap(from, to).entrySet().iterator(); rest.hasNext() && found.size() < limit; ) {
            found.add(Map.Entry.copyOf(rest.next()));
        }
        return found;
    }
}
