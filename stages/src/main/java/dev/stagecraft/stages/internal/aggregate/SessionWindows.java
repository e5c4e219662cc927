package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.SortedState;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Windows that last while a group's events are no more than a gap apart. An event between two makes one of them. */
final class SessionWindows implements Grouping {
    /** An event at a session's very end still belongs to it, so it closes this much later. */
    static final Duration TICK = Duration.ofMillis(1);

    private static final EventSpec PLACE = EventSpec.parse("start:timestamp");
    private static final String FIELDS = "end:timestamp, id:timestamp, events:long";

    private record Session(Window window, long events) {}

    private final Timers timers;

    /** The latest first, so that an event's own is the first that does not start after it. */
    private final SortedState<Struct, Struct> sessions;

    private final EventSpec stored;
    private final Duration gap;
    private final Duration grace;
    private final Totals totals;
    private final WindowResults results;

    SessionWindows(ProcessorContext context, String state, Windowing options, Totals totals, WindowResults results) {
        this.timers = context.timers();
        this.sessions = context.sortedState(state, Struct.class, Struct.class);
        this.stored = totals.storedWith(FIELDS);
        this.gap = requireNonNull(options.gap());
        this.grace = options.grace();
        this.totals = totals;
        this.results = results;
    }

    static void declare(PlanContext plan, String state, Totals totals) {
        plan.sortedState(state, DataType.struct(PLACE), Set.of("start"), DataType.struct(totals.storedWith(FIELDS)));
    }

    @Override
    public void add(Event event) {
        Instant time = Instant.EPOCH.plusNanos(event.getTime());
        List<Session> touched = startingBy(time.plus(gap), 2).stream()
                .filter(session -> !session.window().end().isBefore(time))
                .sorted(Comparator.comparingLong(Session::events).reversed())
                .toList();
        // Outside every open session, it may belong to one that has closed.
        if (time.plus(grace).isBefore(timers.eventTime())
                && touched.stream().allMatch(session -> session.window().start().isAfter(time))) {
            results.late(event);
            return;
        }
        List<Window> shown = touched.stream()
                .map(Session::window)
                .filter(window -> results.isShown(window, event))
                .toList();
        Window window = put(event, time, touched);
        results.changed(window, shown.stream().anyMatch(old -> old.start().equals(window.start())), event);
        shown.stream().filter(old -> !old.start().equals(window.start())).forEach(old -> results.withdraw(old, event));
    }

    /** @param touched the largest first, as its values then stay where they are */
    private Window put(Event event, Instant time, List<Session> touched) {
        Instant start = time;
        Instant end = time.plus(gap);
        Instant id = touched.isEmpty() ? time : touched.get(0).window().id();
        Struct kept = totals.none();
        long events = 0;
        for (Session session : touched) {
            Window old = session.window();
            if (old.id().equals(id)) {
                kept = old.totals();
            } else {
                kept = totals.merge(kept, id, old.totals(), old.id(), 1);
                totals.clearValues(old.id());
            }
            start = Collections.min(List.of(start, old.start()));
            end = Collections.max(List.of(end, old.end()));
            events += session.events();
            sessions.remove(Struct.of(PLACE, old.start()));
            timers.cancel(TimeDomain.EVENT_TIME, closeOf(old.end()));
        }
        kept = totals.add(kept, totals.samplesOf(event), Totals.placeOf(event, events), id);
        sessions.put(Struct.of(PLACE, start), Struct.of(stored, end, id, events + 1, kept));
        timers.set(TimeDomain.EVENT_TIME, closeOf(end));
        return new Window(start, end, kept, id);
    }

    @Override
    public void onTimer(Instant time) {
        for (Session session : startingBy(time.minus(grace).minus(TICK).minus(gap), 1)) {
            Window window = session.window();
            if (closeOf(window.end()).equals(time)) {
                sessions.remove(Struct.of(PLACE, window.start()));
                results.closed(window);
                totals.clearValues(window.id());
            }
        }
    }

    private Instant closeOf(Instant end) {
        return end.plus(TICK).plus(grace);
    }

    private List<Session> startingBy(Instant time, int most) {
        return sessions.after(Struct.of(PLACE, time.plusNanos(1)), most).stream()
                .map(entry -> new Session(
                        new Window(
                                requireNonNull(entry.getKey().getInstant("start")),
                                requireNonNull(entry.getValue().getInstant("end")),
                                Totals.in(entry.getValue()),
                                requireNonNull(entry.getValue().getInstant("id"))),
                        requireNonNull(entry.getValue().getLong("events"))))
                .toList();
    }
}
