package dev.stagecraft.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes one event. Each value is checked as it is set, so a wrong one fails in the stage that made it. A narrower
 * number is widened, and a {@link Map} serves as a struct; for anything more, use a {@link Converter}. The host
 * implements this interface, and it may grow.
 */
public interface EventBuilder {
    /**
     * Sets an attribute. Lists, maps and byte arrays are copied.
     *
     * @throws IllegalArgumentException if the output has no such attribute
     * @throws BadValueException if the value does not fit it
     */
    EventBuilder set(String name, @Nullable Object value);

    /** Like {@link #set(String, Object)}, by position in the output's spec. */
    EventBuilder set(int index, @Nullable Object value);

    /** Marks an attribute as {@linkplain Event#isAbsent(String) not captured}. */
    EventBuilder setAbsent(String name);

    /** Sets the key. Its type is the input key's, unless the stage declared {@linkplain PlanContext#keyType another}. */
    EventBuilder key(@Nullable Object key);

    /** Sets the event's time. */
    EventBuilder time(Instant time);

    /** Adds a header after those that the event has. */
    EventBuilder header(Header header);

    /** Replaces all headers. */
    EventBuilder headers(List<Header> headers);

    /** Sets or clears the {@linkplain Event#isDelete delete mark}. */
    EventBuilder delete(boolean delete);

    /**
     * Makes the event. The builder cannot be used again.
     *
     * @throws BadValueException if an attribute that is {@code not null} has no value
     */
    Event build();

    /**
     * Says which row of the step's {@linkplain PlanContext#givesTable table} the event sets or deletes; by default that of the
     * event in hand.
     *
     * @param ids the {@linkplain Event#getRowId id} of a row of each input that the table's rows are of, or null for none
     */
    EventBuilder row(List<byte @Nullable []> ids);
}
