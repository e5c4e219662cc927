package dev.stagecraft.stages.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ListState;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.Timer;
import dev.stagecraft.api.Timers;
import dev.stagecraft.api.ValueState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Merges a key's rows into groups by event time. A row waits until the watermark reaches it, so the groups are built from
 * rows in time order, however they arrive, and only one is ever open. Groups are emitted by timers, so that one which a
 * later step refuses takes no other row with it.
 */
final class WindowMerge implements EventProcessor {
    private static final String ROWS = "rows";
    private static final String OPEN = "open";
    private static final String CLOSED = "closed until";
    private static final String LATE = "late";
    private static final String LATE_ROWS = "late rows";
    private static final String LATE_UNTIL = "late rows until";

    private ProcessorContext context;
    private MergeIntoArray.Options options;
    private MergedElements elements;
    private MergedArray array;
    private Comparator<Struct> order;
    private EventSpec rowSpec;
    private Timers timers;

    /** Those of closed groups that are yet to be emitted, and then those of the open one. */
    private ListState<Struct> rows;

    private ValueState<Struct> open;
    private WaitingRows waiting;

    /** A row before this belonged in a group that has left. It is kept until any such row is late by its age alone. */
    private ValueState<Instant> closedUntil;

    /** Late rows that no step reads gather for a while, and then make groups among themselves. */
    private ListState<Struct> lateRows;

    private ValueState<Instant> lateUntil;

    @Override
    public void plan(PlanContext plan) {
        plan.groupBy(MergedArray.declare(plan));
        EventSpec row = rowSpecOf(plan, new MergedElements(plan));
        plan.listState(ROWS, DataType.struct(row));
        plan.valueState(OPEN, DataType.struct(Window.SPEC));
        plan.valueState(CLOSED, DataType.TIMESTAMP);
        WaitingRows.declare(plan, row);
        plan.listState(LATE_ROWS, DataType.struct(row));
        plan.valueState(LATE_UNTIL, DataType.TIMESTAMP);
        plan.output(LATE, EventSpec.upstreamAnd(List.of()));
        plan.keepsTime(Window.longestWait(plan.options(MergeIntoArray.Options.class)));
        plan.timers(TimeDomain.EVENT_TIME);
        plan.timers(TimeDomain.WALL_CLOCK);
    }

    /** A row that is not wanted has no rank. */
    private static EventSpec rowSpecOf(StageContext context, MergedElements elements) {
        return EventSpec.of(List.of(
                AttrSpec.of(
                        "element",
                        MergedElements.typeOf(context.options(MergeIntoArray.Options.class))
                                .withNullable(true)),
                AttrSpec.of("rank", elements.rankType()),
                AttrSpec.of("unmatched", DataType.BOOLEAN),
                AttrSpec.of("opens", DataType.BOOLEAN),
                AttrSpec.of("time", DataType.TIMESTAMP)));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.options = context.options(MergeIntoArray.Options.class);
        this.elements = new MergedElements(context);
        this.array = new MergedArray(context);
        this.order =
                Comparator.comparing(row -> requireNonNull(row.getStruct("rank")), MergedElements.orderOf(options));
        this.rowSpec = rowSpecOf(context, elements);
        this.timers = context.timers();
        this.rows = context.listState(ROWS, Struct.class);
        this.open = context.valueState(OPEN, Struct.class);
        this.closedUntil = context.valueState(CLOSED, Instant.class);
        this.waiting = new WaitingRows(context, rowSpec);
        this.lateRows = context.listState(LATE_ROWS, Struct.class);
        this.lateUntil = context.valueState(LATE_UNTIL, Instant.class);
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        if (event.isDelete()) {
            waiting.times().forEach(this::reach);
            setOpen(null);
            emitClosed();
            emitLateRows();
            return array.ofDelete(context.newEvent());
        }
        Instant time = Instant.EPOCH.plusNanos(event.getTime());
        Struct row = rowOf(event, time);
        if (time.isBefore(timers.eventTime())) {
            takeBehindWatermark(event, row, time);
        } else if (!time.equals(timers.eventTime()) || !joinsAtOnce(row, time)) {
            await(row, time);
        }
        return null;
    }

    /** A row at the watermark need not wait, as none can come before it, unless it opens or closes a group. */
    private boolean joinsAtOnce(Struct row, Instant time) {
        Window window = Window.of(open.get());
        boolean joins = window != null
                && !time.isBefore(window.last())
                && time.isBefore(window.closes())
                && window.size() + 1 < options.sizeLimit()
                && waiting.isEmpty();
        if (joins) {
            setOpen(add(window, row));
        }
        return joins;
    }

    private void takeBehindWatermark(Event event, Struct row, Instant time) {
        Window window = Window.of(open.get());
        if (isClosed(time)) {
            takeLate(event, row);
        } else if (window != null && fits(window, time)) {
            joinFromRecord(window, row);
        } else if ((window == null || !time.isBefore(window.closes())) && staysOpen(null, time)) {
            await(row, time);
        } else {
            takeLate(event, row);
        }
    }

    private void await(Struct row, Instant time) {
        waiting.add(time, row);
        timers.set(TimeDomain.EVENT_TIME, time);
    }

    private Struct rowOf(Event event, Instant time) {
        boolean wanted = elements.isWanted(event);
        Object element = wanted ? elements.elementOf(event) : null;
        array.check(element);
        return Struct.of(
                rowSpec, element, wanted ? elements.rankOf(event) : null, elements.looksUnmatched(event), false, time);
    }

