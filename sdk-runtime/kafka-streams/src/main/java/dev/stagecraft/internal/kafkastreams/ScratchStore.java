package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.state.ByteStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.Filter;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteOptions;

/** A RocksDB that lasts for one run, and so needs no log. Its failures stop the run, whatever the error policy. */
final class ScratchStore implements ByteStore, AutoCloseable {
    private final Path folder;
    private final String owner;
    private final Filter filter = new BloomFilter();
    private final Options options = new Options().setCreateIfMissing(true).setAvoidFlushDuringShutdown(true);
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final RocksDB rocks;

    private ScratchStore(Path folder, String owner) throws RocksDBException {
        this.folder = folder;
        this.owner = owner;
        RocksMemory.limit(options, new BlockBasedTableConfig().setFilterPolicy(filter));
        options.setCompressionType(CompressionType.LZ4_COMPRESSION).setWriteBufferSize(16 << 20);
        this.rocks = RocksDB.open(options, folder.toString());
    }

    static ScratchStore create(Path root, String owner) {
        try {
            RocksLibrary.load();
            return new ScratchStore(Files.createTempDirectory(Files.createDirectories(root), "scratch-"), owner);
        } catch (IOException | RocksDBException | ConfigurationException e) {
            throw failure(root, owner, e);
        }
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        try {
            // A get of a missing key throws in the native code, which takes several microseconds.
            return rocks.keyMayExist(key, null) ? rocks.get(key) : null;
        } catch (RocksDBException e) {
            throw failure(folder, owner, e);
        }
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        try {
            if (value == null) {
                rocks.delete(unlogged, key);
            } else {
                rocks.put(unlogged, key, value);
            }
        } catch (RocksDBException e) {
            throw failure(folder, owner, e);
        }
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
        List<Map.Entry<byte[], byte[]>> found = new ArrayList<>();
        try (Slice end = new Slice(to);
                ReadOptions bounded = new ReadOptions().setIterateUpperBound(end);
                RocksIterator entries = rocks.newIterator(bounded)) {
            for (entries.seek(from); entries.isValid() && found.size() < limit; entries.next()) {
                found.add(Map.entry(entries.key(), entries.value()));
            }
            entries.status();
        } catch (RocksDBException e) {
            throw failure(folder, owner, e);
        }
        return found;
    }

    @Override
    public void close() throws IOException {
        try (filter;
                options;
                unlogged) {
            rocks.close();
        }
        Utils.delete(folder.toFile());
    }

    private static HostError failure(Path folder, String owner, Exception cause) {
        return new HostError(new ConfigurationException(
                "cannot keep the state of %s in %s: %s; make room there, or choose another folder with --state-dir"
                        .formatted(owner, folder, cause.getMessage()),
                cause));
    }
}
