package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventFactory;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.checks.ValueCheck;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The event factory of GoldenGate Stream Analytics, on top of a step's builder. */
public final class BuilderEventFactory implements EventFactory {
    private final Supplier<OutputBuilder> builders;

    public BuilderEventFactory(Supplier<OutputBuilder> builders) {
        this.builders = builders;
    }

    @Override
    public Event createEvent(EventSpec spec, Map<String, ? extends @Nullable Object> values, long time) {
        EventBuilder builder = builders.get().timeInNanos(time);
        values.forEach(builder::set);
        return builder.build();
    }

    @Override
    public Event createEvent(EventSpec spec, @Nullable Object[] values, long time) {
        ValueCheck.requireOneValueEach(spec, values);
        EventBuilder builder = builders.get().timeInNanos(time);
        for (int i = 0; i < values.length; i++) {
            builder.set(spec.getAttr(i).getName(), values[i]);
        }
        return builder.build();
    }
}
