package dev.stagecraft.stages.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.TransientException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Each event is one line of JSON on standard output, printed once its record has passed every step. Columns that a change
 * did not capture are left out, and the line of a delete starts with {@code delete}. Events pass on.
 */
@Stage(
        name = "print",
        description = "Prints events.",
        outputSpec = "*",
        options = Print.Options.class,
        seesDeletes = true)
public final class Print implements EventProcessor {
    /** @param label text to start each line with, to tell several printing steps apart */
    public record Options(@Nullable String label) {}

    private ProcessorContext context;
    private Converter toJson;
    private String prefix;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        plan.handlesDryRun();
        plan.passesTable(List.of());
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        String label = context.options(Options.class).label();
        this.context = context;
        this.toJson = context.converter(DataType.STRING);
        this.prefix = label == null ? "" : label + " ";
    }

    @Override
    public Event processEvent(Event event) {
        byte[] line = (prefix + (event.isDelete() ? "delete " : "") + toJson.convert(event) + "\n").getBytes(UTF_8);
        context.afterRecord(() -> System.out.writeBytes(line));
        return event;
    }

    @Override
    public void flush() {
        if (System.out.checkError()) {
            throw new TransientException("standard output is closed or full");
        }
    }
}
