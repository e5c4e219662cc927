package dev.stagecraft.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes events for the main output as GoldenGate Stream Analytics stages do. They inherit from the event in hand like
 * those of {@link ProcessorContext#newEvent()}. A {@code timestamp} may also be given as a {@link Long} of nanoseconds, or as a
 * {@link java.util.Date}. The host implements this interface, and it may grow.
 */
public interface EventFactory {
    /**
     * Makes an event from values by name. Attributes that the map leaves out are null.
     *
     * @param spec the stage's output spec
     * @param time nanoseconds since 1970-01-01T00:00Z
     * @throws IllegalArgumentException if the map has a key that the output lacks
     * @throws BadValueException if a value does not fit its attribute
     */
    Event createEvent(EventSpec spec, Map<String, ? extends @Nullable Object> values, long time);

    /** Like {@link #createEvent(EventSpec, Map, long)}, from one value for each attribute of the spec, in order. */
    Event createEvent(EventSpec spec, @Nullable Object[] values, long time);
}
