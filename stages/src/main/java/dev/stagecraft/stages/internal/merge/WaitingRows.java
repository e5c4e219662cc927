package dev.stagecraft.stages.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Struct;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of one key that the watermark has not reached, so that an earlier one may still come. Adding or taking a row
 * costs the same however many wait.
 */
final class WaitingRows {
    private static final String STATE = "waiting";
    private static final EventSpec PLACE = EventSpec.parse("time:timestamp, position:int");
    private static final String ROW = "row";

    private static final String COUNT = "count";

    /** The position of the entry that counts the rows of its time. */
    private static final int HEAD = -1;

    private final MapState<Struct, Struct> entries;
    private final EventSpec entrySpec;

    WaitingRows(ProcessorContext context, EventSpec rowSpec) {
        this.entries = context.mapState(STATE, Struct.class, Struct.class);
        this.entrySpec = entrySpecOf(rowSpec);
    }

    static void declare(PlanContext plan, EventSpec rowSpec) {
        plan.mapState(STATE, DataType.struct(PLACE), DataType.struct(entrySpecOf(rowSpec)));
    }

    private static EventSpec entrySpecOf(EventSpec rowSpec) {
        return EventSpec.of(List.of(AttrSpec.of(ROW, DataType.struct(rowSpec)), AttrSpec.of(COUNT, DataType.INT)));
    }

    void add(Instant time, Struct row) {
        int count = countAt(time);
        entries.put(place(time, count), Struct.of(entrySpec, row, null));
        entries.put(place(time, HEAD), Struct.of(entrySpec, null, count + 1));
    }

    boolean isEmpty() {
        return entries.size() == 0;
    }

    boolean hasAnyAt(Instant time) {
        return countAt(time) > 0;
    }

    /** Removes and gives those of one time, in the order of their arrival. */
    List<Struct> takeAt(Instant time) {
        if (isEmpty()) {
            return List.of();
        }
        List<Struct> rows = new ArrayList<>();
        for (int i = 0, count = countAt(time); i < count; i++) {
            rows.add(requireNonNull(requireNonNull(entries.get(place(time, i))).getStruct(ROW)));
            entries.remove(place(time, i));
        }
        entries.remove(place(time, HEAD));
        return rows;
    }

    /** In order. */
    List<Instant> times() {
        return entries.entries().stream()
                .map(entry -> requireNonNull(entry.getKey().getInstant("time")))
                .distinct()
                .sorted()
                .toList();
    }

    private int countAt(Instant time) {
        Struct head = entries.get(place(time, HEAD));
        return head == null ? 0 : requireNonNull(head.getInt(COUNT));
    }

    private static Struct place(Instant time, int position) {
        return Struct.of(PLACE, time, position);
    }
}
