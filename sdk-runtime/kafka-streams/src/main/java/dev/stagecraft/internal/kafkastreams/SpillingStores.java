package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.failures.Closing;
import dev.stagecraft.internal.core.state.ByteStore;
import dev.stagecraft.internal.core.state.MemoryStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stores of a run on files. They are on the heap until together they fill their share of it. The store that grows then
 * moves into a RocksDB, which is deleted when the run ends. For one thread.
 */
public final class SpillingStores implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SpillingStores.class);

    /** A node of the tree, and the headers of two arrays. */
    private static final int ENTRY_OVERHEAD = 80;

    /** So that a small store stays quick beside a large one. */
    private static final int SMALLEST_PART_MOVED = 16;

    private final Path root;
    private final long heapBytes;
    private final List<ScratchStore> onDisk = new ArrayList<>();
    private long used;

    /** @param root gets a folder for each store that moves */
    public SpillingStores(Path root, long heapBytes) {
        this.root = root;
        this.heapBytes = heapBytes;
    }

    /** @param owner for messages */
    public ByteStore open(String owner) {
        return new Store(owner);
    }

    @Override
    public void close() {
        Closing.all(onDisk.stream(), "could not delete the run's state");
    }

    private final class Store implements ByteStore {
        private final String owner;
        private @Nullable MemoryStore heap = new MemoryStore();
        private ByteStore current = requireNonNull(heap);
        private long bytes;

        Store(String owner) {
            this.owner = owner;
        }

        @Override
        public byte @Nullable [] get(byte[] key) {
            return current.get(key);
        }

        @Override
        public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
            return current.range(from, to, limit);
        }

        @Override
        public void put(byte[] key, byte @Nullable [] value) {
            MemoryStore entries = heap;
            if (entries == null) {
                current.put(key, value);
                return;
            }
            long growth = sizeOf(key, value) - sizeOf(key, entries.replace(key, value));
            bytes += growth;
            used += growth;
            if (used > heapBytes && bytes > heapBytes / SMALLEST_PART_MOVED) {
                LOG.info("The state of {} has outgrown the heap, and moves to {}", owner, root);
                ScratchStore disk = ScratchStore.create(root, owner);
                onDisk.add(disk);
                entries.forEach(disk::put);
                current = disk;
                heap = null;
                used -= bytes;
            }
        }

        private static long sizeOf(byte[] key, byte @Nullable [] value) {
            return value == null ? 0 : (long) ENTRY_OVERHEAD + key.length + value.length;
        }
    }
}
