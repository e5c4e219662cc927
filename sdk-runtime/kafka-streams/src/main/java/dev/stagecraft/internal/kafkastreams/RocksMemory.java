package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.internal.checks.Limit;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/**
 * Has every RocksDB of the process share one allowance, for its cached blocks, indexes and unwritten changes together. Kafka
 * Streams gives about 100 MB to each partition of each step.
 */
public final class RocksMemory implements RocksDBConfigSetter {
    private static final long BYTES = Limit.STATE_MIB.bytes();

    /** Made when the first store opens. A quarter is kept for indexes and filters, which every read needs. */
    private static final class Shared {
        static final Cache CACHE = new LRUCache(BYTES, 3, false, 0.25);
        static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(BYTES / 2, CACHE);
    }

    @Override
    public void setConfig(String store, Options options, Map<String, Object> settings) {
        limit(options, (BlockBasedTableConfig) options.tableFormatConfig());
    }

    @Override
    public void close(String store, Options options) {}

    static void limit(Options options, BlockBasedTableConfig table) {
        options.setTableFormatConfig(table.setBlockCache(Shared.CACHE)
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true)
                .setPinTopLevelIndexAndFilter(true)
                .setPinL0FilterAndIndexBlocksInCache(true)
                // In pieces, or each miss in the cache would read megabytes.
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true));
        // Most keys that a step asks for are new.
        options.setMemtableWholeKeyFiltering(true).setMemtablePrefixBloomSizeRatio(0.002);
        // Room is charged by the block. At the usual megabyte, a hundred empty stores would fill the allowance and
        // flush for ever.
        options.setArenaBlockSize(32 * 1024);
        options.setWriteBufferManager(Shared.WRITE_BUFFERS);
    }
}
