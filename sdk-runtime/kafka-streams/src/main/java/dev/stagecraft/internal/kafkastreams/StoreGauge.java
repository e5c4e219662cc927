package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.core.metrics.StateSize;
import java.io.File;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Reports the size of one task's store until it is closed. Kafka Streams has gauges of its own, but nothing keeps
 * RocksDB from closing while another thread reads them, which would crash the JVM.
 */
final class StoreGauge implements StateSize.Store, AutoCloseable {
    private final KeyValueStore<Bytes, byte[]> store;
    private final File folder;
    private final StateSize total;

    private StoreGauge(KeyValueStore<Bytes, byte[]> store, File folder, StateSize total) {
        this.store = store;
        this.folder = folder;
        this.total = total;
    }

    /** Close it before the store. */
    static StoreGauge open(KeyValueStore<Bytes, byte[]> store, File taskFolder, StateSize total) {
        StoreGauge gauge = new StoreGauge(store, new File(taskFolder, "rocksdb/" + store.name()), total);
        total.track(gauge);
        return gauge;
    }

    @Override
    public StateSize.Reading measure() {
        // A file that a compaction has just deleted has the length 0.
        long bytes = Stream.ofNullable(folder.listFiles())
                .flatMap(Arrays::stream)
                .mapToLong(File::length)
                .sum();
        return new StateSize.Reading(bytes, store.isOpen() ? store.approximateNumEntries() : 0);
    }

    @Override
    public void close() {
        total.untrack(this);
    }
}
