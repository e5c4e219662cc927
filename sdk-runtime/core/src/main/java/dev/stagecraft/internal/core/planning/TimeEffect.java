package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Expression;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a stage declares that it does to the time of its events.
 *
 * @param time what its outputs' time is, over its input, where it says
 * @param delay how far an output's time may lie before that of the timer or event that gives it
 */
public record TimeEffect(Kind kind, @Nullable Expression time, Duration delay) {
    private static final Duration LONGEST_DELAY = Duration.ofDays(36_500);
    static final TimeEffect UNDECLARED = new TimeEffect(Kind.UNDECLARED, null, Duration.ZERO);
    static final TimeEffect SETS = new TimeEffect(Kind.SETS, null, Duration.ZERO);

    /** Where its watermark comes from: its input, its outputs, or whichever its outputs prove right. */
    public enum Kind {
        KEEPS,
        SETS,
        UNDECLARED
    }

    public TimeEffect {
        if (delay.isNegative() || delay.compareTo(LONGEST_DELAY) > 0) {
            throw new ConfigurationException("a stage can hold time back by 0 to 36500 days, not by " + delay);
        }
    }
}
