package dev.stagecraft.stages.internal.join;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.Timer;
import dev.stagecraft.stages.internal.Checks;
import dev.stagecraft.stages.internal.tables.TableRow;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * It reads {@code from: {left: STEP, right: STEP}}. Two tables give a table, which follows every change on either side. A stream
 * on the left is joined to the right table as that is at the time, and gives a stream. A null equals nothing.
 *
 * <p>A row has the left's attributes and then the right's. Its key is the left's where each left row gives at most one: with
 * {@code into}, {@code semi} and {@code anti}, and where {@code on} covers the right's row key. It is the right's where {@code on}
 * covers the left's row key and no left row stands alone. Otherwise it is a struct of both, as {@code left} and {@code right}.
 */
@Stage(
        name = "join",
        description = "Joins a table or a stream to a table, and can nest the matching rows.",
        options = Join.Options.class)
public final class Join implements EventProcessor {
    /**
     * @param on each expression over the left, with the one over the right that it must equal
     * @param type by default {@code inner}, and with {@code into} {@code left}
     * @param where a further condition for a match, over {@code left.NAME} and {@code right.NAME}
     * @param columns the right's attributes to add; by default all, but for one that only repeats its namesake in {@code on}
     * @param prefix what the names of the added attributes start with
     * @param into an attribute that nests the matching rows, in place of one row for each
     * @param as whether that is an array of all matches, or a struct of the first
     * @param orderBy the order of nested rows: expressions over the right, each perhaps followed by {@code asc} or {@code desc}; ties go by their keys
     */
    public record Options(
            Map<String, String> on,
            @Nullable Type type,
            @Nullable String where,
            @Nullable List<String> columns,
            @Nullable String prefix,
            @Nullable String into,
            @Nullable Nesting as,
            @Default("[]") List<String> orderBy) {
        public Options {
            Checks.require(!on.isEmpty(), "\"on\" needs at least one pair, such as customer_id: id");
            Checks.require(
                    into != null || (as == null && orderBy.isEmpty()), "\"as\" and \"orderBy\" go with \"into\"");
            Checks.require(
                    into == null || type == null || type == Type.INNER || type == Type.LEFT,
                    "\"into\" needs the type inner or left");
            Checks.require(
                    (type != Type.SEMI && type != Type.ANTI) || (columns == null && prefix == null),
                    "a semi or anti join adds no columns");
        }

        Type kind() {
            return requireNonNullElse(type, into == null ? Type.INNER : Type.LEFT);
        }
    }

    /** Which rows a join gives. */
    public enum Type {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI;

        /** Whether it only asks if a left row has a match. */
        boolean filters() {
            return this == SEMI || this == ANTI;
        }
    }

    /** What the matches of a row are nested as. */
    public enum Nesting {
        ARRAY,
        STRUCT
    }

    private JoinPlan join;
    private JoinOutput output;
    private @Nullable TableJoin tables;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        try {
            JoinPlan planned = new JoinPlan(plan);
            planned.declare(plan);
            if (planned.givesTable) {
                TableJoin.declare(planned, plan);
            }
        } catch (WrongOption e) {
            plan.problem(e.option, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        join = new JoinPlan(context);
        join.open(context);
        output = new JoinOutput(join, context);
        tables = join.givesTable ? new TableJoin(join, output, context) : null;
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        output.begin(null);
        TableRow row = TableRow.of(event);
        if (tables != null) {
            tables.apply(event, row);
        } else if (event.getInput().equals(JoinPlan.LEFT)) {
            output.giveMatchesOf(row);
        } else if (join.right.canMatch(event)) {
            join.right.rows.apply(event, row);
        }
        output.end();
        return null;
    }

    @Override
    public void onTimer(Timer timer) {
        output.begin(null);
        requireNonNull(tables).resume();
        output.end();
    }
}
