package dev.stagecraft.stages.internal;

import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Each route is an output, which later steps read with {@code from: step.route}. An event that takes no route leaves
 * through the main output. A delete often holds too little of its row to tell, so it also takes each route whose
 * condition is unknown, and the main output unless one is true.
 *
 * <p>A column that a change did not capture reads as null. Changes that miss a route whose condition reads such a column
 * are counted as {@code missed-uncaptured}.
 */
@Stage(
        name = "route",
        description = "Sends events to named outputs by conditions.",
        outputSpec = "*",
        options = Route.Options.class,
        seesDeletes = true)
public final class Route implements EventProcessor {
    /**
     * @param routes the condition of each output, in the order in which they are tried
     * @param take whether an event takes the first route whose condition is true, or all of them
     */
    public record Options(
            Map<String, Expression> routes,
            @Default("first") Take take) {
        public Options {
            Checks.require(!routes.isEmpty(), "\"routes\" needs at least one route");
        }
    }

    /** How many routes an event takes. */
    public enum Take {
        FIRST,
        ALL
    }

    private ProcessorContext context;
    private Options options;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        plan.outputsPerEvent(PlanContext.Outputs.AT_MOST_ONE);
        plan.options(Options.class).routes().forEach((name, condition) -> {
            Expressions.requireCondition(plan, "routes." + name, condition);
            plan.output(name, EventSpec.upstreamAnd(List.of()));
        });
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.options = context.options(Options.class);
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        boolean routed = false;
        boolean missed = false;
        for (Map.Entry<String, Expression> route : options.routes().entrySet()) {
            Boolean verdict = (Boolean) route.getValue().evaluate(event);
            if (verdict == null ? event.isDelete() : verdict) {
                context.emit(route.getKey(), event);
                routed |= verdict != null;
            } else {
                missed |= !event.isDelete() && route.getValue().readsAbsent(event);
            }
            if (routed && options.take() == Take.FIRST) {
                break;
            }
        }
        if (missed) {
            context.afterRecord(context.counter("missed-uncaptured")::increment);
        }
        return routed ? null : event;
    }
}
