package dev.stagecraft.internal.core.tables;

import dev.stagecraft.api.Struct;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.operators.Arrival;
import dev.stagecraft.internal.core.operators.RecordRunner;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds the changes on their way to {@link SettledRows} until the commit, and keeps only the latest of each row. A total that
 * changes a thousand times in one transaction is then stored, shuffled and written once.
 */
public final class MergedChanges implements ChangeEntrance {
    private static final int FIRST_CAPACITY = 8;
    private static final int HIGHEST_CAPACITY = 1024;

    /** A commit has to wait for the later steps' work on all that is held, so no more is held than they do in this time. */
    private static final long MILLIS_FOR_A_RELEASE = 20;

    /** About a megabyte of the heap, in the unit of {@link #weightOf}. */
    private static final long HIGHEST_WEIGHT = 10_000;

    private static final int BYTES_IN_AN_ITEM = 100;

    /** A row has several changes only if it has moved or failed. */
    private static final class Row {
        int last = -1;
        boolean isGone;
    }

    private record Change(Row row, RuntimeEvent event, Arrival arrival, long weight) {}

    private final ChangeEntrance next;
    private final Clock clock;
    private final Map<ByteBuffer, Row> rows = new HashMap<>();
    private List<Change> held = new ArrayList<>();
    private int capacity = FIRST_CAPACITY;
    private long weight;

    /** A row that came and went may have replaced another, and been replaced. That other's delete must wait for the third. */
    private boolean deletesGoLast;

    MergedChanges(ChangeEntrance next, Clock clock) {
        this.next = next;
        this.clock = clock;
    }

    @Override
    public void enter(RuntimeEvent event, Arrival arrival, RecordRunner records) {
        Row row = rows.computeIfAbsent(ByteBuffer.wrap(event.row().id()), id -> new Row());
        Change change = new Change(row, event, arrival, weightOf(event));
        weight += change.weight();
        // The word that a row has arrived follows the row, and has the form of a delete.
        row.isGone = event.row().signal() == RowMark.Signal.ARRIVED ? row.isGone : event.isDelete();
        if (row.last >= 0 && replaces(event.row(), held.get(row.last).event().row())) {
            weight -= held.set(row.last, change).weight();
            deletesGoLast |= event.isDelete();
        } else {
            row.last = held.size();
            held.add(change);
        }
    }

    @Override
    public void replay(RuntimeEvent change, Letter letter, RecordRunner records) {
        next.replay(change, letter, records);
    }

    /** Only between records. */
    public void releaseIfFull(RecordRunner records) {
        if (held.size() >= capacity || weight > HIGHEST_WEIGHT) {
            release(records);
        }
    }

    /** Only between records. */
    public void release(RecordRunner records) {
        if (held.isEmpty()) {
            return;
        }
        List<Change> changes = held;
        if (deletesGoLast) {
            changes.sort(Comparator.comparing(change -> change.row().isGone));
        }
        held = new ArrayList<>();
        rows.clear();
        weight = 0;
        deletesGoLast = false;
        long began = clock.millis();
        changes.forEach(change -> next.enter(change.event(), change.arrival(), records));
        long millis = clock.millis() - began;
        capacity = (int)
                (millis > MILLIS_FOR_A_RELEASE
                        ? Math.max(1, changes.size() * MILLIS_FOR_A_RELEASE / millis)
                        : Math.min(HIGHEST_CAPACITY, Math.max(capacity, 2 * changes.size())));
    }

    private static boolean replaces(RowMark later, RowMark earlier) {
        return later.signal() == RowMark.Signal.NONE
                && earlier.signal() == RowMark.Signal.NONE
                && Arrays.equals(later.location(), earlier.location());
    }

    /** A rough size, in items. */
    private static long weightOf(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length() / BYTES_IN_AN_ITEM;
        }
        if (value == null || value instanceof Number) {
            return 0;
        }
        if (value instanceof byte[] bytes) {
            return bytes.length / BYTES_IN_AN_ITEM;
        }
        long items = 0;
        if (value instanceof Struct struct) {
            for (int i = 0; i < struct.getSpec().getNoAttrs(); i++) {
                items += weightOf(struct.get(i));
            }
        } else if (value instanceof List || value instanceof Map) {
            for (Object item : value instanceof Map<?, ?> map ? map.values() : (List<?>) value) {
                items += 1 + weightOf(item);
            }
        }
        return items;
    }
}
