package dev.stagecraft.stages.internal.aggregate;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.Timers;
import java.time.Instant;

/** Windows that each have totals of their own: tumbling ones, and hopping ones that give every update. */
final class SeparateWindows implements Grouping {
    private final Timers timers;
    private final MapState<Instant, Struct> open;
    private final WindowGrid grid;
    private final Totals totals;
    private final WindowResults results;

    SeparateWindows(ProcessorContext context, String state, WindowGrid grid, Totals totals, WindowResults results) {
        this.timers = context.timers();
        this.open = context.mapState(state, Instant.class, Struct.class);
        this.grid = grid;
        this.totals = totals;
        this.results = results;
    }

    @Override
    public void add(Event event) {
        long pane = grid.paneOf(Instant.EPOCH.plusNanos(event.getTime()));
        long first = grid.firstOpenWindowWith(pane, timers.eventTime());
        if (first > grid.firstWindowWith(pane)) {
            results.late(event);
        }
        for (long window = first; window <= grid.lastWindowWith(pane); window++) {
            Instant start = grid.startOf(window);
            Instant end = grid.endOf(window);
            Struct before = open.get(start);
            boolean wasShown = before != null && results.isShown(new Window(start, end, before, start), event);
            Struct after = totals.add(before, totals.samplesOf(event), null, start);
            open.put(start, after);
            if (before == null) {
                timers.set(TimeDomain.EVENT_TIME, grid.closeOf(window));
            }
            results.changed(new Window(start, end, after, start), wasShown, event);
        }
    }

    @Override
    public void onTimer(Instant time) {
        long window = grid.windowThatClosesAt(time);
        Instant start = grid.startOf(window);
        Struct closed = open.get(start);
        if (closed != null) {
            open.remove(start);
            results.closed(new Window(start, grid.endOf(window), closed, start));
            totals.clearValues(start);
        }
    }
}
