package dev.stagecraft.stages.internal;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Publisher;
import dev.stagecraft.api.PublisherBuilder;
import dev.stagecraft.api.StageContext;
import java.util.List;
import java.util.Map;

/** Sends each event through one publisher, and passes it on. */
abstract class PublishingStage implements EventProcessor {
    private Publisher publisher;

    abstract PublisherBuilder describe(StageContext context);

    @Override
    public final void plan(PlanContext plan) {
        plan.keepsTime();
        describe(plan).build();
        plan.passesTable(List.of());
    }

    @Override
    public final void init(ProcessorContext context, Map<String, String> config) {
        publisher = describe(context).build();
    }

    @Override
    public final Event processEvent(Event event) {
        if (OwnerDelete.is(event)) {
            throw new ConfigurationException(
                    "this delete stands for all of an owner's rows, which no tombstone can; give the step that normalizes removal: by-row");
        }
        publisher.send(event);
        return event;
    }
}