    private boolean isClosed(Instant time) {
        Instant until = closedUntil.get();
        return until != null && time.isBefore(until);
    }

    /** Whether a row behind the watermark is within the open group, or near enough before it. */
    private boolean fits(Window window, Instant time) {
        return time.isBefore(window.first())
                ? window.first().isBefore(Window.with(null, time, options).closes()) && staysOpen(window, time)
                : time.isBefore(window.closes());
    }

    private boolean staysOpen(@Nullable Window window, Instant row) {
        return Window.with(window, row, options).closes().isAfter(timers.eventTime());
    }

    private void takeLate(Event event, Struct row) {
        context.emit(LATE, event);
        if (context.isRead(LATE)) {
            return;
        }
        lateRows.add(row);
        if (lateUntil.get() == null) {
            Instant until = timers.eventTime().plus(Window.longestWait(options));
            lateUntil.set(until);
            timers.set(TimeDomain.EVENT_TIME, until);
        }
    }

    private void joinFromRecord(Window window, Struct row) {
        Window grown = add(window, row);
        if (grown == null) {
            timers.set(TimeDomain.WALL_CLOCK, context.clock().instant());
        } else {
            setOpen(grown);
        }
    }

    /** Gives the group for the caller to keep open; null if the row has filled it, and so closed it. */
    private @Nullable Window add(@Nullable Window window, Struct row) {
        Instant time = timeOf(row);
        rows.add(
                window != null
                        ? row
                        : Struct.of(rowSpec, row.get("element"), row.get("rank"), row.get("unmatched"), true, time));
        Window grown = Window.with(window, time, options);
        if (grown.size() < options.sizeLimit()) {
            return grown;
        }
        close(grown.last());
        return null;
    }

    private void close(Instant until) {
        setOpen(null);
        closedUntil.set(until);
        timers.set(TimeDomain.EVENT_TIME, until.plus(Window.longestWait(options)));
    }

    private boolean endsClosedUntil(Instant time) {
        return time.minus(Window.longestWait(options)).equals(closedUntil.get());
    }

    private void setOpen(@Nullable Window window) {
        Window before = Window.of(open.get());
        if (before != null && window != null && before.closes().equals(window.closes())) {
            open.set(window.toStruct());
            return;
        }
        // One timer serves all that is due at its time.
        if (before != null
                && !waiting.hasAnyAt(before.closes())
                && !before.closes().equals(lateUntil.get())
                && !endsClosedUntil(before.closes())) {
            timers.cancel(TimeDomain.EVENT_TIME, before.closes());
        }
        if (window == null) {
            open.clear();
        } else {
            open.set(window.toStruct());
            timers.set(TimeDomain.EVENT_TIME, window.closes());
        }
    }

    @Override
    public void onTimer(Timer timer) {
        if (timer.getDomain() == TimeDomain.WALL_CLOCK) {
            emitClosed();
            return;
        }
        if (timer.getTime().equals(lateUntil.get())) {
            emitLateRows();
        }
        if (endsClosedUntil(timer.getTime())) {
            closedUntil.clear();
        }
        reach(timer.getTime());
    }

    /** Closes the group that ends by a time, and then takes in the rows of that time. */
    private void reach(Instant time) {
        List<Struct> due = waiting.takeAt(time);
        Window window = Window.of(open.get());
        if (window != null && !time.isBefore(window.closes())) {
            close(window.closes());
            emitClosed();
            window = null;
        }
        for (Struct row : due) {
            window = add(window, row);
            if (window == null) {
                emitClosed();
            }
        }
        if (window != null && !due.isEmpty()) {
            setOpen(window);
        }
    }

    private void emitClosed() {
        List<Struct> all = rows.elements();
        Window window = Window.of(open.get());
        int closed = all.size() - (window == null ? 0 : window.size());
        for (int start = 0, end = 1; end <= closed; end++) {
            if (end == closed || isTrue(all.get(end), "opens")) {
                emit(all.subList(start, end));
                start = end;
            }
        }
        rows.clear();
        all.subList(closed, all.size()).forEach(rows::add);
    }

    private void emitLateRows() {
        List<Struct> all = lateRows.elements().stream()
                .sorted(Comparator.comparing(WindowMerge::timeOf))
                .toList();
        Window window = null;
        for (int end = 1; end <= all.size(); end++) {
            window = Window.with(window, timeOf(all.get(end - 1)), options);
            if (end == all.size()
                    || window.size() >= options.sizeLimit()
                    || !timeOf(all.get(end)).isBefore(window.closes())) {
                emit(all.subList(end - window.size(), end));
                window = null;
            }
        }
        lateRows.clear();
        lateUntil.clear();
    }

    private void emit(List<Struct> group) {
        List<@Nullable Object> merged = new ArrayList<>();
        if (!group.stream().allMatch(row -> isTrue(row, "unmatched"))) {
            group.stream()
                    .filter(row -> row.get("rank") != null)
                    .sorted(order)
                    .forEachOrdered(row -> merged.add(row.get("element")));
        }
        Instant last = Collections.max(group.stream().map(WindowMerge::timeOf).toList());
        context.emit(
                array.of(context.newEvent().delete(false).headers(List.of()).time(last), merged));
    }

    private static Instant timeOf(Struct row) {
        return requireNonNull(row.getInstant("time"));
    }

    private static boolean isTrue(Struct row, String name) {
        return Objects.equals(row.get(name), true);
    }
}
