package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The timers of one region, in the order of their times and then their keys. The earliest are mirrored in memory, so
 * that asking after each record costs no read.
 */
final class SortedTimerQueue implements TimerQueue {
    private static final int MIRRORED = 1024;
    private static final int AFTER_TIME = 1 + Long.BYTES;
    private static final byte[] VALUE = Packer.versioned(StoredForm.TIMER).toBytes();

    private final ByteStore store;
    private final Region region;
    private final byte[] end;
    private final NavigableSet<byte[]> mirror = new TreeSet<>(Arrays::compareUnsigned);

    /** The mirror holds exactly the timers before this key. */
    private byte[] horizon;

    SortedTimerQueue(ByteStore store, Region region) {
        this.store = store;
        this.region = region;
        this.horizon = region.prefix();
        this.end = Region.endOf(horizon);
    }

    @Override
    public void add(Entry timer) {
        byte[] key = keyOf(timer);
        if (!isMirrored(key)) {
            store.put(key, VALUE);
        } else if (mirror.add(key)) {
            store.putNew(key, VALUE);
        }
        if (mirror.size() > 2 * MIRRORED) {
            horizon = requireNonNull(mirror.pollLast());
        }
    }

    @Override
    public void remove(Entry timer) {
        byte[] key = keyOf(timer);
        if (isMirrored(key) ? mirror.remove(key) : store.get(key) != null) {
            store.put(key, null);
        }
    }

    @Override
    public void checkSize(Entry timer) {
        // A state's name takes up to three bytes a character, after its region and its length.
        if (AFTER_TIME + 8 + 3L * timer.state().length() + timer.key().length + VALUE.length > store.room()) {
            store.checkSize(keyOf(timer), VALUE);
        }
    }

    @Override
    public long earliest() {
        if (mirror.isEmpty() && !Arrays.equals(horizon, end)) {
            store.range(horizon, end, MIRRORED + 1).forEach(entry -> mirror.add(entry.getKey()));
            horizon = mirror.size() > MIRRORED ? requireNonNull(mirror.pollLast()) : end;
        }
        return mirror.isEmpty() ? Long.MAX_VALUE : Unpacker.sortableAt(mirror.first(), 1);
    }

    @Override
    public @Nullable Entry firstDueBy(long time) {
        return earliest() > time || mirror.isEmpty() ? null : entryOf(mirror.first());
    }

    /** Reads them all. */
    @Override
    public long latest() {
        List<Map.Entry<byte[], byte[]>> all = store.startingWith(region.prefix(), Integer.MAX_VALUE);
        return all.isEmpty()
                ? Long.MIN_VALUE
                : Unpacker.sortableAt(all.get(all.size() - 1).getKey(), 1);
    }

    private boolean isMirrored(byte[] key) {
        return Arrays.compareUnsigned(key, horizon) < 0;
    }

    private byte[] keyOf(Entry timer) {
        return region.key()
                .sortable(timer.time())
                .raw(prefixOf(timer.state()))
                .raw(timer.key())
                .toBytes();
    }

    private Entry entryOf(byte[] key) {
        String state = region == Region.SWEEPS ? new Unpacker(key, AFTER_TIME + 1).text() : "";
        return new Entry(
                Unpacker.sortableAt(key, 1),
                Arrays.copyOfRange(key, AFTER_TIME + prefixOf(state).length, key.length),
                state);
    }

    private byte[] prefixOf(String state) {
        return region == Region.SWEEPS ? SortedStepStore.headPrefixOf(state) : new byte[0];
    }
}
