package dev.stagecraft.stages.internal.tables;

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
import dev.stagecraft.stages.internal.Checks;
import dev.stagecraft.stages.internal.OrderTerm;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * It takes a table and gives one, with the same key. When one of the first rows is deleted or falls behind, the next takes its
 * place. Nulls come last in either direction, and ties go by the rows' keys.
 */
@Stage(name = "top", description = "Keeps the first rows of each group of a table.", options = Top.Options.class)
public final class Top implements EventProcessor {
    /** Each change reads that many rows. */
    private static final int HIGHEST_LIMIT = 10_000;

    /**
     * @param by the expressions that make a group; by default all rows are one group
     * @param orderBy expressions, each perhaps followed by {@code asc} or {@code desc}
     * @param limit how many rows of each group are kept, at most 10,000
     * @param rank an attribute to add, with each row's place in its group, from 1
     */
    public record Options(
            @Default("[]") List<Expression> by,
            List<String> orderBy,
            int limit,
            @Nullable String rank) {
        public Options {
            Checks.require(limit >= 1 && limit <= HIGHEST_LIMIT, "\"limit\" must be from 1 to " + HIGHEST_LIMIT);
        }
    }

    private ProcessorContext context;
    private FirstRows rows;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        Options options = plan.options(Options.class);
        if (options.rank() != null && plan.inputSpec().indexOf(options.rank()) >= 0) {
            plan.problem("rank", "there is already an attribute \"" + options.rank() + "\"");
            return;
        }
        FirstRows planned;
        try {
            planned = rowsOf(plan);
        } catch (ConfigurationException e) {
            plan.problem("orderBy", String.valueOf(e.getMessage()));
            return;
        }
        planned.declare(plan, options.by());
    }

    private static FirstRows rowsOf(StageContext context) {
        Options options = context.options(Options.class);
        Input input = context.input();
        return new FirstRows(
                input,
                options.orderBy().stream()
                        .map(term -> OrderTerm.parse(term).over(input))
                        .toList(),
                options.limit(),
                options.rank());
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.rows = rowsOf(context);
        rows.open(context);
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        rows.apply(event, context);
        return null;
    }
}
