package dev.stagecraft.internal.core.time;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.core.pipeline.Durations;
import java.time.Duration;
import java.time.Instant;

/** How far an event's time is ahead of the wall clock. */
public final class ClockLead {
    private ClockLead() {}

    static long millisOf(long eventTime, long now) {
        long millis = eventTime / Watermarks.NANOS_IN_A_MILLI;
        // A test's clock may stand long before the times of its events.
        return millis <= now ? millis - now : millis - Math.max(now, System.currentTimeMillis());
    }

    /** @throws BadValueException for a time that is too far ahead to be true */
    public static void check(long eventTime, long now, Duration maxAhead) {
        if (millisOf(eventTime, now) > maxAhead.toMillis()) {
            throw new BadValueException(
                    "_time",
                    "%s is further ahead of the clock than the setting maxAhead allows, %s; is its time zone right?"
                            .formatted(Instant.EPOCH.plusNanos(eventTime), Durations.show(maxAhead)));
        }
    }

    public static boolean isAhead(long eventTime, long now) {
        return millisOf(eventTime, now) > 0;
    }
}
