package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StateOptions;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.Timer;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.stages.internal.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An event has the attributes of {@code by}, then for a window {@code window_start} and {@code window_end}, and then the
 * aggregates. Its key is the value of {@code by}, as a struct if there are several. Nulls are left out of every
 * aggregate but {@code count(*)}, and {@code first} and {@code last} go by arrival.
 *
 * <p>Without a window, each event emits its group's new totals. With one, each group emits once for each window, when
 * event time is {@code grace} past its end, with the window's last millisecond as its time. Windows count from
 * 1970-01-01T00:00Z. An event whose window has closed goes to the output {@code late}; if no step reads that, the setting
 * {@code lateEvents} decides.
 *
 * <p>Nothing is ever taken back: an update counts again, and so does a delete that is delivered.
 */
@Stage(
        name = "aggregate",
        description = "Counts, sums and compares the events of each group.",
        options = Aggregate.Options.class)
public final class Aggregate implements EventProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(Aggregate.class);
    private static final String TOTALS = "totals";
    private static final String LATE = "late";
    private static final String WINDOW_START = "window_start";
    private static final String WINDOW_END = "window_end";

    /**
     * @param by the attributes that make a group, each with its expression; by default all events are one group
     * @param aggregates the attributes to compute, each as {@code count(*)}, or {@code count}, {@code sum}, {@code min},
     *     {@code max}, {@code avg}, {@code first} or {@code last} of an expression
     * @param window the length of tumbling windows; by default totals run for ever
     * @param grace how long a window stays open after its end
     * @param expireAfter how long running totals are kept after their last event; by default for ever
     */
    public record Options(
            @Default("{}") Map<String, Expression> by,
            Map<String, String> aggregates,
            @Nullable Duration window,
            @Default("0") Duration grace,
            @Nullable Duration expireAfter) {
        public Options {
            Checks.require(!aggregates.isEmpty(), "\"aggregates\" needs at least one, such as n: count(*)");
            Checks.require(window != null || grace.isZero(), "\"grace\" needs a \"window\"");
            Checks.require(
                    window == null || expireAfter == null,
                    "a window is dropped when it closes, so it needs no \"expireAfter\"");
            Checks.requireSpan("window", window);
            Checks.requireSpan("grace", grace.isZero() ? null : grace);
            Checks.requireSpan("expireAfter", expireAfter);
        }

        /** Windows of another length must not be read as these. */
        String windowsState() {
            return "windows of " + window + " with a grace of " + grace;
        }
    }

    private ProcessorContext context;
    private Options options;
    private Totals totals;
    private @Nullable ValueState<Struct> running;
    private @Nullable MapState<Instant, Struct> windows;
    private boolean warned;

    @Override
    public void plan(PlanContext plan) {
        Options given = plan.options(Options.class);
        Totals planned = Totals.of(plan, given.aggregates(), plan::problem);
        if (planned == null) {
            return;
        }
        List<AttrSpec> attrs = new ArrayList<>();
        given.by().forEach((name, value) -> {
            attrs.add(AttrSpec.of(name, value.getType()));
            plan.compute(name, value);
        });
        plan.keepsTime(given.grace());
        plan.groupBy(List.copyOf(given.by().values()));
        if (given.window() != null) {
            Stream.of(WINDOW_START, WINDOW_END)
                    .forEach(name -> attrs.add(AttrSpec.of(name, DataType.TIMESTAMP.withNullable(false))));
            plan.mapState(given.windowsState(), DataType.TIMESTAMP, planned.storedType());
            plan.timers(TimeDomain.EVENT_TIME);
            plan.output(LATE, EventSpec.upstreamAnd(List.of()));
        } else {
            StateOptions state = plan.valueState(TOTALS, planned.storedType());
            if (given.expireAfter() != null) {
                state.expireAfter(given.expireAfter());
            }
        }
        attrs.addAll(planned.attributes());
        plan.output(EventSpec.of(attrs));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.options = context.options(Options.class);
        this.totals = requireNonNull(Totals.of(context, options.aggregates(), (option, problem) -> {}));
        if (options.window() == null) {
            running = context.valueState(TOTALS, Struct.class);
        } else {
            windows = context.mapState(options.windowsState(), Instant.class, Struct.class);
        }
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        if (running == null) {
            addToWindow(requireNonNull(windows), event);
            return null;
        }
        Struct updated = totals.add(running.get(), event);
        running.set(updated);
        return totals.write(updated, context.newEvent().delete(false));
    }

    private void addToWindow(MapState<Instant, Struct> open, Event event) {
        long length = length().toNanos();
        Instant start = Instant.EPOCH.plusNanos(event.getTime()).minusNanos(Math.floorMod(event.getTime(), length));
        Instant closes = start.plus(length()).plus(options.grace());
        if (!closes.isAfter(context.timers().eventTime())) {
            passLate(event);
            return;
        }
        Struct before = open.get(start);
        open.put(start, totals.add(before, event));
        if (before == null) {
            context.timers().set(TimeDomain.EVENT_TIME, closes);
        }
    }

    private void passLate(Event event) {
        context.emit(LATE, event);
        context.afterRecord(context.counter(LATE)::increment);
        if (!warned) {
            warned = true;
            LOG.warn(
                    "Step \"{}\" got the event at {} after its window had closed; such events go to its output \"late\"",
                    context.stepId(),
                    event.getPosition());
        }
    }

    @Override
    public void onTimer(Timer timer) {
        MapState<Instant, Struct> open = requireNonNull(windows);
        Instant end = timer.getTime().minus(options.grace());
        Instant start = end.minus(length());
        Struct closed = open.get(start);
        if (closed != null) {
            open.remove(start);
            context.emit(totals.write(
                    closed,
                    context.newEvent()
                            .time(end.minusMillis(1))
                            .set(WINDOW_START, start)
                            .set(WINDOW_END, end)));
        }
    }

    private Duration length() {
        return requireNonNull(options.window());
    }
}
