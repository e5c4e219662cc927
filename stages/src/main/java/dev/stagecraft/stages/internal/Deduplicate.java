package dev.stagecraft.stages.internal;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Counter;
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
import dev.stagecraft.api.StateOptions;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.stages.internal.tables.FirstRows;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The first event with each value of {@code by} passes. Those that repeat it go to the output {@code duplicates}, and
 * are counted under that name. A delete passes, and the next event with its value is new again. Events keep their keys.
 *
 * <p>Of a table it keeps the row with the lowest key for each value, null included, and has no output {@code duplicates}.
 */
@Stage(
        name = "deduplicate",
        description = "Drops events that repeat an earlier one's value.",
        outputSpec = "*",
        options = Deduplicate.Options.class,
        seesDeletes = true)
public final class Deduplicate implements EventProcessor {
    private static final String SEEN = "seen";
    private static final String DUPLICATES = "duplicates";

    /**
     * @param by what makes two events the same; by default their keys
     * @param within how long a value is remembered after its first event, by the wall clock; by default for ever
     */
    public record Options(
            @Default("[_key]") List<Expression> by,
            @Nullable Duration within) {
        public Options {
            Checks.require(!by.isEmpty(), "\"by\" needs at least one expression");
            Checks.requireSpan("within", within);
        }
    }

    private ProcessorContext context;
    private List<Expression> by;
    private @Nullable ValueState<Boolean> seen;
    private @Nullable FirstRows firstRow;
    private Counter duplicates;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        Options options = plan.options(Options.class);
        if (plan.input().kind() == Input.Kind.TABLE) {
            if (options.within() != null) {
                plan.problem(
                        "within",
                        "a table's rows do not expire; leave it out, or deduplicate the events of the stage changes");
            }
            firstRowOf(plan).declare(plan, options.by());
            return;
        }
        plan.partitionBy(options.by());
        plan.output(DUPLICATES, EventSpec.upstreamAnd(List.of()));
        StateOptions state = plan.valueState(SEEN, DataType.BOOLEAN);
        if (options.within() != null) {
            state.expireAfter(options.within());
        }
    }

    private static FirstRows firstRowOf(StageContext context) {
        return new FirstRows(context.input(), List.of(), 1, null);
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.by = context.options(Options.class).by();
        this.duplicates = context.counter(DUPLICATES);
        if (context.input().kind() == Input.Kind.TABLE) {
            firstRow = firstRowOf(context);
            firstRow.open(context);
        } else {
            seen = context.valueState(SEEN, Boolean.class);
        }
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        if (seen == null) {
            requireNonNull(firstRow).apply(event, context);
            return null;
        }
        if (event.isDelete()) {
            seen.clear();
            return event;
        }
        if (by.stream().allMatch(part -> part.evaluate(event) == null)) {
            throw new BadValueException(by + " is null, so there is no telling whether the event is a duplicate");
        }
        if (seen.get() == null) {
            seen.set(true);
            return event;
        }
        context.emit(DUPLICATES, event);
        context.afterRecord(duplicates::increment);
        return null;
    }
}
