package dev.stagecraft.stages.internal.join;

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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * It reads {@code from: {left: STEP, right: STEP}}. Two tables give a table, which follows every change on either side. A stream
 * on the left is joined once to the right table, and gives a stream. Two streams are joined within a range of time. A null
 * equals nothing.
 *
 * <p>A row has the left's attributes and then the right's. Its key is the left's where each left row gives at most one: with
 * {@code into}, {@code semi} and {@code anti}, and where {@code on} covers the right's row key. It is the right's where {@code on}
 * covers the left's row key and no left row stands alone. Otherwise it is a struct of both, as {@code left} and {@code right}.
 */
@Stage(
        name = "join",
        description = "Joins tables and streams, and can nest the matching rows.",
        options = Join.Options.class)
public final class Join implements EventProcessor {
    private static final int LONGEST_RANGE_DAYS = 3650;

    /**
     * @param on each expression over the left, with the one over the right that it must equal; with {@code {}}, all rows meet in one partition
     * @param type by default {@code inner}, and with {@code into} {@code left}
     * @param where a further condition for a match, over {@code left.NAME} and {@code right.NAME}
     * @param columns the right's attributes to add; by default all, but for one that only repeats its namesake in {@code on}
     * @param prefix what the names of the added attributes start with
     * @param into an attribute that nests the matching rows, in place of one row for each
     * @param as whether that is an array of all matches, a struct of the first, or a struct of the only one, where a second is an error
     * @param value one attribute of the right to nest, in place of a struct
     * @param orderBy the order of nested rows: expressions over the right, each perhaps followed by {@code asc} or {@code desc}; ties go by their keys or times
     * @param before for two streams, how long before the left event the right one may be; by default {@code within}
     * @param after how long after it; by default {@code within}
     * @param within how far apart two events may be, either way
     * @param grace how long after the watermark an event is still taken
     * @param keepAll for an inner or semi join of two streams without a range: keeps every event for ever
     */
    public record Options(
            Map<String, String> on,
            @Nullable Type type,
            @Nullable String where,
            @Nullable List<String> columns,
            @Nullable String prefix,
            @Nullable String into,
            @Nullable Nesting as,
            @Nullable String value,
            @Default("[]") List<String> orderBy,
            @Nullable Duration before,
            @Nullable Duration after,
            @Nullable Duration within,
            @Default("0") Duration grace,
            @Default("false") boolean keepAll) {
        public Options {
            Stream.of(before, after, within, grace)
                    .forEach(span -> Checks.require(
                            span == null || (!span.isNegative() && span.toDays() <= LONGEST_RANGE_DAYS),
                            "a range and its grace are each from 0 to " + LONGEST_RANGE_DAYS + "d"));
            Checks.require(
                    within != null || (before == null) == (after == null),
                    "give both \"before\" and \"after\", of which one may be 0");
            Checks.require(!keepAll || (within == null && before == null), "give either a range or \"keepAll\"");
            Checks.require(within != null || before != null || grace.isZero(), "\"grace\" needs a range");
            Checks.require(
                    value == null || (into != null && columns == null && prefix == null),
                    "\"value\" goes with \"into\", in place of \"columns\"");
            Checks.require(
                    into != null || (as == null && orderBy.isEmpty()), "\"as\" and \"orderBy\" go with \"into\"");
            Checks.require(
                    into == null || type == null || type == Type.INNER || type == Type.LEFT,
                    "\"into\" needs the type inner or left");
            Checks.require(
                    (type != Type.SEMI && type != Type.ANTI) || (columns == null && prefix == null),
                    "a semi or anti join adds no columns");
        }

        boolean hasRange() {
            return within != null || before != null;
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
        STRUCT,
        ONLY
    }

    private JoinOutput output;
    private Joiner joiner;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        try {
            JoinPlan join = new JoinPlan(plan);
            join.declare(plan);
            if (join.givesTable) {
                TableJoin.declare(join, plan);
            } else if (join.joinsStreams) {
                StreamJoin.declare(join, plan);
            } else {
                StreamTableJoin.declare(join, plan);
            }
        } catch (WrongOption e) {
            plan.problem(e.option, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        JoinPlan join = new JoinPlan(context);
        output = new JoinOutput(join, context);
        joiner = join.givesTable
                ? new TableJoin(join, output, context)
                : join.joinsStreams
                        ? new StreamJoin(join, output, context)
                        : new StreamTableJoin(join, output, context);
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        output.begin(null);
        joiner.apply(event, TableRow.of(event));
        output.end();
        return null;
    }

    @Override
    public void onTimer(Timer timer) {
        output.begin(null);
        joiner.onTimer(timer.getTime());
        output.end();
    }
}
