package dev.stagecraft.internal.core.runtime;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.RunFailedException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries work again, with back-off, for as long as an outage is given to pass. */
public final class OutageRetry {
    private static final Logger LOG = LoggerFactory.getLogger(OutageRetry.class);
    private static final Duration FIRST_WAIT = Duration.ofMillis(100);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private final Duration patience;
    private final BooleanSupplier stopping;

    private final AtomicInteger waiting = new AtomicInteger();

    OutageRetry(Duration patience, BooleanSupplier stopping) {
        this.patience = patience;
        this.stopping = stopping;
    }

    /** The work's result. Only a {@link RunFailedException} for an outage is tried again. */
    public <T extends @Nullable Object> T get(Supplier<T> work) {
        try {
            return work.get();
        } catch (RunFailedException e) {
            return again(e, work);
        }
    }

    /** Like {@link #get}, after a first try that the caller made, so that the usual path costs nothing. */
    public <T extends @Nullable Object> T again(RunFailedException first, Supplier<T> work) {
        if (!isOutage(first) || patience.compareTo(FIRST_WAIT) <= 0 || stopping.getAsBoolean()) {
            throw first;
        }
        LOG.warn("{}; trying again for up to {} s", first.getMessage(), patience.toSeconds());
        // Failsafe shortens its last wait to fit, and would then try without a pause for the moment that is left.
        long lastTry = System.nanoTime() + patience.minus(FIRST_WAIT).toNanos();
        RetryPolicy<T> policy = RetryPolicy.<T>builder()
                .handleIf(OutageRetry::isOutage)
                .abortOn(failure -> stopping.getAsBoolean() || System.nanoTime() - lastTry > 0)
                .withBackoff(FIRST_WAIT, LONGEST_WAIT)
                .withMaxAttempts(-1)
                .withMaxDuration(patience)
                .build();
        waiting.incrementAndGet();
        try {
            T result = Failsafe.with(policy).get(work::get);
            LOG.info("The outage is over");
            return result;
        } finally {
            waiting.decrementAndGet();
        }
    }

    boolean isWaiting() {
        return waiting.get() > 0;
    }

    private static boolean isOutage(Throwable thrown) {
        return thrown instanceof RunFailedException failed && failed.kind() == Failure.Kind.OUTAGE;
    }
}
