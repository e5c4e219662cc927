package dev.stagecraft.internal.sql.algebra;

import dev.stagecraft.internal.sql.steps.Lag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code WINDOW} clause.
 *
 * @param options of the stage that keeps the windows
 * @param sinceStart null where the windows' length has no bound
 * @param gap of sessions, in milliseconds; otherwise 0
 */
public record Window(
        Map<String, Object> options,
        boolean givesUpdates,
        @Nullable Lag sinceStart,
        long gap,
        Column start,
        Column end) {
    public static final String START = "window_start";
    public static final String END = "window_end";

    /** The shortest window, which brings together the events that have one time. */
    static final String INSTANT = "1ms";

    Map<Column, Lag> times() {
        Map<Column, Lag> times = new HashMap<>(Map.of(end, new Lag(-1, -1, true)));
        if (sinceStart != null) {
            times.put(start, sinceStart);
        }
        return times;
    }

    Map<Column, String> attributes() {
        return Map.of(start, START, end, END);
    }

    /** A span as an option spells it. */
    public static String spell(long millis) {
        long[] lengths = {86_400_000, 3_600_000, 60_000, 1000, 1};
        int unit = IntStream.range(0, lengths.length)
                .filter(i -> millis % lengths[i] == 0)
                .findFirst()
                .orElseThrow();
        return millis == 0
                ? "0"
                : millis / lengths[unit] + List.of("d", "h", "m", "s", "ms").get(unit);
    }
}
