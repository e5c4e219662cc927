package dev.stagecraft.internal.core.state;

import org.jspecify.annotations.Nullable;

/** The timers of one kind for one instance of a step. It is read and changed only between records. */
public interface TimerQueue {
    /** What the timers are for. */
    enum Kind {
        /** A stage's own, in nanoseconds. */
        EVENT_TIME,
        /** A stage's own, in nanoseconds. */
        WALL_CLOCK,
        /** For state that may have expired, in milliseconds of the wall clock. */
        SWEEP
    }

    /**
     * One timer.
     *
     * @param key its partition key
     * @param state the one that a sweep is for; otherwise empty
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(long time, byte[] key, String state) {}

    /** Adding one twice is as adding it once. */
    void add(Entry timer);

    void remove(Entry timer);

    /** @throws BadValueException if the host could not keep it */
    default void checkSize(Entry timer) {}

    /** Nothing is due before this; {@link Long#MAX_VALUE} if nothing is waited for. */
    long earliest();

    /** The first, if it is due. It stays until it is removed. */
    @Nullable
    Entry firstDueBy(long time);

    /** The time of the last; {@link Long#MIN_VALUE} if there is none. */
    long latest();
}
