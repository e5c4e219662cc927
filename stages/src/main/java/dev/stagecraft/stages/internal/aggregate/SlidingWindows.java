package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.SortedState;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.ValueState;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hopping windows at a cost that does not depend on how many overlap. An event is added to its pane alone. One sum slides
 * over a group's panes as their windows close: each pane is added to it once, and taken out once.
 */
final class SlidingWindows implements Grouping {
    private static final String SUM = "the sum of ";

    /** What the sum's values are kept under. No pane starts then. */
    private static final Instant SUM_ID = Instant.parse("9000-01-01T00:00:00Z");

    /**
     * @param next the first window that has a pane and has not been emitted
     * @param until the sum holds the panes before this one
     */
    private record Sum(long next, long until, Struct totals) {}

    private final ProcessorContext context;
    private final SortedState<Long, Struct> panes;
    private final ValueState<Struct> sums;
    private final EventSpec paneSpec;
    private final EventSpec sumSpec;
    private final WindowGrid grid;
    private final Totals totals;
    private final WindowResults results;

    SlidingWindows(ProcessorContext context, String state, WindowGrid grid, Totals totals, WindowResults results) {
        this.context = context;
        this.panes = context.sortedState(state, Long.class, Struct.class);
        this.sums = context.valueState(SUM + state, Struct.class);
        this.paneSpec = totals.storedWith("events:long");
        this.sumSpec = totals.storedWith("next:long, until:long");
        this.grid = grid;
        this.totals = totals;
        this.results = results;
    }

    static void declare(PlanContext plan, String state, Totals totals) {
        plan.sortedState(state, DataType.LONG, Set.of(), DataType.struct(totals.storedWith("events:long")));
        plan.valueState(SUM + state, DataType.struct(totals.storedWith("next:long, until:long")));
    }

    @Override
    public void add(Event event) {
        long pane = grid.paneOf(Instant.EPOCH.plusNanos(event.getTime()));
        long first = grid.firstOpenWindowWith(pane, context.timers().eventTime());
        if (first > grid.firstWindowWith(pane)) {
            results.late(event);
        }
        if (first > grid.lastWindowWith(pane)) {
            return;
        }
        Sum sum = requireNonNullElseGet(readSum(), () -> new Sum(Long.MAX_VALUE, Long.MIN_VALUE, totals.none()));
        Struct stored = panes.get(pane);
        Struct before = stored == null ? totals.none() : Totals.in(stored);
        long events = stored == null ? 0 : requireNonNull(stored.getLong("events"));

        // A late event's pane may be in the sum already.
        boolean isSummed = pane < sum.until();
        Struct summed = isSummed ? merge(sum.totals(), pane, before, -1) : sum.totals();
        Struct after =
                totals.add(before, totals.samplesOf(event), Totals.placeOf(event, events), grid.startOfPane(pane));
        panes.put(pane, Struct.of(paneSpec, events + 1, after));
        if (isSummed || first < sum.next()) {
            write(new Sum(Math.min(first, sum.next()), sum.until(), isSummed ? merge(summed, pane, after, 1) : summed));
        }
        if (stored == null) {
            // When the input ends, only timers up to the latest that is set by then fire.
            wakeFor(grid.lastWindowWith(pane));
        }
    }

    @Override
    public void onTimer(Instant time) {
        Sum sum = readSum();
        // More than one only after a timer has failed.
        while (sum != null && !grid.closeOf(sum.next()).isAfter(time)) {
            sum = close(sum);
        }
        if (sum == null) {
            sums.clear();
        } else {
            write(sum);
        }
    }

    /** Null once no pane is left. */
    private @Nullable Sum close(Sum sum) {
        long window = sum.next();
        long until = grid.paneAfter(window);
        Struct summed = sum.totals();
        for (Map.Entry<Long, Struct> pane = firstFrom(sum.until());
                pane != null && pane.getKey() < until;
                pane = firstFrom(pane.getKey() + 1)) {
            summed = merge(summed, pane.getKey(), Totals.in(pane.getValue()), 1);
        }
        try {
            results.closed(new Window(grid.startOf(window), grid.endOf(window), summed, SUM_ID));
        } catch (BadValueException e) {
            // Undoing the call would hold up every later window of the group.
            context.defer().reject("the window from " + grid.startOf(window) + ": " + e.getMessage());
        }
        Map.Entry<Long, Struct> oldest = firstFrom(grid.firstPaneOf(window));
        for (;
                oldest != null && oldest.getKey() < grid.firstPaneOf(window + 1);
                oldest = firstFrom(oldest.getKey() + 1)) {
            summed = merge(summed, oldest.getKey(), Totals.in(oldest.getValue()), -1);
            totals.clearValues(grid.startOfPane(oldest.getKey()));
            panes.remove(oldest.getKey());
        }
        return oldest == null
                ? null
                : new Sum(Math.max(window + 1, grid.firstWindowWith(oldest.getKey())), until, summed);
    }

    private Map.@Nullable Entry<Long, Struct> firstFrom(long pane) {
        return panes.after(pane == Long.MIN_VALUE ? null : pane - 1, 1).stream()
                .findFirst()
                .orElse(null);
    }

    private Struct merge(Struct summed, long pane, Struct ofPane, int sign) {
        return totals.merge(summed, SUM_ID, ofPane, grid.startOfPane(pane), sign);
    }

    private @Nullable Sum readSum() {
        Struct stored = sums.get();
        return stored == null
                ? null
                : new Sum(
                        requireNonNull(stored.getLong("next")),
                        requireNonNull(stored.getLong("until")),
                        Totals.in(stored));
    }

    private void write(Sum sum) {
        sums.set(Struct.of(sumSpec, sum.next(), sum.until(), sum.totals()));
        wakeFor(sum.next());
    }

    private void wakeFor(long window) {
        context.timers().set(TimeDomain.EVENT_TIME, grid.closeOf(window));
    }
}
