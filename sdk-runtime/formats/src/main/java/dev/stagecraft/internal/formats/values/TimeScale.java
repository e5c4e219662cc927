package dev.stagecraft.internal.formats.values;

import dev.stagecraft.api.BadValueException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;

/** The unit in which a number counts time. */
public enum TimeScale {
    SECONDS("seconds", 1_000_000_000),
    MILLIS("milliseconds", 1_000_000),
    MICROS("microseconds", 1_000),
    NANOS("nanoseconds", 1);

    private static final long FIRST_SECOND =
            Instant.parse("0000-01-01T00:00:00Z").getEpochSecond();
    private static final long LAST_SECOND =
            Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();
    private static final int NANO_DIGITS = 9;

    private final String unit;
    private final long nanos;
    private final long perSecond;

    TimeScale(String unit, long nanos) {
        this.unit = unit;
        this.nanos = nanos;
        this.perSecond = 1_000_000_000 / nanos;
    }

    public Instant instant(long count) {
        return Instant.ofEpochSecond(Math.floorDiv(count, perSecond), Math.floorMod(count, perSecond) * nanos);
    }

    /**
     * For a count that only the user's word makes a time. One in a finer unit would give a year that no data has.
     *
     * @param count may have a fraction, down to a nanosecond
     */
    public Instant plausibleInstant(Object count) {
        Instant instant = null;
        if (count instanceof Long || count instanceof Integer) {
            long whole = ((Number) count).longValue();
            instant = Math.abs(whole / perSecond) <= LAST_SECOND ? instant(whole) : null;
        } else {
            BigDecimal seconds = Numbers.toDecimal(count).divide(BigDecimal.valueOf(perSecond));
            if (seconds.abs().compareTo(BigDecimal.valueOf(LAST_SECOND + 1)) < 0) {
                if (seconds.stripTrailingZeros().scale() > NANO_DIGITS) {
                    throw Mismatch.of("a count of " + unit, count, "it is finer than a nanosecond");
                }
                instant = Instant.ofEpochSecond(
                        seconds.longValue(),
                        seconds.remainder(BigDecimal.ONE)
                                .movePointRight(NANO_DIGITS)
                                .longValue());
            }
        }
        if (instant == null || instant.getEpochSecond() < FIRST_SECOND) {
            throw Mismatch.of(
                    "a count of " + unit + " since 1970",
                    count,
                    "it gives a year outside 0 to 9999; a source takes another unit in the option \"timeUnits\", and an expression has FROM_EPOCH_MICROS");
        }
        return instant;
    }

    public LocalTime time(long count) {
        if (count < 0 || count >= 86_400 * perSecond) {
            throw Mismatch.of("a time of day in " + unit + " since midnight", count);
        }
        return LocalTime.ofNanoOfDay(count * nanos);
    }

    /** Units since 1970. */
    public long count(Instant instant) {
        long seconds = instant.getEpochSecond();
        long fraction = units(instant.getNano(), instant);
        // Before 1970 the whole seconds alone can overflow where the sum does not.
        int borrowed = seconds < 0 ? 1 : 0;
        try {
            return Math.addExact(Math.multiplyExact(seconds + borrowed, perSecond), fraction - borrowed * perSecond);
        } catch (ArithmeticException e) {
            throw new BadValueException(instant + " is out of range for a count of " + unit);
        }
    }

    /** Units since midnight. */
    public long count(LocalTime time) {
        return units(time.toNanoOfDay(), time);
    }

    @Override
    public String toString() {
        return unit;
    }

    private long units(long nanoseconds, Object time) {
        if (nanoseconds % nanos != 0) {
            throw new BadValueException(time + " has more digits than " + unit + " hold");
        }
        return nanoseconds / nanos;
    }
}
