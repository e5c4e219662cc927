package dev.stagecraft.internal.core.time;

/**
 * Arithmetic on watermarks.
 *
 * <p>A <em>watermark</em> is an event time, in nanoseconds, and a promise: no earlier event will follow on this edge. An
 * event that breaks the promise is <em>late</em>. A timer fires once its step's watermark has reached it.
 *
 * <p>Watermarks start where events get their time, in a {@link WatermarkGenerator}, and travel with the events. A step
 * with several inputs has the lowest of theirs. A step that holds events back, for a batch or in a window, passes on no
 * more than the earliest time that it may still give.
 */
public final class Watermarks {
    /** Promises nothing. */
    public static final long NONE = Long.MIN_VALUE;

    static final long NANOS_IN_A_MILLI = 1_000_000;

    private Watermarks() {}

    /** Stays {@link #NONE}, and never wraps around. */
    public static long plus(long time, long nanos) {
        long sum = time + nanos;
        if (time == NONE || (nanos < 0 && sum > time)) {
            return NONE;
        }
        return nanos > 0 && sum < time ? Long.MAX_VALUE : sum;
    }

    /**
     * What a step with timers can promise. It is rounded down to the millisecond before the next timer, which is the time
     * of a window that the timer closes.
     */
    public static long before(long watermark, long nextTimer) {
        long held = Math.min(watermark, plus(nextTimer, -1));
        return plus(held, -Math.floorMod(held, NANOS_IN_A_MILLI));
    }
}
