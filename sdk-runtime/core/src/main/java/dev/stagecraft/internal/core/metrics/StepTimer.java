package dev.stagecraft.internal.core.metrics;

/**
 * Estimates the time that one instance of a step takes. Reading the clock costs as much as a quick stage does, so of
 * quick calls only a few are timed, and each stands for those that were left out before it.
 */
public final class StepTimer {
    /** A prime, so that input which repeats itself is not always timed at the same place. */
    private static final int QUICK_CALLS_IN_A_SAMPLE = 61;

    private static final long QUICK_NANOS = 20_000;

    private final StepMetrics metrics;
    private int weight = 1;
    private int callsToGo = 1;
    private long startedAt;

    public StepTimer(StepMetrics metrics) {
        this.metrics = metrics;
    }

    public void start() {
        if (--callsToGo == 0) {
            startedAt = System.nanoTime();
        }
    }

    /** Must follow each {@link #start}, also after a throw. */
    public void stop() {
        if (callsToGo == 0) {
            long nanos = System.nanoTime() - startedAt;
            metrics.spent(nanos * weight);
            weight = nanos < QUICK_NANOS ? QUICK_CALLS_IN_A_SAMPLE : 1;
            callsToGo = weight;
        }
    }
}
