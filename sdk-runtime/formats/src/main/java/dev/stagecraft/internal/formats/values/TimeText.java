package dev.stagecraft.internal.formats.values;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads ISO-8601 times, and the other spellings that can mean only one thing. */
final class TimeText {
    static final String SECONDS_ADVICE =
            "name seconds in the source's option \"timeUnits\", or read a decimal and use FROM_EPOCH_SECONDS";

    private static final int PACKED_DATE_DIGITS = 8;
    private static final String CLOCK = "(?<hour>\\d\\d?):(?<minute>\\d\\d)"
            + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9})0*+)?)?(?:\\h?(?<half>[AP]M))?";
    private static final String AFTER_DATE = "(?:(?:[T:]|,?\\h++)" + CLOCK
            + "\\h?(?:(?<utc>Z|UTC|GMT)|(?<offset>[-+]\\d\\d(?::?\\d\\d)?)|(?<zone>[A-Z]{2,5}))?)?";
    private static final String MONTH_NAME = "(?<month>[A-Z]{3,9})\\.?";

    private static final Pattern TIME = compile(CLOCK);
    private static final List<Pattern> MOMENTS = List.of(
            compile("(?<year>\\d{4}|[-+]\\d{4,9})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)" + AFTER_DATE),
            compile("(?<day>\\d\\d?)[- ]" + MONTH_NAME + "[- ](?<year>\\d{4})" + AFTER_DATE),
            compile(MONTH_NAME + " (?<day>\\d\\d?),? (?<year>\\d{4})" + AFTER_DATE));
    private static final Pattern YEAR_LAST = compile("\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}");
    private static final Pattern SHORT_YEAR = compile("\\d\\d?(?:[- ][A-Z]{3,9}[- ]|[-/.]\\d\\d?[-/.])\\d\\d(?!\\d)");
    private static final Pattern NUMBER = compile("\\d++(\\.\\d++)?");

    private TimeText() {}

    /** A date with or without a time of day, in the given zone or else in UTC, unless it says otherwise. */
    static OffsetDateTime moment(String text, String expected, @Nullable ZoneId zone) {
        for (Pattern spelling : MOMENTS) {
            Matcher parts = spelling.matcher(text);
            if (parts.matches()) {
                try {
                    LocalDateTime local = LocalDate.of(
                                    number(parts, "year"), month(parts.group("month")), number(parts, "day"))
                            .atTime(clock(parts));
                    return placed(local, parts, zone, text);
                } catch (DateTimeException e) {
                    throw Mismatch.of(expected, text, "there is no such date or time");
                }
            }
        }
        String example = expected.equals("date") ? "2024-02-29" : "2024-02-29T13:30:00";
        throw Mismatch.of(expected, text, doubtAbout(text) + "write it like " + example);
    }

    private static OffsetDateTime placed(LocalDateTime local, Matcher parts, @Nullable ZoneId zone, String text) {
        String offset = parts.group("offset");
        String name = parts.group("zone");
        if (name != null && zone == null) {
            throw Mismatch.of(
                    "a time with an offset",
                    text,
                    "a name such as CST can mean several zones, so give a source the option \"zone\" and declare a timestamp, or give PARSE_TIMESTAMP the zone");
        }
        if (offset != null || zone == null || parts.group("utc") != null) {
            return local.atOffset(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
        }
        return (name == null ? local.atZone(zone) : ZoneNames.SHORT.moment(local, zone, name::equalsIgnoreCase, text))
                .toOffsetDateTime();
    }

    static LocalTime time(String text) {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            throw Mismatch.of("time", text, "write it like 13:30:00");
        }
        try {
            return clock(parts);
        } catch (DateTimeException e) {
            throw Mismatch.of("time", text, "there is no such time of day");
        }
    }

    private static String doubtAbout(String text) {
        if (YEAR_LAST.matcher(text).lookingAt()) {
            return "the order of day and month is never guessed, so set the option dateOrder (--date-order) to dmy or mdy, or ";
        }
        if (SHORT_YEAR.matcher(text).lookingAt()) {
            return "the century is never guessed, so ";
        }
        if (!NUMBER.matcher(text).matches()) {
            return "";
        }
        return text.indexOf('.') > PACKED_DATE_DIGITS
                ? "for seconds with a fraction, " + SECONDS_ADVICE + "; or "
                : "these digits could be a packed date or a count of days, so ";
    }

    private static LocalTime clock(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("half");
        if (half != null) {
            if (hour < 1 || hour > 12) {
                throw new DateTimeException("not on a twelve-hour clock");
            }
            hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
        }
        String fraction = parts.group("fraction");
        int nanos = fraction == null ? 0 : Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
        return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"), nanos);
    }

    private static Month month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Month.of(Integer.parseInt(text));
        }
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new DateTimeException("not a month"));
    }

    private static int number(Matcher parts, String group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static Pattern compile(String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
    }
}
