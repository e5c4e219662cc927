package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.stages.internal.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The second part of {@code aggregate} on a table. Its rows hold their group and their samples, which the first part has
 * computed and the host remembers, so what is taken back is exactly what was added.
 */
public final class TableGroups implements EventProcessor {
    static final String SAMPLES = "(samples)";

    private static final String GROUP = "group";
    private static final String FIELDS = "rows:long";

    private ProcessorContext context;
    private Totals totals;
    private EventSpec stored;
    private ValueState<Struct> group;
    private boolean isOnlyGroup;

    @Override
    public void plan(PlanContext plan) {
        Totals planned = Totals.of(plan);
        List<AttrSpec> attrs = new ArrayList<>(plan.inputSpec().getAttrs());
        attrs.removeIf(attr -> attr.getName().equals(SAMPLES));
        attrs.forEach(attr -> plan.compute(attr.getName(), Expressions.attribute(plan, attr)));
        plan.keepsTime();
        plan.groupBy(
                attrs.stream().map(attr -> Expressions.attribute(plan, attr)).toList());
        plan.givesTable(List.of(), List.of());
        plan.valueState(GROUP, DataType.struct(planned.storedWith(FIELDS)));
        planned.declareValues(plan, null);
        attrs.addAll(planned.attributes());
        plan.output(EventSpec.of(attrs));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.totals = Totals.of(context);
        this.stored = totals.storedWith(FIELDS);
        this.group = context.valueState(GROUP, Struct.class);
        this.isOnlyGroup = context.options(Aggregate.Options.class).by().isEmpty();
        totals.openValues(context);
    }

    @Override
    public Event processEvent(Event event) {
        Struct old = group.get();
        long rows = old == null ? 0 : requireNonNull(old.getLong("rows"));
        Struct kept = old == null ? null : Totals.in(old);
        byte[] row = requireNonNull(event.getRowId());
        Event before = event.getBefore();
        if (before != null) {
            kept = totals.remove(requireNonNull(kept), samplesIn(before), row);
            rows--;
        }
        if (!event.isDelete()) {
            kept = totals.add(kept, samplesIn(event), row, Totals.FOR_EVER);
            rows++;
        }
        if (rows == 0) {
            group.clear();
        } else {
            group.set(Struct.of(stored, rows, kept));
        }
        // As in SQL, totals without groups are one row even of nothing.
        return rows == 0 && !isOnlyGroup
                ? context.newEvent().delete(true).build()
                : totals.write(
                        requireNonNull(kept),
                        Totals.FOR_EVER,
                        context.newEvent().delete(false));
    }

    private static List<@Nullable Struct> samplesIn(Event event) {
        Struct samples = (Struct) requireNonNull(event.get(SAMPLES));
        return IntStream.range(0, samples.getSpec().getNoAttrs())
                .<@Nullable Struct>mapToObj(i -> (Struct) samples.get(i))
                .toList();
    }
}
