package dev.stagecraft.internal.core.metrics;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLongArray;

/** The four counts that change with each record. Each thread has its own, since an atomic addition costs as much as a quick stage. */
final class EventCounts {
    static final int IN = 0;
    static final int OUT = 1;
    static final int DROPPED = 2;
    static final int MERGED = 3;

    /** Fills a line of the processor's cache, so that no two threads write to one. */
    private static final int LENGTH = 16;

    private final List<AtomicLongArray> all = new CopyOnWriteArrayList<>();

    @SuppressWarnings("ThreadLocalUsage") // One for each step.
    private final ThreadLocal<AtomicLongArray> own = ThreadLocal.withInitial(() -> {
        AtomicLongArray counts = new AtomicLongArray(LENGTH);
        all.add(counts);
        return counts;
    });

    void add(int in, int out, int dropped, int merged) {
        AtomicLongArray counts = own.get();
        counts.lazySet(IN, counts.getPlain(IN) + in);
        counts.lazySet(OUT, counts.getPlain(OUT) + out);
        counts.lazySet(DROPPED, counts.getPlain(DROPPED) + dropped);
        counts.lazySet(MERGED, counts.getPlain(MERGED) + merged);
    }

    long sum(int count) {
        return all.stream().mapToLong(counts -> counts.get(count)).sum();
    }
}
