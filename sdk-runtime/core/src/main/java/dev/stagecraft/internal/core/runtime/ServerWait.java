package dev.stagecraft.internal.core.runtime;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** One thread's waits for a client that tries again by itself, and so reports no outage. Another thread can time them. */
public final class ServerWait {
    /** A healthy server answers well within it. */
    private static final Duration USUAL = Duration.ofSeconds(2);

    private static final long NOT_WAITING = Long.MIN_VALUE;

    private final AtomicLong since = new AtomicLong(NOT_WAITING);

    /** Does a call that may wait. */
    public void during(Runnable call) {
        begin();
        try {
            call.run();
        } finally {
            end();
        }
    }

    public void begin() {
        since.lazySet(System.nanoTime());
    }

    public void end() {
        since.lazySet(NOT_WAITING);
    }

    /** Of the wait that is going on, or else zero. */
    public Duration length() {
        long begun = since.get();
        return begun == NOT_WAITING ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - begun);
    }

    public boolean isOutage() {
        return length().compareTo(USUAL) > 0;
    }
}
