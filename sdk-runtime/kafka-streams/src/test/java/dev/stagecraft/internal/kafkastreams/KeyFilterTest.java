package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.junit.jupiter.api.Test;

class KeyFilterTest {
    private final NavigableSet<Bytes> stored = new TreeSet<>();

    @Test
    void neverHidesAKeyAndSparesNearlyAllMissesAsTheStoreGrows() {
        IntStream.range(0, 20_000).forEach(i -> stored.add(keyOf(i)));
        int asked = 0;
        // The estimate of its size is useless, as that of RocksDB can be.
        try (KeyFilter filter =
                new KeyFilter(from -> iteratorOf(stored.tailSet(from).iterator()), () -> 0)) {
            for (int i = 20_000; i < 300_000; i++) {
                if (filter.mayHold(keyOf(i).get())) {
                    asked++;
                    filter.noteMiss();
                }
                filter.add(keyOf(i).get());
                stored.add(keyOf(i));
                assertThat(filter.mayHold(keyOf(i * 7919L % (i + 1)).get())).isTrue();
            }
            assertThat(stored).allMatch(key -> filter.mayHold(key.get()));
        }
        assertThat(asked).isLessThan(280_000 / 8);
    }

    private static Bytes keyOf(long number) {
        return Bytes.wrap(("key " + number).getBytes(UTF_8));
    }

    private static KeyValueIterator<Bytes, byte[]> iteratorOf(Iterator<Bytes> keys) {
        return new KeyValueIterator<>() {
            @Override
            public boolean hasNext() {
                return keys.hasNext();
            }

            @Override
            public KeyValue<Bytes, byte[]> next() {
                return KeyValue.pair(keys.next(), new byte[0]);
            }

            @Override
            public Bytes peekNextKey() {
                throw new UnsupportedOperationException();
            }

            @Override
            public void close() {}
        };
    }
}
