package dev.stagecraft.stages.internal.aggregate;

import dev.stagecraft.stages.internal.Checks;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options by which {@code aggregate} and {@code top} cut a stream into windows. */
public record Windowing(
        @Nullable Duration window,
        @Nullable Integer months,
        @Nullable String zone,
        @Nullable Duration hop,
        @Nullable Duration gap,
        Duration grace) {
    static final String START = "window_start";
    static final String END = "window_end";

    private static final int MOST_MONTHS = 1200;
    private static final int MOST_OVERLAPPING = 100_000;

    /** @throws IllegalArgumentException if the options do not go together */
    public void check() {
        Checks.requireSpan("window", window);
        Checks.requireSpan("hop", hop);
        Checks.requireSpan("gap", gap);
        Checks.requireSpan("grace", grace.isZero() ? null : grace);
        Checks.require(
                Stream.of(window, months, gap).filter(Objects::nonNull).count() <= 1,
                "give only one of \"window\", \"months\" and \"gap\"");
        Checks.require(isSet() || grace.isZero(), "\"grace\" needs a \"window\"");
        Checks.require(
                months == null || (months >= 1 && months <= MOST_MONTHS),
                "\"months\" must be from 1 to " + MOST_MONTHS);
        Checks.require(
                hop == null
                        || (window != null && hop.compareTo(window) <= 0 && window.dividedBy(hop) <= MOST_OVERLAPPING),
                "\"hop\" needs a \"window\" that is from 1 to " + MOST_OVERLAPPING + " times as long");
        if (zone != null) {
            Checks.require(
                    months != null || (window != null && isDays(window) && (hop == null || isDays(hop))),
                    "a zone goes with whole days or with months, since its hours can repeat");
            zoneId();
        }
    }

    private static boolean isDays(Duration span) {
        return span.equals(Duration.ofDays(span.toDays()));
    }

    /** Whether there are windows at all. */
    public boolean isSet() {
        return window != null || months != null || gap != null;
    }

    /** Whether an event can be in several. */
    public boolean overlaps() {
        return hop != null && !hop.equals(window);
    }

    ZoneId zoneId() {
        try {
            return zone == null ? ZoneOffset.UTC : ZoneId.of(zone);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("expected a zone such as Europe/London or +05:30, found " + zone, e);
        }
    }

    /** What their state is called, since other windows must not be read as these. */
    String stateName() {
        return (gap != null
                        ? "sessions with a gap of " + gap
                        : "windows of " + (months == null ? window : months + " months"))
                + (overlaps() ? " every " + hop : "")
                + (zone == null ? "" : " in " + zone)
                + " with a grace of " + grace;
    }
}
