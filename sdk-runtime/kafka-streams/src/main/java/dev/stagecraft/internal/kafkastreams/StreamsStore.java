package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.state.ByteStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A store of Kafka Streams as a step sees it. */
record StreamsStore(KeyValueStore<Bytes, byte[]> store, KeyFilter keys, SizeCheck changelog, TaskWriter writer)
        implements ByteStore {
    @Override
    public byte @Nullable [] get(byte[] key) {
        if (!keys.mayHold(key)) {
            return null;
        }
        byte[] value = read(store, key);
        if (value == null) {
            try {
                keys.noteMiss();
            } catch (RuntimeException e) {
                throw new HostError(e);
            }
        }
        return value;
    }

    static byte @Nullable [] read(KeyValueStore<Bytes, byte[]> store, byte[] key) {
        try {
            return store.get(Bytes.wrap(key));
        } catch (RuntimeException e) {
            throw new HostError(e);
        }
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        try {
            if (value != null) {
                keys.add(key);
            }
            writer.beforeChange();
            store.put(Bytes.wrap(key), value);
        } catch (RuntimeException e) {
            throw new HostError(e);
        }
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
        List<Map.Entry<byte[], byte[]>> found = new ArrayList<>();
        try (KeyValueIterator<Bytes, byte[]> entries = store.range(Bytes.wrap(from), Bytes.wrap(to))) {
            while (found.size() < limit && entries.hasNext()) {
                var entry = entries.next();
                if (!Arrays.equals(entry.key.get(), to)) {
                    found.add(Map.entry(entry.key.get(), entry.value));
                }
            }
        } catch (RuntimeException e) {
            throw new HostError(e);
        }
        return found;
    }

    @Override
    public int room() {
        return changelog.room();
    }

    @Override
    public void checkSize(byte[] key, byte[] value) {
        changelog.check(key, value);
    }
}
