package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Timer;
import dev.stagecraft.stages.internal.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code top} on a stream. It keeps each group's first events as an aggregate that is an array, for a later part to take apart. */
public final class FirstEvents {
    public static final String EVENTS = "(events)";

    private record ArrayOf(Expression argument, List<Order> orderBy) implements AggregateCall {
        @Override
        public Expression getArgument() {
            return argument;
        }

        @Override
        public List<Order> getOrderBy() {
            return orderBy;
        }

        @Override
        public String getName() {
            return "array_agg";
        }

        @Override
        public boolean isDistinct() {
            return false;
        }

        @Override
        public @Nullable Expression getFilter() {
            return null;
        }

        @Override
        public @Nullable AggregateFunction getFunction() {
            return null;
        }
    }

    private final Windowing windowing;
    private final Totals totals;
    private @Nullable Grouping grouping;

    public FirstEvents(Input input, List<AggregateCall.Order> order, int limit, Windowing windowing) {
        this.windowing = windowing;
        if (input.spec().getAttrs().stream().anyMatch(AttrSpec::isRest)) {
            throw new ConfigurationException(
                    "the events' undeclared fields cannot be kept; drop them first with select");
        }
        Expression whole = input.compile(input.spec().getAttrs().stream()
                .map(attr -> Expressions.quote(attr.getName()))
                .collect(joining(", ", "STRUCT(", ")")));
        this.totals = new Totals(Map.of(EVENTS, new OrderedMeasure(new ArrayOf(whole, order), limit)));
    }

    public void declare(PlanContext plan, List<Expression> by) {
        List<AttrSpec> attrs = new ArrayList<>(totals.attributes());
        plan.groupBy(by);
        totals.declareValues(plan, null);
        if (windowing.isSet()) {
            attrs.addAll(Windows.attributes());
            Windows.declare(plan, windowing, false, totals);
            WindowResults.declare(plan, null);
        } else {
            RunningTotals.declare(plan, totals, null, true);
        }
        plan.output(EventSpec.of(attrs));
    }

    public void open(ProcessorContext context) {
        totals.openValues(context);
        grouping = windowing.isSet()
                ? Windows.open(context, windowing, totals, new WindowResults(context, totals, null))
                : new RunningTotals(context, totals, false, true);
    }

    public void add(Event event) {
        requireNonNull(grouping).add(event);
    }

    public void onTimer(Timer timer) {
        requireNonNull(grouping).onTimer(timer.getTime());
    }
}
