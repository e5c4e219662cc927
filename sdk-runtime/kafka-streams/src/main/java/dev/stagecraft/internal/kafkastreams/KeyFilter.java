package dev.stagecraft.internal.kafkastreams;

import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of a store's keys, on the heap. Most keys that a step asks for are new, and RocksDB's Java binding answers for a
 * missing key through an exception in its native code, which costs more than a key that is there.
 *
 * <p>It learns the keys that the store already has a few at a time, paid for by the reads that it could have spared, so a restart
 * does not wait for it. Once it is too full, another is built in the same way.
 */
final class KeyFilter implements AutoCloseable {
    private static final int KEYS_IN_A_WORD = 6;
    private static final int FEWEST_WORDS = 512;
    private static final int ROOM_TO_GROW = 3;
    private static final int MISSES_FOR_A_PAGE = 32;
    private static final int KEYS_IN_A_PAGE = 256;

    /** The words that the filters of the process may still take: a sixteenth of the heap. A store that finds none does without. */
    private static final Semaphore WORDS =
            new Semaphore((int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 16 / Long.BYTES));

    /** Each key sets four bits of one word. */
    private static final class Bits {
        final long[] words;
        long keys;

        Bits(int length) {
            this.words = new long[length];
        }

        boolean mayHold(long hash) {
            long mask = maskOf(hash);
            return (words[wordOf(hash)] & mask) == mask;
        }

        void add(long hash) {
            if (!mayHold(hash)) {
                words[wordOf(hash)] |= maskOf(hash);
                keys++;
            }
        }

        boolean isFull() {
            return keys > (long) KEYS_IN_A_WORD * words.length;
        }

        private int wordOf(long hash) {
            return (int) (((hash >>> 32) * words.length) >>> 32);
        }

        private static long maskOf(long hash) {
            return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18);
        }
    }

    private final Function<Bytes, KeyValueIterator<Bytes, byte[]>> entriesFrom;
    private final LongSupplier estimatedKeys;
    private @Nullable Bits ready;
    private @Nullable Bits building;
    private Bytes next = Bytes.wrap(Bytes.EMPTY);
    private long keysFound;
    private int misses;

    KeyFilter(Function<Bytes, KeyValueIterator<Bytes, byte[]>> entriesFrom, LongSupplier estimatedKeys) {
        this.entriesFrom = entriesFrom;
        this.estimatedKeys = estimatedKeys;
    }

    boolean mayHold(byte[] key) {
        return ready == null || ready.mayHold(hashOf(key));
    }

    /** For each key that is written. */
    void add(byte[] key) {
        if (ready != null) {
            ready.add(hashOf(key));
        }
        if (building != null) {
            building.add(hashOf(key));
        }
    }

    /** For each key that the store was asked for in vain. */
    void noteMiss() {
        if (++misses % MISSES_FOR_A_PAGE != 0) {
            return;
        }
        if (building == null && (ready == null || ready.isFull())) {
            begin();
        }
        if (building != null) {
            readPage(building);
        }
    }

    private void begin() {
        // The estimate can be far too low. The keys that filled the last filter may be gone, as those of a queue are.
        long grown = ready == null ? 0 : Math.min(ready.keys, ROOM_TO_GROW * keysFound);
        long keys = ROOM_TO_GROW * Math.max(Math.max(keysFound, grown), estimatedKeys.getAsLong());
        int length = (int) Math.min(Integer.MAX_VALUE, Math.max(FEWEST_WORDS, keys / KEYS_IN_A_WORD));
        if (WORDS.tryAcquire(length)) {
            building = new Bits(length);
            next = Bytes.wrap(Bytes.EMPTY);
            keysFound = 0;
        }
    }

    private void readPage(Bits bits) {
        try (KeyValueIterator<Bytes, byte[]> entries = entriesFrom.apply(next)) {
            for (int read = 0; entries.hasNext(); read++) {
                next = entries.next().key;
                if (read == KEYS_IN_A_PAGE) {
                    return;
                }
                bits.add(hashOf(next.get()));
                keysFound++;
            }
        }
        release(ready);
        ready = bits;
        building = null;
    }

    /** FNV-1a, with a last mixing that spreads it over all bits. */
    private static long hashOf(byte[] key) {
        long hash = 0xcbf29ce484222325L;
        for (byte next : key) {
            hash = (hash ^ next) * 0x100000001b3L;
        }
        hash = (hash ^ (hash >>> 32)) * 0x9e3779b97f4a7c15L;
        return hash ^ (hash >>> 29);
    }

    private static void release(@Nullable Bits bits) {
        if (bits != null) {
            WORDS.release(bits.words.length);
        }
    }

    @Override
    public void close() {
        release(ready);
        release(building);
        ready = null;
        building = null;
    }
}
