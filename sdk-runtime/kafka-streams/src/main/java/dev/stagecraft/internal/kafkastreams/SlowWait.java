package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.core.pipeline.Settings;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A wait that may rightly take any time. It is logged once in each {@code warnAfter}. */
final class SlowWait {
    private static final Logger LOG = LoggerFactory.getLogger(SlowWait.class);

    private final long since = System.nanoTime();
    private final Duration period;
    private long warnings;

    SlowWait(Settings settings) {
        this.period = settings.warnAfter();
    }

    void warnIfDue(String awaited) {
        Duration waited = Duration.ofNanos(System.nanoTime() - since);
        if (waited.dividedBy(period) > warnings) {
            warnings = waited.dividedBy(period);
            LOG.warn("The run has waited {} s for {}", waited.toSeconds(), awaited);
        }
    }
}
