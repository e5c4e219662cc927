package dev.stagecraft.stages.internal.tables;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.Expressions;
import dev.stagecraft.stages.internal.aggregate.FirstEvents;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The second part of {@code top} on a stream. It gives each event of a group's array on its own. */
public final class RankedEvents implements EventProcessor {
    private ProcessorContext context;
    private @Nullable String rank;

    @Override
    public void plan(PlanContext plan) {
        Top.Options options = plan.options(Top.Options.class);
        EventSpec fields = plan.inputSpec()
                .getAttr(FirstEvents.EVENTS)
                .getType()
                .getElement()
                .getFields();
        List<AttrSpec> attrs = new ArrayList<>(fields.getAttrs());
        for (AttrSpec bound :
                plan.inputSpec().getAttrs().subList(1, plan.inputSpec().getNoAttrs())) {
            if (fields.indexOf(bound.getName()) < 0) {
                attrs.add(bound);
                plan.compute(bound.getName(), Expressions.attribute(plan, bound));
            } else if (options.windowing().overlaps()) {
                plan.problem(
                        "hop",
                        "an event is in several windows, so rename its " + bound.getName() + " first with select");
            }
        }
        if (options.rank() != null) {
            attrs.add(AttrSpec.of(options.rank(), DataType.LONG.withNullable(false)));
        }
        plan.output(EventSpec.of(attrs));
        plan.keepsTime();
        plan.dependsOnlyOn(List.of());
        plan.outputsPerEvent(options.limit() == 1 ? PlanContext.Outputs.AT_MOST_ONE : PlanContext.Outputs.SEVERAL);
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.rank = context.options(Top.Options.class).rank();
    }

    @Override
    public @Nullable Event processEvent(Event group) {
        long place = 0;
        for (Object element : (List<?>) requireNonNull(group.get(FirstEvents.EVENTS))) {
            Struct values = (Struct) element;
            EventBuilder event = context.newEvent();
            for (int i = 0; i < values.getSpec().getNoAttrs(); i++) {
                event.set(i, values.get(i));
            }
            context.emit((rank == null ? event : event.set(rank, ++place)).build());
        }
        return null;
    }
}
