package dev.stagecraft.internal.kafkastreams;

import java.time.Duration;

/**
 * Decides when one thread commits. Each commit stalls it and writes its state, which is a waste while its output is late anyway.
 * So Kafka Streams is given the longest interval, and we ask for a commit sooner unless the thread has a backlog.
 */
final class CommitTimer {
    /** Far below a transaction's limit, and long enough that commits take little of the time. */
    private static final Duration LONGER_WHEN_BUSY = Duration.ofMillis(500);

    private final long interval;
    private final long longest;
    private long committedAt;
    private long behindUntil;

    /** All times are those of {@link System#nanoTime}. */
    CommitTimer(Duration commitInterval, long now) {
        this.interval = commitInterval.toNanos();
        this.longest = longestFor(commitInterval).toNanos();
        this.committedAt = now - interval;
        this.behindUntil = now;
    }

    static Duration longestFor(Duration commitInterval) {
        return commitInterval.plus(LONGER_WHEN_BUSY);
    }

    void noteCommit(long now) {
        committedAt = now;
    }

    /** @param nanos how long the input that is known to wait will take */
    void noteBacklog(long nanos, long now) {
        long until = now + Math.min(nanos, longest);
        if (nanos > interval && until - behindUntil > 0) {
            behindUntil = until;
        }
    }

    /** 0 once a commit is due. */
    long nanosLeft(long now) {
        return Math.max(0, Math.max(committedAt + interval - now, behindUntil - now));
    }

    /** Whether work that began then may go on without a commit. */
    boolean hasTime(long busySince, long now) {
        return now - busySince < longest;
    }
}
