package dev.stagecraft.stages.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.StageContext;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * For the times of MySQL and MariaDB. They pass as text, and a TIMESTAMP is read as seconds, so that neither the session's
 * zone nor the JVM's nor a driver's settings can move them. A TIMESTAMP is written in UTC, which {@link MySqlDialect} makes the
 * session's zone.
 */
final class MySqlTimeCodec extends ColumnCodec {
    private static final DateTimeFormatter DATE_TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");
    private static final Pattern ZERO_DATE = Pattern.compile("0000-00-00[ 0:.]*");

    /** A TIME is also a span, of up to 838 hours either way. */
    private static final Pattern SPAN = Pattern.compile("(-?)(\\d{1,3}):([0-5]\\d):([0-5]\\d)(?:\\.(\\d{1,9}))?");

    private final DataType.Kind kind;

    MySqlTimeCodec(DatabaseColumn column, DataType type, DataType attrType, StageContext context) {
        super(column, type, attrType, context);
        this.kind = type.getKind();
    }

    static boolean serves(DatabaseColumn column) {
        return column.product() == Product.MYSQL && TemporalAccessor.class.isAssignableFrom(column.javaClass());
    }

    @Override
    public String selection(String name) {
        return kind == DataType.Kind.TIMESTAMP ? "UNIX_TIMESTAMP(" + name + ")" : "CAST(" + name + " AS CHAR)";
    }

    /** The session's clock shows one hour twice a year, so it only narrows the search for an index. */
    @Override
    public Condition condition(String name) {
        if (kind != DataType.Kind.TIMESTAMP) {
            return super.condition(name);
        }
        String local = "FROM_UNIXTIME(TIMESTAMPDIFF(SECOND, '1970-01-01', ?))";
        return new Condition(
                ("%1$s BETWEEN %2$s - INTERVAL 2 HOUR AND %2$s + INTERVAL 2 HOUR"
                                + " AND UNIX_TIMESTAMP(%1$s) * 1000000 = TIMESTAMPDIFF(MICROSECOND, '1970-01-01', ?)")
                        .formatted(name, local),
                3);
    }

    /** The zero date is how these databases say that there is none. */
    @Override
    @Nullable
    Object fetch(ResultSet row, int position) throws SQLException {
        if (kind == DataType.Kind.TIMESTAMP) {
            BigDecimal seconds = row.getBigDecimal(position);
            return seconds == null || seconds.signum() == 0
                    ? null
                    : Instant.EPOCH.plusNanos(seconds.movePointRight(9).longValueExact());
        }
        String text = row.getString(position);
        if (text == null || ZERO_DATE.matcher(text).matches()) {
            return null;
        }
        try {
            return switch (kind) {
                case DATE -> LocalDate.parse(text);
                case TIME -> LocalTime.parse(text);
                default -> LocalDateTime.parse(text.replace(' ', 'T'));
            };
        } catch (DateTimeParseException e) {
            if (attrType.getKind() == DataType.Kind.STRING) {
                return text;
            }
            throw new BadValueException("%s is no %s; to read it as text, declare spec: \"%s:string\""
                    .formatted(
                            text, kind == DataType.Kind.TIME ? "time of day" : "day of the calendar", column.name()));
        }
    }

    @Override
    public @Nullable Object encode(Object value) {
        if (kind == DataType.Kind.TIME && value instanceof String text) {
            Matcher span = SPAN.matcher(text);
            if (span.matches()) {
                int nanos = Integer.parseInt((requireNonNullElse(span.group(5), "") + "000000000").substring(0, 9));
                requireDigits(nanos, text);
                return timeOf(
                        span.group(1),
                        Integer.parseInt(span.group(2)),
                        Integer.parseInt(span.group(3)),
                        Integer.parseInt(span.group(4)),
                        nanos);
            }
        }
        Object converted = super.encode(value);
        if (converted instanceof LocalTime time) {
            return timeOf("", time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
        }
        if (converted instanceof Instant time) {
            if (time.getEpochSecond() < 1) {
                throw new BadValueException("a TIMESTAMP starts at 1970-01-01T00:00:01Z, found " + time);
            }
            return DATE_TIME.format(time.atOffset(ZoneOffset.UTC));
        }
        if (converted instanceof TemporalAccessor day
                && (day.get(ChronoField.YEAR) < 0 || day.get(ChronoField.YEAR) > 9999)) {
            throw new BadValueException("the column holds the years up to 9999, found " + day);
        }
        if (converted instanceof LocalDateTime time) {
            return DATE_TIME.format(time);
        }
        return converted == null ? null : converted.toString();
    }

    private static String timeOf(String sign, int hours, int minutes, int seconds, int nanos) {
        return String.format(Locale.ROOT, "%s%02d:%02d:%02d.%06d", sign, hours, minutes, seconds, nanos / 1000);
    }
}
