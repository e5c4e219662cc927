package dev.stagecraft.stages.internal.tables;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import java.util.List;
import java.util.Map;

/**
 * Each change of a row becomes one event with the row's key: {@code op} is {@code insert}, {@code update} or {@code delete},
 * {@code before} is the row as it was, and {@code after} the row as it is now. None of them is a delete.
 */
@Stage(name = "changes", description = "Turns a table into a stream of its changes.", options = Changes.Options.class)
public final class Changes implements EventProcessor {
    /** It has none. */
    public record Options() {}

    private ProcessorContext context;

    @Override
    public void plan(PlanContext plan) {
        if (plan.input().kind() != Input.Kind.TABLE) {
            throw new ConfigurationException("the stage needs a table as its input; read its source with as: table");
        }
        plan.keepsTime();
        plan.readsChanges();
        DataType row = DataType.struct(plan.inputSpec());
        plan.output(EventSpec.of(List.of(
                AttrSpec.of("op", DataType.STRING.withNullable(false)),
                AttrSpec.of("before", row),
                AttrSpec.of("after", row))));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
    }

    @Override
    public Event processEvent(Event event) {
        Event before = event.getBefore();
        return context.newEvent()
                .delete(false)
                .set("op", event.isDelete() ? "delete" : before == null ? "insert" : "update")
                .set("before", before == null ? null : TableRow.valuesOf(before))
                .set("after", event.isDelete() ? null : TableRow.valuesOf(event))
                .build();
    }
}
