package dev.stagecraft.stages.internal;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An event passes when the condition is true. A delete often holds too little of its row to tell, so it is dropped only
 * when the condition is false.
 *
 * <p>A column that a change did not capture reads as null. Changes that are dropped with such a column are counted as
 * {@code dropped-uncaptured}, and the first is logged.
 */
@Stage(
        name = "filter",
        description = "Keeps the events for which a condition is true.",
        outputSpec = "*",
        options = Filter.Options.class,
        seesDeletes = true)
public final class Filter implements EventProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(Filter.class);

    /** @param where the condition */
    public record Options(Expression where) {}

    private ProcessorContext context;
    private Expression where;
    private boolean warned;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        plan.outputsPerEvent(PlanContext.Outputs.AT_MOST_ONE);
        if (plan.input().kind() == Input.Kind.CHANGES) {
            plan.warning(
                    "",
                    "its input is a stream of changes, so a row that an update makes fail the condition stays as it was after this step\nto have it deleted there, read the source with as: table");
        }
        Options options = plan.options(Options.class);
        Expressions.requireCondition(plan, "where", options.where());
        plan.dependsOnlyOn(List.of(options.where()));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.where = context.options(Options.class).where();
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        Boolean verdict = (Boolean) where.evaluate(event);
        if (verdict == null ? event.isDelete() : verdict) {
            return event;
        }
        if (!event.isDelete() && where.readsAbsent(event)) {
            noteUncaptured(event);
        }
        return null;
    }

    private void noteUncaptured(Event event) {
        context.counter("dropped-uncaptured").increment();
        if (!warned) {
            warned = true;
            LOG.warn(
                    "Step \"{}\" dropped the change at {}, which did not capture a column that the condition reads",
                    context.stepId(),
                    event.getPosition());
        }
    }
}
