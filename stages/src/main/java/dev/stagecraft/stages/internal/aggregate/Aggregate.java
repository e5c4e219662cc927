package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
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
 * aggregate but {@code count(*)} and {@code array_agg}. Without an {@code ORDER BY}, {@code first}, {@code last} and
 * {@code array_agg} go by arrival, and on a table by the rows' keys.
 *
 * <p>Without a window, each event emits its group's new totals. With one, each group emits once for each window, when
 * event time is {@code grace} past its end, with the window's last millisecond as its time. Windows count from
 * 1970-01-01T00:00Z. An event whose window has closed goes to the output {@code late}; if no step reads that, the setting
 * {@code lateEvents} decides.
 *
 * <p>On a table it gives a table: an update or a delete takes the old row back, and a group without rows is deleted. On a
 * stream nothing is ever taken back, so an update counts again, and so does a delete that is delivered.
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
     *     {@code max}, {@code avg}, {@code first}, {@code last}, {@code array_agg} or a plugin's aggregate of an expression, as in
     * {@code array_agg(DISTINCT tag ORDER BY tag DESC) FILTER (WHERE paid)}
     * @param window the length of tumbling windows; by default totals run for ever
     * @param grace how long a window stays open after its end
     * @param expireAfter how long running totals are kept after their last event; by default for ever
     */
    public record Options(
            @Default("{}") Map<String, Expression> by,
            Map<String, AggregateCall> aggregates,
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
    private @Nullable EventSpec samples;
    private boolean warned;

    @Override
    public void plan(PlanContext plan) {
        Options given = plan.options(Options.class);
        Totals planned = Totals.of(plan, plan::problem);
        if (planned == null) {
            return;
        }
        List<AttrSpec> attrs = new ArrayList<>();
        given.by().forEach((name, value) -> {
            attrs.add(AttrSpec.of(name, value.getType()));
            plan.compute(name, value);
        });
        plan.keepsTime(given.grace());
        if (plan.input().kind() == Input.Kind.TABLE) {
            planSamples(plan, planned, attrs);
            return;
        }
        if (plan.input().kind() == Input.Kind.CHANGES) {
            plan.warning(
                    "",
                    "its input is a stream of changes, so an update counts again and a delete takes nothing back, whatever \"deletes\" says\nfor totals of the rows as they are now, read the source with as: table");
        }
        planned.declareValues(plan, given.expireAfter());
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

    /** On a table, this part only computes what {@link TableGroups} needs of each row. */
    private static void planSamples(PlanContext plan, Totals planned, List<AttrSpec> attrs) {
        Options given = plan.options(Options.class);
        if (given.window() != null || given.expireAfter() != null) {
            plan.problem(
                    given.window() != null ? "window" : "expireAfter",
                    "a table's rows can change at any time, so their totals never end;"
                            + " group by a column of the rows, or count the events of the stage changes");
        }
        attrs.add(AttrSpec.of(TableGroups.SAMPLES, DataType.struct(planned.samplesSpec())));
        plan.output(EventSpec.of(attrs));
        plan.outputsPerEvent(PlanContext.Outputs.AT_MOST_ONE);
        plan.then("groups", TableGroups.class);
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.options = context.options(Options.class);
        this.totals = Totals.of(context);
        if (context.input().kind() == Input.Kind.TABLE) {
            samples = totals.samplesSpec();
            return;
        }
        totals.openValues(context);
        if (options.window() == null) {
            running = context.valueState(TOTALS, Struct.class);
        } else {
            windows = context.mapState(options.windowsState(), Instant.class, Struct.class);
        }
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        if (samples != null) {
            return context.newEvent()
                    .set(
                            TableGroups.SAMPLES,
                            Struct.of(samples, totals.samplesOf(event).toArray()))
                    .build();
        }
        if (running == null) {
            addToWindow(requireNonNull(windows), event);
            return null;
        }
        Struct before = running.get();
        if (options.expireAfter() != null) {
            if (before == null) {
                totals.clearValues(Totals.FOR_EVER);
            }
            totals.keepValuesAlive();
        }
        Struct updated = totals.add(before, totals.samplesOf(event), null, Totals.FOR_EVER);
        running.set(updated);
        return totals.write(updated, Totals.FOR_EVER, context.newEvent().delete(false));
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
        open.put(start, totals.add(before, totals.samplesOf(event), null, start));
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
                    start,
                    context.newEvent()
                            .time(end.minusMillis(1))
                            .set(WINDOW_START, start)
                            .set(WINDOW_END, end)));
            totals.clearValues(start);
        }
    }

    private Duration length() {
        return requireNonNull(options.window());
    }
}
