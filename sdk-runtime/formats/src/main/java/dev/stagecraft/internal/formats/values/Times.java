package dev.stagecraft.internal.formats.values;

import dev.stagecraft.api.BadValueException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/** The conversions to timestamps, dates and times of day. */
public final class Times {
    /** Fewer digits in text are more likely a year, a packed date or a spreadsheet's day number than a count. */
    private static final Pattern COUNT = Pattern.compile("0|-?\\d{9,}");

    private static final Pattern PACKED_DATE =
            Pattern.compile("(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])(\\d{6})?");

    private static final long LAST_DAY = LocalDate.parse("9999-12-31").toEpochDay();

    private Times() {}

    public static Instant toInstant(Object value, TimeScale scale) {
        if (value instanceof Instant instant) {
            return instant;
        }
        return isCount(value)
                ? scale.plausibleInstant(whole(value, scale, "timestamp"))
                : moment(value, "timestamp").toInstant();
    }

    public static LocalDateTime toLocalTimestamp(Object value, TimeScale scale) {
        if (value instanceof LocalDateTime timestamp) {
            return timestamp;
        }
        return isCount(value)
                ? LocalDateTime.ofInstant(
                        scale.plausibleInstant(whole(value, scale, "local_timestamp")), ZoneOffset.UTC)
                : withoutZone(value, "local_timestamp");
    }

    public static LocalDate toDate(Object value) {
        if (value instanceof LocalDate date) {
            return date;
        }
        if (value instanceof Number) {
            long days = Numbers.toLong(value);
            if (PACKED_DATE.matcher(Long.toString(days)).matches()) {
                throw Mismatch.of("date", value, "a number counts days since 1970, so write it like 2024-02-29");
            }
            if (days > LAST_DAY || days < Integer.MIN_VALUE) {
                throw Mismatch.of(
                        "a count of days since 1970",
                        value,
                        "it gives a year past 9999; a source takes another unit in the option \"timeUnits\"");
            }
            return LocalDate.ofEpochDay(days);
        }
        LocalDateTime timestamp = withoutZone(value, "date");
        if (!timestamp.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw Mismatch.of("date", value, "the time of day would be lost");
        }
        return timestamp.toLocalDate();
    }

    public static LocalTime toTime(Object value, TimeScale scale) {
        if (value instanceof LocalTime time) {
            return time;
        }
        if (value instanceof Number) {
            return scale.time(Numbers.whole(value, "time"));
        }
        if (value instanceof String text) {
            return TimeText.time(text.strip());
        }
        throw Mismatch.of("time", value);
    }

    /** A time that has no zone as the moment that it is in one; any other value as it is. */
    static Object inZone(Object value, ZoneId zone) {
        if (value instanceof String text && !isCount(text)) {
            return TimeText.moment(text.strip(), "timestamp", zone);
        }
        if (value instanceof LocalDate date) {
            return date.atStartOfDay(zone).toInstant();
        }
        return value instanceof LocalDateTime local ? local.atZone(zone).toInstant() : value;
    }

    /** A fraction is the sign of seconds. */
    private static long whole(Object count, TimeScale scale, String expected) {
        if (count instanceof Number
                && !(count instanceof Long)
                && Numbers.isFinite(count)
                && Numbers.toDecimal(count).stripTrailingZeros().scale() > 0) {
            throw Mismatch.of(
                    expected,
                    count,
                    "a count of " + scale + " is whole; for seconds with a fraction, " + TimeText.SECONDS_ADVICE);
        }
        return Numbers.whole(count, expected);
    }

    private static boolean isCount(Object value) {
        if (value instanceof String text) {
            String digits = text.strip();
            return COUNT.matcher(digits).matches()
                    && !PACKED_DATE.matcher(digits).matches();
        }
        return value instanceof Number;
    }

    private static LocalDateTime withoutZone(Object value, String expected) {
        OffsetDateTime moment = moment(value, expected);
        if (!moment.getOffset().equals(ZoneOffset.UTC)) {
            throw Mismatch.of(expected, value, "the zone would be lost, so use timestamp");
        }
        return moment.toLocalDateTime();
    }

    private static OffsetDateTime moment(Object value, String expected) {
        if (value instanceof String text) {
            return TimeText.moment(text.strip(), expected, null);
        }
        if (value instanceof OffsetDateTime zoned) {
            return zoned;
        }
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.atOffset(ZoneOffset.UTC);
        }
        if (value instanceof LocalDate date) {
            return date.atStartOfDay().atOffset(ZoneOffset.UTC);
        }
        if (!(value instanceof Instant instant)) {
            throw Mismatch.of(expected, value);
        }
        try {
            return instant.atOffset(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw new BadValueException(instant + " is out of range for " + expected);
        }
    }
}
