package dev.stagecraft.stages.internal.merge;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.stages.internal.Expressions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first half of a running merge, which works by element. It keeps each element's latest row, so it knows the array
 * that a moved or deleted element was in, and the columns that a change left out.
 */
final class ElementIndex implements EventProcessor {
    /**
     * The only attribute of the output: a change to one array. Its keys are inside it, since the host would mark a null
     * key as absent where the row did not capture its namesake.
     */
    static final String CHANGE = "change";

    /** The fields of a change. One without a rank removes its element. */
    static final String KEYS = "keys";

    static final String ID = "id";
    static final String ELEMENT = "element";
    static final String RANK = "rank";

    private static final String ROW = "row";
    private static final String LEFT_OUT = "left out";

    private ProcessorContext context;
    private MergeIntoArray.Options options;
    private MergedElements elements;
    private List<Expression> keys;
    private EventSpec keySpec;
    private EventSpec rowSpec;
    private EventSpec changeSpec;
    private ValueState<Struct> held;

    /** A row that is in no array because of {@code where}, for the change that brings it back. */
    private @Nullable ValueState<Struct> leftOut;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        MergeIntoArray.Options given = plan.options(MergeIntoArray.Options.class);
        MergedElements made = new MergedElements(plan);
        List<AttrSpec> idParts = given.elementKey().stream()
                .map(part -> AttrSpec.of(part.toString(), part.getType()))
                .toList();
        plan.seesDeletes();
        plan.partitionBy(given.elementKey());
        plan.valueState(ROW, DataType.struct(rowSpecOf(plan, made)));
        if (given.where() != null) {
            plan.valueState(LEFT_OUT, DataType.struct(rowSpecOf(plan, made)));
        }
        EventSpec change = EventSpec.of(List.of(
                AttrSpec.of(KEYS, DataType.struct(EventSpec.of(MergedArray.keysOf(plan)))),
                AttrSpec.of(ID, DataType.struct(EventSpec.of(idParts))),
                AttrSpec.of(ELEMENT, MergedElements.typeOf(given).withNullable(true)),
                AttrSpec.of(RANK, made.rankType())));
        plan.output(EventSpec.of(List.of(AttrSpec.of(CHANGE, DataType.struct(change)))));
        plan.then("arrays", RunningArrays.class);
    }

    private static EventSpec rowSpecOf(StageContext context, MergedElements elements) {
        return Expressions.allNullable(Stream.concat(
                        MergedArray.keysOf(context).stream(),
                        elements.attributes().map(context.inputSpec()::getAttr))
                .distinct()
                .toList());
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        List<AttrSpec> keyAttrs = MergedArray.keysOf(context);
        this.context = context;
        this.options = context.options(MergeIntoArray.Options.class);
        this.elements = new MergedElements(context);
        this.keys = keyAttrs.stream()
                .map(key -> Expressions.attribute(context, key))
                .toList();
        this.keySpec = Expressions.allNullable(keyAttrs);
        this.rowSpec = rowSpecOf(context, elements);
        this.changeSpec = context.outputSpec().getAttr(CHANGE).getType().getFields();
        this.held = context.valueState(ROW, Struct.class);
        this.leftOut = options.where() == null ? null : context.valueState(LEFT_OUT, Struct.class);
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        Struct before = held.get();
        Struct known = before == null && leftOut != null ? leftOut.get() : before;
        Event row = known == null ? event : new CompletedEvent(event, known);
        Struct keysAfter = event.isDelete() || !elements.isWanted(row)
                ? null
                : Struct.of(keySpec, Expressions.evaluateCaptured(keys, row));
        if (leftOut != null) {
            if (keysAfter == null && isWorthKeeping(row)) {
                leftOut.set(pick(rowSpec, row));
            } else {
                leftOut.clear();
            }
        }
        if (before != null && !pick(keySpec, before).equals(keysAfter)) {
            context.emit(change(pick(keySpec, before), event, null, null));
        }
        if (keysAfter == null) {
            held.clear();
            return null;
        }
        Event upsert = change(keysAfter, event, elements.elementOf(row), elements.rankOf(row));
        held.set(pick(rowSpec, row));
        return upsert;
    }

    /** In a stored row, a column that was never captured would pass for null. */
    private boolean isWorthKeeping(Event row) {
        return !row.isDelete()
                && options.elementKey().stream().anyMatch(part -> part.evaluate(row) != null)
                && rowSpec.getAttrs().stream().noneMatch(attr -> row.isAbsent(attr.getName()));
    }

    private Event change(Struct arrayKeys, Event event, @Nullable Object element, @Nullable Struct rank) {
        @Nullable Object[] id = Expressions.evaluateCaptured(options.elementKey(), event);
        if (Arrays.stream(id).allMatch(Objects::isNull)) {
            throw new BadValueException(
                    "the elementKey " + options.elementKey() + " is null; leave such rows out with \"where\"");
        }
        Struct change = Struct.of(
                changeSpec,
                arrayKeys,
                Struct.of(changeSpec.getAttr(ID).getType().getFields(), id),
                element,
                rank);
        return context.newEvent().delete(false).set(CHANGE, change).build();
    }

    private static Struct pick(EventSpec spec, Struct row) {
        return Struct.of(
                spec,
                spec.getAttrs().stream().map(attr -> row.get(attr.getName())).toArray());
    }
}
