package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.Timer;
import dev.stagecraft.stages.internal.Checks;
import dev.stagecraft.stages.internal.Expressions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An event has the attributes of {@code by}, then for a window {@code window_start} and {@code window_end}, and then the
 * aggregates. Its key is the value of {@code by}, as a struct if there are several. Nulls are left out of every
 * aggregate but {@code count(*)} and {@code array_agg}. Without an {@code ORDER BY}, {@code first}, {@code last} and
 * {@code array_agg} go by arrival; by time in sessions and in the final results of hopping windows; and on a table by the rows' keys.
 *
 * <p>Without a window, each event emits its group's new totals. With one, each group emits once for each window, when
 * event time is {@code grace} past its end, with the window's last millisecond as its time. Windows count from
 * the start of 1970. An event whose window has closed goes to the output {@code late}; if no step reads that, the setting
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
    /**
     * @param by the attributes that make a group, each with its expression; by default all events are one group
     * @param aggregates the attributes to compute, each as {@code count(*)}, or {@code count}, {@code sum}, {@code min},
     *     {@code max}, {@code avg}, {@code first}, {@code last}, {@code array_agg} or a plugin's aggregate of an expression, as in
     * {@code array_agg(DISTINCT tag ORDER BY tag DESC) FILTER (WHERE paid)}
     * @param window the length of windows; by default totals run for ever
     * @param hop how often a window starts; by default when the last ends
     * @param months in place of {@code window}, its length in months of the calendar
     * @param zone where days and months begin, such as {@code Europe/London}; by default UTC
     * @param gap in place of {@code window}, sessions: each ends this long after its last event
     * @param grace how long a window stays open after its end
     * @param emit whether a window gives its result once, or a stream of changes keyed by {@code by} and {@code window_start}
     * @param having with {@code emit: updates}, a condition on a result. One that stops meeting it is deleted.
     * @param expireAfter how long running totals are kept after their last event; by default for ever
     * @param as what running totals of a stream are. As a table, later steps take each group's earlier totals back.
     */
    public record Options(
            @Default("{}") Map<String, Expression> by,
            Map<String, AggregateCall> aggregates,
            @Nullable Duration window,
            @Nullable Duration hop,
            @Nullable Integer months,
            @Nullable String zone,
            @Nullable Duration gap,
            @Default("0") Duration grace,
            @Default("final") Emit emit,
            @Nullable String having,
            @Nullable Duration expireAfter,
            @Default("stream") Result as) {
        public Options {
            Checks.require(!aggregates.isEmpty(), "\"aggregates\" needs at least one, such as n: count(*)");
            Windowing windowing = new Windowing(window, months, zone, hop, gap, grace);
            windowing.check();
            Checks.require(
                    !windowing.isSet() || expireAfter == null,
                    "a window is dropped when it closes, so it needs no \"expireAfter\"");
            Checks.requireSpan("expireAfter", expireAfter);
            Checks.require(windowing.isSet() || emit == Emit.FINAL, "\"emit\" needs a window");
            Checks.require(
                    having == null || emit == Emit.UPDATES,
                    "\"having\" goes with emit: updates; otherwise add a filter");
            Checks.require(
                    as == Result.STREAM || (!windowing.isSet() && expireAfter == null),
                    "a table's rows never end, so as: table takes no window and no \"expireAfter\"");
        }

        Windowing windowing() {
            return new Windowing(window, months, zone, hop, gap, grace);
        }
    }

    /** When a window gives its totals. */
    public enum Emit {
        FINAL,
        UPDATES
    }

    /** What running totals are. */
    public enum Result {
        STREAM,
        TABLE
    }

    private ProcessorContext context;
    private Totals totals;

    /** Null on a table. */
    private @Nullable Grouping grouping;

    private EventSpec samples;

    @Override
    public void plan(PlanContext plan) {
        Options given = plan.options(Options.class);
        Totals planned = Totals.of(plan, plan::problem);
        if (planned == null) {
            return;
        }
        List<AttrSpec> attrs = groupAttributes(given);
        given.by().forEach(plan::compute);
        plan.keepsTime();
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
        if (given.windowing().isSet()) {
            attrs.addAll(Windows.attributes());
        }
        attrs.addAll(planned.attributes());
        EventSpec output = EventSpec.of(attrs);
        plan.output(output);
        if (!given.windowing().isSet()) {
            RunningTotals.declare(plan, planned, given.expireAfter(), given.as() == Result.TABLE);
            return;
        }
        Windows.declare(plan, given.windowing(), given.emit() == Emit.UPDATES, planned);
        try {
            WindowResults.declare(plan, updatesOf(plan, output));
        } catch (ConfigurationException e) {
            plan.problem("having", String.valueOf(e.getMessage()));
        }
    }

    private static List<AttrSpec> groupAttributes(Options options) {
        List<AttrSpec> attrs = new ArrayList<>();
        options.by().forEach((name, value) -> attrs.add(AttrSpec.of(name, value.getType())));
        return attrs;
    }

    private static WindowResults.@Nullable Updates updatesOf(StageContext context, EventSpec output) {
        Options options = context.options(Options.class);
        if (options.emit() == Emit.FINAL) {
            return null;
        }
        List<AttrSpec> key = groupAttributes(options);
        key.add(output.getAttr(Windowing.START));
        return new WindowResults.Updates(
                List.copyOf(options.by().values()),
                Expressions.allNullable(key),
                options.having() == null ? null : Expressions.condition(context, options.having(), output));
    }

    /** On a table, this part only computes what {@link TableGroups} needs of each row. */
    private static void planSamples(PlanContext plan, Totals planned, List<AttrSpec> attrs) {
        Options given = plan.options(Options.class);
        if (given.windowing().isSet() || given.expireAfter() != null) {
            plan.problem(
                    given.windowing().isSet() ? "window" : "expireAfter",
                    "a table's rows can change at any time, so their totals never end;"
                            + " group by a column of the rows, or count the events of the stage changes");
        }
        attrs.add(AttrSpec.of(TableGroups.SAMPLES, DataType.struct(planned.samplesSpec())));
        plan.output(EventSpec.of(attrs));
        plan.outputsPerEvent(PlanContext.Outputs.AT_MOST_ONE);
        plan.dependsOnlyOn(planned.expressions());
        plan.then("groups", TableGroups.class);
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        Options options = context.options(Options.class);
        this.context = context;
        this.totals = Totals.of(context);
        this.samples = totals.samplesSpec();
        if (context.input().kind() != Input.Kind.TABLE) {
            totals.openValues(context);
            grouping = options.windowing().isSet()
                    ? Windows.open(
                            context,
                            options.windowing(),
                            totals,
                            new WindowResults(context, totals, updatesOf(context, context.outputSpec())))
                    : new RunningTotals(context, totals, options.expireAfter() != null, options.as() == Result.TABLE);
        }
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        if (grouping != null) {
            grouping.add(event);
            return null;
        }
        return context.newEvent()
                .set(
                        TableGroups.SAMPLES,
                        Struct.of(samples, totals.samplesOf(event).toArray()))
                .build();
    }

    @Override
    public void onTimer(Timer timer) {
        requireNonNull(grouping).onTimer(timer.getTime());
    }
}
