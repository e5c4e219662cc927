package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Expression;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a source says of its events' times.
 *
 * @param time null for the time of each record
 * @param quietAfter null if time stands still while the source is wholly quiet
 */
public record SourceTime(
        @Nullable Expression time,
        Duration maxDisorder,
        @Nullable Duration quietAfter) {
    private static final Duration LONGEST_DISORDER = Duration.ofDays(36_500);

    /** @throws ConfigurationException if the options cannot be a source's */
    public SourceTime {
        if (time != null && time.getType().getKind() != DataType.Kind.TIMESTAMP) {
            throw new ConfigurationException(
                    "time: expected a timestamp, but " + time + " is " + time.getType() + "; convert it with CAST");
        }
        if (maxDisorder.compareTo(LONGEST_DISORDER) > 0) {
            throw new ConfigurationException("maxDisorder can be up to 36500d");
        }
    }

    /**
     * The events with the time that they state. A delete that states none keeps its record's.
     *
     * @throws BadValueException if another event has none
     */
    public List<RuntimeEvent> stamp(List<RuntimeEvent> events) {
        Expression stated = time;
        if (stated == null) {
            return events;
        }
        List<RuntimeEvent> stamped = new ArrayList<>(events.size());
        for (RuntimeEvent event : events) {
            stamped.add(stamp(event, stated));
        }
        return stamped;
    }

    private static RuntimeEvent stamp(RuntimeEvent event, Expression time) {
        boolean absent = time.readsAbsent(event);
        if (!absent && time.evaluate(event) instanceof Instant instant) {
            return event.at(Envelope.nanosOf(instant));
        }
        if (event.isDelete()) {
            return event;
        }
        throw new BadValueException(
                "_time", time + (absent ? " reads a column that the change did not capture" : " is null"));
    }

    /** Whether an event tells how far its source has come. A delete's columns are those of an old row. */
    public boolean showsProgress(RuntimeEvent event) {
        return time == null || !event.isDelete();
    }
}
