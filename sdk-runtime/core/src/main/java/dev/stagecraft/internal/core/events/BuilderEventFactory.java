package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventFactory;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.checks.ValueCheck;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Date;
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
        values.forEach((name, value) -> builder.set(name, nativeValue(spec, name, value)));
        return builder.build();
    }

    @Override
    public Event createEvent(EventSpec spec, @Nullable Object[] values, long time) {
        ValueCheck.requireOneValueEach(spec, values);
        EventBuilder builder = builders.get().timeInNanos(time);
        for (int i = 0; i < values.length; i++) {
            String name = spec.getAttr(i).getName();
            builder.set(name, nativeValue(spec, name, values[i]));
        }
        return builder.build();
    }

    /** GGSA takes a timestamp as nanoseconds or as a Date. */
    @SuppressWarnings("JavaUtilDate") // Ported stages hand them over.
    private static @Nullable Object nativeValue(EventSpec spec, String name, @Nullable Object value) {
        int index = spec.indexOf(name);
        if (index < 0 || spec.getAttr(index).getType().getKind() != DataType.Kind.TIMESTAMP) {
            return value;
        }
        if (value instanceof Long nanos) {
            return Instant.EPOCH.plusNanos(nanos);
        }
        if (value instanceof Timestamp time) {
            return time.toInstant();
        }
        // The toInstant of java.sql.Date throws.
        return value instanceof Date date ? Instant.ofEpochMilli(date.getTime()) : value;
    }
}
