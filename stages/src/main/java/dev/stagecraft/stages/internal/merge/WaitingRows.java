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
import org.jspecify.annotations.Nullable;

/**
 * The rows of one key that the watermark has not reached, so that an earlier one may still come. Adding or taking a row
 * costs the same however many wait.
 */
final class WaitingRows {
    private static final String STATE = "waiting";
    private static final EventSpec PLACE = EventSpec.parse("time:timestamp, position:int");
    private static final String ROW = "row";

    /** Of the rows with its time; kept up to date in the first. */
    private static final String COUNT = "count";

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
        Struct first = entries.get(place(time, 0));
        int count = countOf(first);
        if (first != null) {
            entries.put(place(time, 0), Struct.of(entrySpec, first.get(ROW), count + 1));
        }
        entries.put(place(time, count), Struct.of(entrySpec, row, 1));
    }

    boolean hasAnyAt(Instant time) {
        return entries.get(place(time, 0)) != null;
    }

    /** Removes and gives those of one time, in the order of their arrival. */
    List<Struct> takeAt(Instant time) {
        List<Struct> rows = new ArrayList<>();
        for (int i = 0, count = countOf(entries.get(place(time, 0))); i < count; i++) {
            rows.add(requireNonNull(requireNonNull(entries.get(place(time, i))).getStruct(ROW)));
            entries.remove(place(time, i));
        }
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

    private static int countOf(@Nullable Struct first) {
        return first == null ? 0 : requireNonNull(first.getInt(COUNT));
    }

    private static Struct place(Instant time, int position) {
        return Struct.of(PLACE, time, position);
    }
}
