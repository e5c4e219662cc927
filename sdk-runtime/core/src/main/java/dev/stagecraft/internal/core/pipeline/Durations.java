package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Durations as a pipeline file spells them. */
public final class Durations {
    private static final String NEVER = "never";

    private Durations() {}

    /**
     * Reads a duration, or the word {@code never} as null.
     *
     * @throws IllegalArgumentException that names the option
     */
    public static @Nullable Duration orNever(String option, String text) {
        try {
            return text.strip().equalsIgnoreCase(NEVER) ? null : OptionScalars.toDuration(text);
        } catch (ConfigurationException e) {
            throw new IllegalArgumentException(option + ": " + e.getMessage() + "; or write " + NEVER, e);
        }
    }

    /** In the largest unit that gives a whole number. */
    public static String show(Duration time) {
        long millis = time.toMillis();
        return Stream.of(
                        Map.entry("d", 86_400_000L),
                        Map.entry("h", 3_600_000L),
                        Map.entry("m", 60_000L),
                        Map.entry("s", 1000L))
                .filter(unit -> millis != 0 && millis % unit.getValue() == 0)
                .findFirst()
                .map(unit -> millis / unit.getValue() + unit.getKey())
                .orElse(millis + "ms");
    }
}
