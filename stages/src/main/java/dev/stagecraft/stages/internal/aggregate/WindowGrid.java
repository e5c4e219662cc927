package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/**
 * Where tumbling and hopping windows begin and end. Time is cut into <em>panes</em>, the longest pieces that no window's
 * bound runs through. Panes and windows are both numbered from 1970.
 */
final class WindowGrid {
    private static final LocalDate FIRST_DAY = LocalDate.EPOCH;

    private final ChronoUnit unit;
    private final ZoneId zone;
    private final long unitsInPane;
    private final long panesInWindow;
    private final long panesInHop;
    private final Duration grace;

    WindowGrid(Windowing options) {
        this.unit = options.months() != null
                ? ChronoUnit.MONTHS
                : options.zone() != null ? ChronoUnit.DAYS : ChronoUnit.NANOS;
        this.zone = options.zoneId();
        this.grace = options.grace();
        long size = options.months() != null ? options.months() : unitsIn(requireNonNull(options.window()));
        long hop = options.hop() == null ? size : unitsIn(options.hop());
        this.unitsInPane = BigInteger.valueOf(size).gcd(BigInteger.valueOf(hop)).longValueExact();
        this.panesInWindow = size / unitsInPane;
        this.panesInHop = hop / unitsInPane;
    }

    private long unitsIn(Duration span) {
        return unit == ChronoUnit.DAYS ? span.toDays() : span.toNanos();
    }

    long paneOf(Instant time) {
        if (unit == ChronoUnit.NANOS) {
            return Math.floorDiv(unit.between(Instant.EPOCH, time), unitsInPane);
        }
        LocalDate day = LocalDate.ofInstant(time, zone);
        long pane = Math.floorDiv(
                unit.between(FIRST_DAY, unit == ChronoUnit.DAYS ? day : day.withDayOfMonth(1)), unitsInPane);
        // Clocks that go back just after midnight show the day before again.
        return time.isBefore(startOfPane(pane + 1)) ? pane : pane + 1;
    }

    Instant startOfPane(long pane) {
        return unit == ChronoUnit.NANOS
                ? afterNanos(pane)
                : FIRST_DAY.plus(pane * unitsInPane, unit).atStartOfDay(zone).toInstant();
    }

    /** A {@link Duration} multiplies slowly, so it is only for what a long cannot hold. */
    private Instant afterNanos(long pane) {
        return Math.abs((double) pane * unitsInPane) < Long.MAX_VALUE / 2.0
                ? Instant.EPOCH.plusNanos(pane * unitsInPane)
                : Instant.EPOCH.plus(Duration.ofNanos(unitsInPane).multipliedBy(pane));
    }

    long firstWindowWith(long pane) {
        return Math.floorDiv(pane - panesInWindow, panesInHop) + 1;
    }

    long lastWindowWith(long pane) {
        return Math.floorDiv(pane, panesInHop);
    }

    long firstPaneOf(long window) {
        return window * panesInHop;
    }

    long paneAfter(long window) {
        return firstPaneOf(window) + panesInWindow;
    }

    Instant startOf(long window) {
        return startOfPane(firstPaneOf(window));
    }

    Instant endOf(long window) {
        return startOfPane(paneAfter(window));
    }

    Instant closeOf(long window) {
        return endOf(window).plus(grace);
    }

    long windowThatClosesAt(Instant time) {
        return firstWindowWith(paneOf(time.minus(grace).minusNanos(1)));
    }

    /** The first of a pane's windows that a watermark leaves open; past the last if there is none. */
    long firstOpenWindowWith(long pane, Instant watermark) {
        long first = firstWindowWith(pane);
        return closeOf(first).isAfter(watermark) ? first : firstWindowWith(paneOf(watermark.minus(grace)));
    }
}
