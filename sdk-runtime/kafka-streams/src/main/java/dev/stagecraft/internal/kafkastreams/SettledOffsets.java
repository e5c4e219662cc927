package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which offsets of one partition of a dead-letter topic are <em>settled</em>: replayed, dismissed, or no letter of this
 * pipeline. The compacted topic {@code NAME-replayed} holds two kinds of notes on that.
 *
 * <ul>
 *   <li>The <em>mark</em>, under {@code TOPIC:ID:PARTITION}, is an offset in decimal. All before it are settled. With the
 *       topic's id, one that was made anew is read from its beginning.
 *   <li>A <em>block</em>, under {@code TOPIC:ID:PARTITION:FIRST}, is {@code 1 HEX}: its version, and a bit for each of 1,024
 *       offsets from {@code FIRST}, the lowest bit of the first byte first. Blocks are needed only beyond a letter that still
 *       waits, and are deleted once the mark has passed them.
 * </ul>
 *
 * <p>The caller goes through the offsets in ascending order, and takes the changes whenever it leaves a block.
 */
final class SettledOffsets {
    static final Pattern KEY = Pattern.compile("[^:]+:[^:]+:\\d+(:\\d+)?");

    private static final int BLOCK_SIZE = 1024;
    private static final int MOST_BLOCKS_HELD = 16_384;
    private static final String VERSION = "1";
    private static final Pattern BLOCK = Pattern.compile(VERSION + " ((?:\\p{XDigit}{2}){0,128})");

    /** The notes of all partitions. */
    interface Notes {
        /** Gives each key and value in the order of writing, with null for a deletion. */
        void forEach(BiConsumer<String, @Nullable String> receiver);
    }

    private final String key;
    private final Notes notes;
    private final NavigableMap<Long, BitSet> stored = new TreeMap<>();
    private final NavigableMap<Long, BitSet> changed = new TreeMap<>();

    /** The stored blocks from this one on were left out for want of room. */
    private long firstUnheld;

    private long mark;
    private boolean hasMarkMoved;

    /** @param key that of the mark */
    SettledOffsets(String key, Notes notes) {
        this.key = key;
        this.notes = notes;
        load(0);
    }

    /** The first offset of an offset's block. */
    static long blockOf(long offset) {
        return offset - offset % BLOCK_SIZE;
    }

    long mark() {
        return mark;
    }

    boolean contains(long offset) {
        if (offset >= firstUnheld) {
            load(blockOf(offset));
        }
        BitSet bits = stored.get(blockOf(offset));
        return offset < mark || (bits != null && bits.get(bitOf(offset)));
    }

    /** For an offset that {@link #contains} has just denied. */
    void add(long offset) {
        changed.computeIfAbsent(blockOf(offset), block -> stored.getOrDefault(block, new BitSet()))
                .set(bitOf(offset));
    }

    void addAllBefore(long offset) {
        if (offset > mark) {
            mark = offset;
            hasMarkMoved = true;
        }
    }

    /** The notes to write since the last call, in their order, with null for a deletion. */
    Map<String, @Nullable String> takeChanges() {
        Map<String, @Nullable String> changes = new LinkedHashMap<>();
        if (hasMarkMoved) {
            changes.put(key, Long.toString(mark));
        }
        changed.forEach((block, bits) -> {
            if (!isPassed(block, bits)) {
                changes.put(key + ":" + block, VERSION + " " + HexFormat.of().formatHex(bits.toByteArray()));
            }
        });
        List<Long> passed = stored.headMap(mark).entrySet().stream()
                .filter(block -> isPassed(block.getKey(), block.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        for (Long block : passed) {
            stored.remove(block);
            changes.put(key + ":" + block, null);
        }
        changed.clear();
        hasMarkMoved = false;
        return changes;
    }

    private boolean isPassed(long block, BitSet bits) {
        return block + bits.length() <= mark;
    }

    private void load(long firstBlock) {
        String prefix = key + ":";
        stored.clear();
        firstUnheld = Long.MAX_VALUE;
        notes.forEach((name, value) -> {
            if (name.equals(key) && value != null) {
                mark = Math.max(mark, numberIn(value));
            } else if (name.startsWith(prefix)) {
                long block = numberIn(name.substring(prefix.length()));
                if (value == null) {
                    stored.remove(block);
                } else if (block >= firstBlock && block < firstUnheld) {
                    hold(block, bitsIn(value));
                }
            }
        });
    }

    private void hold(long block, BitSet bits) {
        stored.put(block, bits);
        if (stored.size() > MOST_BLOCKS_HELD) {
            firstUnheld = stored.lastKey();
            stored.remove(firstUnheld);
        }
    }

    private static int bitOf(long offset) {
        return (int) (offset % BLOCK_SIZE);
    }

    private long numberIn(String text) {
        if (!text.matches("\\d{1,18}")) {
            throw unreadable();
        }
        return Long.parseLong(text);
    }

    private BitSet bitsIn(String value) {
        Matcher block = BLOCK.matcher(value);
        if (!block.matches()) {
            throw unreadable();
        }
        return BitSet.valueOf(HexFormat.of().parseHex(block.group(1)));
    }

    private ConfigurationException unreadable() {
        return new ConfigurationException("this Stagecraft cannot read the record of the replayed dead letters of "
                + key + "; was it written by a later release?");
    }
}
