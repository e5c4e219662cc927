package dev.stagecraft.testkit.contract;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Publisher;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.WhenAbsent;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Publishes each event that it is given and does not ask for deletes. */
@Stage(name = "send", options = Send.Options.class)
public final class Send implements EventProcessor {
    public record Options(
            String topic,
            @Nullable Expression key,
            @Nullable FormatChoice format,
            @Nullable WhenAbsent whenAbsent,
            @Nullable ExtraFields extraFields) {}

    private Publisher publisher;

    @Override
    public void plan(PlanContext plan) {
        open(plan);
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        publisher = open(context);
    }

    @Override
    public Event processEvent(Event event) {
        publisher.send(event);
        return event;
    }

    private static Publisher open(StageContext context) {
        Options options = context.options(Options.class);
        return context.publisher(options.topic())
                .key(options.key())
                .format(options.format())
                .whenAbsent(options.whenAbsent())
                .extraFields(options.extraFields())
                .build();
    }
}
