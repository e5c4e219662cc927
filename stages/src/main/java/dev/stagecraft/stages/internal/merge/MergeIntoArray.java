package dev.stagecraft.stages.internal.merge;

import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.Timer;
import dev.stagecraft.stages.internal.Checks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows that agree on {@code keys} become one event: the keys, and an array with an element for each row.
 *
 * <p>In the mode {@code record}, a group is the rows that one source record gave. It is emitted when the record ends,
 * with the key and headers of its first row, and nothing is kept.
 *
 * <p>In the mode {@code window}, groups are by event time, across records and in whatever order those arrive. A
 * group ends {@code gap} after its last row or {@code maxWait} after its first, or when it has {@code maxRows} rows. A
 * row whose group has closed goes to the output {@code late}; if
 * no step reads that and {@code lateEvents} is {@code count}, such rows still make groups, among themselves. A delete that
 * is delivered does not wait for event time: it closes the groups of the rows that came before it, and then passes on.
 *
 * <p>In the mode {@code running}, each array is kept. A row replaces the element with its {@code elementKey}, also when
 * that was under other keys, and a delete removes it. Each change emits the whole array, and {@code []} after its last
 * element; a row that changes nothing emits nothing. Columns that a change did not capture keep their values.
 *
 * <p>In the last two modes, the event's key is the value of {@code keys}, as a struct if there are several.
 *
 * <p>A left join that matched nothing gives {@code []}: a record's only row, or a window of nothing else, adds no
 * element when all that the element reads, apart from the keys, is null. Where a real row can look like that, say which
 * rows are real with {@code where}.
 */
@Stage(
        name = "continuous-merge-into-array",
        description = "Merges rows into one event with an array.",
        options = MergeIntoArray.Options.class)
public final class MergeIntoArray implements EventProcessor {
    /**
     * @param keys the attributes that a group's rows share, and that its event keeps
     * @param into the array's name
     * @param element the fields of each element
     * @param value each element as a single value, in place of {@code element}
     * @param where which rows add an element
     * @param orderBy the expressions that order the elements, each with {@code desc} after it or not. Nulls come last,
     *     and ties keep the order of arrival, or in a window that of their times.
     * @param as whether the result is a typed array, or that array as JSON text
     * @param mode which rows make a group
     * @param gap for a window: how long after its last row it closes
     * @param maxWait for a window: how long after its first row it closes
     * @param elementKey for a running array: what identifies an element, whatever its keys
     * @param maxRows a window closes at this many rows; in the other modes, a row too many is a bad record. By default
     *     10000, and no limit for a record.
     */
    public record Options(
            List<String> keys,
            String into,
            @Nullable Map<String, Expression> element,
            @Nullable Expression value,
            @Nullable Expression where,
            @Default("[]") List<String> orderBy,
            @Default("array") Result as,
            @Default("record") Mode mode,
            @Nullable Duration gap,
            @Nullable Duration maxWait,
            @Default("[]") List<Expression> elementKey,
            @Nullable Integer maxRows) {
        private static final int DEFAULT_MAX_ROWS = 10_000;

        public Options {
            Checks.require(
                    (element == null || element.isEmpty()) != (value == null),
                    "give either \"element\", with the fields of each element, or \"value\"");
            Checks.require(
                    (gap != null || maxWait != null) == (mode == Mode.WINDOW),
                    "\"gap\" and \"maxWait\" go with mode: window, which needs at least one of them");
            Checks.require(
                    elementKey.isEmpty() != (mode == Mode.RUNNING),
                    "\"elementKey\" goes with mode: running, which needs it");
            Checks.require(maxRows == null || maxRows > 0, "\"maxRows\" must be at least 1");
            Checks.requireSpan("gap", gap);
            Checks.requireSpan("maxWait", maxWait);
        }

        int sizeLimit() {
            return maxRows != null ? maxRows : mode == Mode.RECORD ? Integer.MAX_VALUE : DEFAULT_MAX_ROWS;
        }
    }

    /** The form of the merged attribute. */
    public enum Result {
        ARRAY,
        JSON_TEXT
    }

    /** Which rows make a group. */
    public enum Mode {
        RECORD,
        WINDOW,
        RUNNING
    }

    private EventProcessor merge;

    @Override
    public void plan(PlanContext plan) throws Exception {
        Options options = plan.options(Options.class);
        boolean sound = MergedElements.check(plan, options);
        if (sound) {
            mergeFor(options).plan(plan);
        }
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) throws Exception {
        merge = mergeFor(context.options(Options.class));
        merge.init(context, config);
    }

    @Override
    public @Nullable Event processEvent(Event event) throws Exception {
        return merge.processEvent(event);
    }

    @Override
    public void onRecordEnd() throws Exception {
        merge.onRecordEnd();
    }

    @Override
    public void onRecordAbort() throws Exception {
        merge.onRecordAbort();
    }

    @Override
    public void onTimer(Timer timer) throws Exception {
        merge.onTimer(timer);
    }

    private static EventProcessor mergeFor(Options options) {
        return switch (options.mode()) {
            case RECORD -> new RecordMerge();
            case WINDOW -> new WindowMerge();
            case RUNNING -> new ElementIndex();
        };
    }
}
