package dev.stagecraft.stages.internal.tables;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Timer;
import dev.stagecraft.stages.internal.Checks;
import dev.stagecraft.stages.internal.OrderTerm;
import dev.stagecraft.stages.internal.aggregate.FirstEvents;
import dev.stagecraft.stages.internal.aggregate.Windowing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table gives a table, with the same key. When one of the first rows is deleted or falls behind, the next takes its place.
 * Nulls come last in either direction, and ties go by the rows' keys.
 *
 * <p>A stream gives a table of its first events so far, keyed by their group and place. With windows, which are those of
 * {@code aggregate}, it gives a stream: the first events of each window when that closes. They gain {@code window_start} and
 * {@code window_end}, unless they have those. Ties go to the earlier event.
 */
@Stage(name = "top", description = "Keeps the first rows or events of each group.", options = Top.Options.class)
public final class Top implements EventProcessor {
    /** Each change reads that many rows. */
    private static final int HIGHEST_LIMIT = 10_000;

    /**
     * @param by the expressions that make a group; by default all rows are one group
     * @param orderBy expressions, each perhaps followed by {@code asc} or {@code desc}
     * @param limit how many rows of each group are kept, at most 10,000
     * @param rank an attribute to add, with each row's place in its group, from 1
     * @param window the length of windows
     * @param hop how often a window starts; by default when the last ends
     * @param months in place of {@code window}, its length in months of the calendar
     * @param zone where days and months begin; by default UTC
     * @param gap in place of {@code window}, sessions: each ends this long after its last event
     * @param grace how long a window stays open after its end
     */
    public record Options(
            @Default("[]") List<Expression> by,
            List<String> orderBy,
            int limit,
            @Nullable String rank,
            @Nullable Duration window,
            @Nullable Duration hop,
            @Nullable Integer months,
            @Nullable String zone,
            @Nullable Duration gap,
            @Default("0") Duration grace) {
        public Options {
            Checks.require(limit >= 1 && limit <= HIGHEST_LIMIT, "\"limit\" must be from 1 to " + HIGHEST_LIMIT);
            new Windowing(window, months, zone, hop, gap, grace).check();
        }

        Windowing windowing() {
            return new Windowing(window, months, zone, hop, gap, grace);
        }
    }

    private ProcessorContext context;
    private @Nullable FirstRows rows;
    private @Nullable FirstEvents events;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        Options options = plan.options(Options.class);
        Input.Kind kind = plan.input().kind();
        if (options.rank() != null && plan.inputSpec().indexOf(options.rank()) >= 0) {
            plan.problem("rank", "there is already an attribute \"" + options.rank() + "\"");
            return;
        }
        if (kind == Input.Kind.CHANGES) {
            throw new ConfigurationException(
                    "its input is a stream of changes, whose old rows would keep their places; read its source with as: table");
        }
        if (kind == Input.Kind.TABLE && options.windowing().isSet()) {
            throw new ConfigurationException("a table's rows can change at any time, so no window of them ever closes");
        }
        try {
            choose(plan);
        } catch (ConfigurationException e) {
            plan.problem("orderBy", String.valueOf(e.getMessage()));
            return;
        }
        if (rows != null) {
            rows.declare(plan, options.by());
        } else {
            requireNonNull(events).declare(plan, options.by());
            plan.then("each", RankedEvents.class);
        }
    }

    private void choose(StageContext stage) {
        Options options = stage.options(Options.class);
        Input input = stage.input();
        List<AggregateCall.Order> order = options.orderBy().stream()
                .map(term -> OrderTerm.parse(term).over(input))
                .toList();
        if (input.kind() == Input.Kind.TABLE) {
            rows = new FirstRows(input, order, options.limit(), options.rank());
        } else {
            events = new FirstEvents(input, order, options.limit(), options.windowing());
        }
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        choose(context);
        if (rows != null) {
            rows.open(context);
        } else {
            requireNonNull(events).open(context);
        }
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        if (rows != null) {
            rows.apply(event, context);
        } else {
            requireNonNull(events).add(event);
        }
        return null;
    }

    @Override
    public void onTimer(Timer timer) {
        requireNonNull(events).onTimer(timer);
    }
}
