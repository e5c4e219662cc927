package dev.stagecraft.internal.core.state;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One partition's entries in a store that all partitions of a step share. */
public record PartitionStore(ByteStore shared, int partition) implements ByteStore {
    @Override
    public byte @Nullable [] get(byte[] key) {
        return shared.get(placeOf(key));
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        shared.put(placeOf(key), value);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
        return shared.range(placeOf(from), placeOf(to), limit).stream()
                .map(entry -> Map.entry(
                        Arrays.copyOfRange(entry.getKey(), Integer.BYTES, entry.getKey().length), entry.getValue()))
                .toList();
    }

    private byte[] placeOf(byte[] key) {
        return ByteBuffer.allocate(Integer.BYTES + key.length)
                .putInt(partition)
                .put(key)
                .array();
    }
}
