package dev.stagecraft.stages.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.Expressions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The second half of a running merge, which works by array. It applies the changes of {@link ElementIndex}. */
public final class RunningArrays implements EventProcessor {
    private static final String ELEMENTS = "elements";
    private static final String ARRIVAL = "arrival";

    private ProcessorContext context;
    private MergeIntoArray.Options options;
    private MergedArray array;
    private Comparator<Struct> order;
    private EventSpec entrySpec;
    private MapState<Struct, Struct> entries;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        List<AttrSpec> keys = changeSpecOf(plan)
                .getAttr(ElementIndex.KEYS)
                .getType()
                .getFields()
                .getAttrs();
        String path = ElementIndex.CHANGE + "." + ElementIndex.KEYS + ".";
        plan.groupBy(MergedArray.declare(plan, keys, key -> plan.compile(path + Expressions.quote(key.getName()))));
        plan.mapState(
                ELEMENTS, changeSpecOf(plan).getAttr(ElementIndex.ID).getType(), DataType.struct(entrySpecOf(plan)));
    }

    private static EventSpec changeSpecOf(StageContext context) {
        return context.inputSpec().getAttr(ElementIndex.CHANGE).getType().getFields();
    }

    private static EventSpec entrySpecOf(StageContext context) {
        EventSpec change = changeSpecOf(context);
        return EventSpec.of(List.of(
                change.getAttr(ElementIndex.ELEMENT),
                change.getAttr(ElementIndex.RANK),
                AttrSpec.of(ARRIVAL, DataType.LONG)));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.options = context.options(MergeIntoArray.Options.class);
        this.array = new MergedArray(context);
        this.order = Comparator.comparing(
                        (Struct entry) -> requireNonNull(entry.getStruct(ElementIndex.RANK)),
                        MergedElements.orderOf(options))
                .thenComparingLong(RunningArrays::arrivalOf);
        this.entrySpec = entrySpecOf(context);
        this.entries = context.mapState(ELEMENTS, Struct.class, Struct.class);
    }

    @Override
    public @Nullable Event processEvent(Event event) {
        Struct change = requireNonNull(event.getStruct(ElementIndex.CHANGE));
        Struct id = requireNonNull(change.getStruct(ElementIndex.ID));
        Struct before = entries.get(id);
        boolean removes = change.get(ElementIndex.RANK) == null;
        if (before == null ? removes : before.equals(entryOf(change, arrivalOf(before)))) {
            return null;
        }
        if (before == null && entries.size() >= options.sizeLimit()) {
            throw array.tooLarge();
        }
        List<Struct> all =
                entries.entries().stream().map(Map.Entry::getValue).collect(Collectors.toCollection(ArrayList::new));
        // No two entries have one arrival, so this removes exactly the old one.
        all.remove(before);
        if (removes) {
            entries.remove(id);
        } else {
            Struct entry = entryOf(
                    change,
                    before != null
                            ? arrivalOf(before)
                            : all.stream()
                                            .mapToLong(RunningArrays::arrivalOf)
                                            .max()
                                            .orElse(0)
                                    + 1);
            entries.put(id, entry);
            all.add(entry);
        }
        all.sort(order);
        List<@Nullable Object> merged = new ArrayList<>();
        all.forEach(entry -> merged.add(entry.get(ElementIndex.ELEMENT)));
        return array.of(context.newEvent(), merged);
    }

    private Struct entryOf(Struct change, long arrival) {
        return Struct.of(entrySpec, change.get(ElementIndex.ELEMENT), change.get(ElementIndex.RANK), arrival);
    }

    private static long arrivalOf(Struct entry) {
        return requireNonNull(entry.getLong(ARRIVAL));
    }
}
