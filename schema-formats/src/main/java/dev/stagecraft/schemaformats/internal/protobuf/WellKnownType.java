package dev.stagecraft.schemaformats.internal.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.schemaformats.internal.ConnectDecimals;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The message types that stand for one value. */
enum WellKnownType {
    TIMESTAMP,
    DURATION,
    DATE,
    TIME_OF_DAY,
    DECIMAL,
    /** Such as {@code Int32Value}: its value is its only field's. */
    WRAPPER,
    /** {@code Struct}, {@code Value} and {@code ListValue}. */
    JSON;

    private static final long FIRST_SECOND =
            Instant.parse("0001-01-01T00:00:00Z").getEpochSecond();
    private static final long LAST_SECOND =
            Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();
    private static final long LONGEST_SECONDS = 315_576_000_000L;
    private static final int LAST_NANO = 999_999_999;

    /** Null for an ordinary message. */
    static @Nullable WellKnownType of(Descriptor type) {
        return switch (type.getFullName()) {
            case "google.protobuf.Timestamp" -> TIMESTAMP;
            case "google.protobuf.Duration" -> DURATION;
            case "google.type.Date" -> DATE;
            case "google.type.TimeOfDay" -> TIME_OF_DAY;
            case "confluent.type.Decimal" -> DECIMAL;
            case "google.protobuf.Struct", "google.protobuf.Value", "google.protobuf.ListValue" -> JSON;
            case "google.protobuf.BoolValue",
                    "google.protobuf.BytesValue",
                    "google.protobuf.DoubleValue",
                    "google.protobuf.FloatValue",
                    "google.protobuf.Int32Value",
                    "google.protobuf.Int64Value",
                    "google.protobuf.StringValue",
                    "google.protobuf.UInt32Value",
                    "google.protobuf.UInt64Value" -> WRAPPER;
            default -> null;
        };
    }

    DataType type() {
        return switch (this) {
            case TIMESTAMP -> DataType.TIMESTAMP;
            case DURATION -> DataType.decimal(21, 9);
            case DATE -> DataType.DATE;
            case TIME_OF_DAY -> DataType.TIME;
            case DECIMAL, WRAPPER, JSON -> DataType.JSON;
        };
    }

    /** @param parts the values of its fields, in the order of their numbers */
    @Nullable
    Object valueOf(List<?> parts) {
        try {
            return switch (this) {
                case TIMESTAMP ->
                    Instant.ofEpochSecond(
                            secondOf((Long) parts.get(0)), within((Integer) parts.get(1), 0, LAST_NANO, "nanos"));
                case DURATION ->
                    BigDecimal.valueOf(within((Long) parts.get(0), -LONGEST_SECONDS, LONGEST_SECONDS, "seconds"))
                            .add(BigDecimal.valueOf(within((Integer) parts.get(1), -LAST_NANO, LAST_NANO, "nanos"), 9));
                case DATE ->
                    parts.equals(List.of(0, 0, 0))
                            ? null
                            : LocalDate.of(
                                    yearOf((Integer) parts.get(0)), (Integer) parts.get(1), (Integer) parts.get(2));
                case TIME_OF_DAY ->
                    LocalTime.of((Integer) parts.get(0), (Integer) parts.get(1), (Integer) parts.get(2), (Integer)
                            parts.get(3));
                case DECIMAL -> ConnectDecimals.valueOf((byte[]) parts.get(0), (Integer) parts.get(2));
                case WRAPPER, JSON -> parts.get(0);
            };
        } catch (DateTimeException e) {
            throw new BadValueException("expected a whole date or a time of day, found " + parts);
        }
    }

    /** The reverse of {@link #valueOf}. */
    List<?> partsOf(Object value) {
        return switch (this) {
            case TIMESTAMP -> {
                Instant time = (Instant) value;
                yield List.of(secondOf(time.getEpochSecond()), time.getNano());
            }
            case DURATION -> {
                BigDecimal seconds = (BigDecimal) value;
                yield List.of(
                        within(seconds.longValue(), -LONGEST_SECONDS, LONGEST_SECONDS, "seconds"),
                        seconds.remainder(BigDecimal.ONE).movePointRight(9).intValueExact());
            }
            case DATE -> {
                LocalDate date = (LocalDate) value;
                yield List.of(yearOf(date.getYear()), date.getMonthValue(), date.getDayOfMonth());
            }
            case TIME_OF_DAY -> {
                LocalTime time = (LocalTime) value;
                yield List.of(time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
            }
            case DECIMAL -> {
                BigDecimal number = decimalOf(value);
                yield List.of(number.unscaledValue().toByteArray(), (long) number.precision(), number.scale());
            }
            case WRAPPER, JSON -> List.of(value);
        };
    }

    private static BigDecimal decimalOf(Object value) {
        String text = value.toString();
        if (text.length() > 2 * DataType.MAX_PRECISION || !text.matches("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d{1,3})?")) {
            throw new BadValueException("expected a decimal number");
        }
        return new BigDecimal(text);
    }

    private static long secondOf(long second) {
        return within(second, FIRST_SECOND, LAST_SECOND, "the seconds of a Timestamp, which are the years 1 to 9999");
    }

    private static int yearOf(int year) {
        return (int) within(year, 1, 9999, "the year");
    }

    private static long within(long number, long least, long most, String what) {
        if (number < least || number > most) {
            throw new BadValueException("expected %s to %s for %s, found %s".formatted(least, most, what, number));
        }
        return number;
    }
}
