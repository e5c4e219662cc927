package dev.stagecraft.internal.core.sources;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Keeps the rows that are looked up most on the heap, for a host whose copies of topics are on disk. It is thread-safe. */
public final class TableCache {
    /** Of the heap. */
    private static final int SHARE = 32;

    private static final int ENTRY_OVERHEAD = 160;

    private record Place(String topic, ByteBuffer key) {}

    private final Cache<Place, Optional<byte[]>> rows = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE)
            .weigher((Place place, Optional<byte[]> row) -> ENTRY_OVERHEAD
                    + place.key().capacity()
                    + row.map(value -> value.length).orElse(0))
            .executor(Runnable::run)
            .build();

    public TopicTable.Rows reading(String topic, TopicTable.Rows stored) {
        return key -> rows.get(
                        new Place(topic, ByteBuffer.wrap(key)), place -> Optional.ofNullable(stored.valueOf(key)))
                .orElse(null);
    }

    /** Call it once the copy has the change. It waits for a read of that row, which may have seen the old one. */
    public void changed(String topic, byte[] key) {
        rows.asMap().compute(new Place(topic, ByteBuffer.wrap(key)), (place, old) -> null);
    }
}
