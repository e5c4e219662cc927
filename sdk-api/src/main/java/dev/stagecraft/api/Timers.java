package dev.stagecraft.api;

import java.time.Instant;

/**
 * The timers of the partition key in hand. They are stored with the state, so they outlive a restart, and changes to
 * them are undone if the record fails. The host implements this interface, and it may grow.
 */
public interface Timers {
    /**
     * Has {@link EventProcessor#onTimer} called for this key once the clock has reached the time; after the record in
     * hand, if it already has. Setting the same timer twice gives one call.
     *
     * @throws IllegalStateException unless the stage {@linkplain PlanContext#timers declared} timers of this domain
     */
    void set(TimeDomain domain, Instant time);

    /** Removes a timer, if it is set. */
    void cancel(TimeDomain domain, Instant time);

    /**
     * The watermark of this instance's input, before the record in hand: an event with an earlier time is late. It never
     * goes back, and follows the slowest partition or file of the sources, through any number of shuffles. During {@link
     * EventProcessor#onTimer} it may be well past the timer's own time.
     */
    Instant eventTime();
}
