package dev.stagecraft.internal.formats.connect;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.Texts;
import dev.stagecraft.internal.formats.values.TimeScale;
import dev.stagecraft.internal.formats.values.Times;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times as Debezium stores them: counts, or ISO-8601 text. */
final class ConnectTimes {
    private static final LocalDateTime FIRST = LocalDateTime.parse("0001-01-01T00:00:00");
    private static final LocalDateTime LAST = LocalDateTime.parse("9999-12-31T23:59:59.999");

    /** PostgreSQL's infinities in each mode. They become times that every format and database can hold. */
    private static final Map<Object, LocalDateTime> ENDLESS_MOMENTS = Map.of(
            "infinity",
            LAST,
            "-infinity",
            FIRST,
            9223372036825200000L,
            LAST,
            -9223372036832400000L,
            FIRST,
            Long.MAX_VALUE,
            LAST,
            Long.MIN_VALUE,
            FIRST,
            "+292278994-08-16T23:00:00Z",
            LAST,
            "-292275055-05-16T23:00:00Z",
            FIRST);

    /** The days that are left when those overflow. Earlier versions of Debezium let the infinite date turn negative. */
    private static final Map<Object, LocalDateTime> ENDLESS_DAYS = Map.of(
            2146033979, LAST, -2147472692, LAST, -2147472691, FIRST, "+5877611-06-21Z", LAST, "-5877611-06-22Z", FIRST);

    private static final Pattern WITH_OFFSET =
            Pattern.compile("(?:[-+]?\\d{4,9}-\\d\\d-\\d\\dZ|\\d\\d:\\d\\d(?::[\\d.]+)?(?:Z|[-+]\\d\\d:\\d\\d))");

    private ConnectTimes() {}

    static boolean isMoment(DataType type) {
        return type.getKind() == Kind.TIMESTAMP || type.getKind() == Kind.LOCAL_TIMESTAMP;
    }

    static boolean isTime(DataType type) {
        return isMoment(type) || type.getKind() == Kind.DATE || type.getKind() == Kind.TIME;
    }

    /**
     * @param meant what the schema says that the value is
     * @param unit of a count, unless that counts days
     */
    static Object read(Object value, DataType meant, @Nullable TimeScale unit, DataType wanted) {
        boolean asText = wanted.getKind() == Kind.STRING || wanted.getKind() == Kind.JSON;
        if (value instanceof Temporal || (!isTime(wanted) && !(asText && value instanceof Number))) {
            return value;
        }
        LocalDateTime endless = meant.getKind() == Kind.DATE
                ? ENDLESS_DAYS.get(value)
                : isMoment(meant) ? ENDLESS_MOMENTS.get(value) : null;
        if (endless != null) {
            boolean isDay = meant.getKind() == Kind.DATE || wanted.getKind() == Kind.DATE;
            // No zone may move it past the year 9999.
            return wanted.getKind() == Kind.TIMESTAMP
                    ? endless.toInstant(ZoneOffset.UTC)
                    : isDay ? endless.toLocalDate() : endless;
        }
        if (value instanceof String text) {
            return ofText(text, meant);
        }
        if (unit == null) {
            return meant.getKind() == Kind.DATE ? LocalDate.ofEpochDay(Numbers.toInt(value)) : value;
        }
        Instant counted = unit.instant(Numbers.toLong(value));
        return isMoment(meant)
                ? LocalDateTime.ofInstant(counted, ZoneOffset.UTC)
                : timeOfDay(Duration.between(Instant.EPOCH, counted), asText);
    }

    /** Where no schema tells what the value is, so that only the wanted type and the user's unit can. */
    static Object readUnnamed(Object value, @Nullable TimeScale unit, DataType wanted) {
        if (value instanceof Temporal) {
            return value;
        }
        if (ENDLESS_MOMENTS.containsKey(value)) {
            return read(value, DataType.TIMESTAMP, null, wanted);
        }
        if (value instanceof String text) {
            return WITH_OFFSET.matcher(text).matches()
                    ? read(text, text.contains(":") ? DataType.TIME : DataType.DATE, null, wanted)
                    : text;
        }
        if (wanted.getKind() == Kind.DATE && unit == null) {
            return ENDLESS_DAYS.containsKey(value) ? read(value, wanted, null, wanted) : value;
        }
        if (!(value instanceof Number)) {
            return value;
        }
        if (unit == null) {
            throw Mismatch.of(
                    Mismatch.nameOf(wanted),
                    value,
                    "no schema names its unit, so give millis, micros or nanos in the option \"timeUnits\"");
        }
        // Debezium counts only the times that have no zone.
        return wanted.getKind() == Kind.TIME ? read(value, wanted, unit, wanted) : Times.toLocalTimestamp(value, unit);
    }

    /** Debezium ends even the text of a time without a zone in Z. */
    private static Object ofText(String text, DataType meant) {
        try {
            return switch (meant.getKind()) {
                case DATE -> LocalDate.parse(text, DateTimeFormatter.ISO_DATE);
                case TIME ->
                    OffsetTime.parse(text).withOffsetSameInstant(ZoneOffset.UTC).toLocalTime();
                case LOCAL_TIMESTAMP ->
                    OffsetDateTime.parse(text)
                            .withOffsetSameInstant(ZoneOffset.UTC)
                            .toLocalDateTime();
                default -> text;
            };
        } catch (DateTimeException e) {
            throw Mismatch.of(Mismatch.nameOf(meant) + " in ISO-8601", text);
        }
    }

    /** MySQL's TIME is a span, and PostgreSQL's may be 24:00:00. */
    private static Object timeOfDay(Duration span, boolean asText) {
        if (!span.isNegative() && span.toDays() == 0) {
            return LocalTime.MIDNIGHT.plus(span);
        }
        Duration length = span.abs();
        String text = (span.isNegative() ? "-" : "")
                + (length.toHours() < 10 ? "0" : "")
                + length.toHours()
                + Texts.toText(LocalTime.MIDNIGHT.plus(length)).substring(2);
        if (!asText) {
            throw Mismatch.of("a time of day", text, "declare the column as a string, or as a long for its count");
        }
        return text;
    }
}
