package dev.stagecraft.internal.expressions.functions;

import static dev.stagecraft.internal.expressions.functions.Parameter.TEXT;
import static dev.stagecraft.internal.expressions.functions.Parameter.TIMESTAMP;
import static dev.stagecraft.internal.expressions.functions.Parameter.WHOLE;
import static dev.stagecraft.internal.expressions.functions.TimeArguments.ZONE;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.internal.expressions.terms.Coercions;
import dev.stagecraft.internal.expressions.terms.Term;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.TimeScale;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns dates and times into text, counts and each other, and back. */
final class TimeConversionFunctions {
    private static final Parameter<TimePattern> PATTERN = TEXT.map(TimePattern.class, TimePattern::new);

    private static final Set<DataType.Kind> WITH_FRACTIONS =
            Set.of(DataType.Kind.DECIMAL, DataType.Kind.DOUBLE, DataType.Kind.JSON);
    private static final Parameter<Object> SECONDS = new Parameter<>(
            Object.class,
            (argument, role) -> WITH_FRACTIONS.contains(argument.kind())
                    ? argument
                    : WHOLE.check().apply(argument, role),
            null);

    private TimeConversionFunctions() {}

    static void addTo(FunctionTable table) {
        table.add("FORMAT_TIMESTAMP", 2, 3, TimeConversionFunctions::format);
        table.alias("FORMAT_DATE", "FORMAT_TIMESTAMP");
        table.alias("FORMAT_TIME", "FORMAT_TIMESTAMP");
        table.add("PARSE_TIMESTAMP", 2, 3, TimeConversionFunctions::parse);
        Map.of("PARSE_DATE", DataType.DATE, "PARSE_TIME", DataType.TIME)
                .forEach((name, type) -> table.add(
                        name,
                        TEXT,
                        reading(type, false),
                        type,
                        (text, pattern) -> pattern.parse(text, type, ZoneOffset.UTC)));

        table.add("FROM_EPOCH_SECONDS", SECONDS, Results.TIMESTAMP, TimeConversionFunctions::fromSeconds);
        table.add("FROM_EPOCH_MILLIS", WHOLE, Results.TIMESTAMP, TimeScale.MILLIS::plausibleInstant);
        table.add("FROM_EPOCH_MICROS", WHOLE, Results.TIMESTAMP, TimeScale.MICROS::plausibleInstant);
        table.add("TO_EPOCH_SECONDS", TIMESTAMP, Results.LONG, Instant::getEpochSecond);
        table.add("TO_EPOCH_MILLIS", TIMESTAMP, Results.LONG, Instant::toEpochMilli);
        table.add(
                "TO_EPOCH_MICROS",
                TIMESTAMP,
                Results.LONG,
                instant -> TimeScale.MICROS.count(instant.truncatedTo(ChronoUnit.MICROS)));

        table.add("TO_LOCAL", TIMESTAMP, ZONE, DataType.LOCAL_TIMESTAMP.withNullable(false), LocalDateTime::ofInstant);
        table.add("FROM_LOCAL", 1, 2, TimeConversionFunctions::fromLocal);
        table.add("DATE_OF", 1, 2, call -> part(call, DataType.DATE, LocalDate::from));
        table.add("TIME_OF", 1, 2, call -> part(call, DataType.TIME, LocalTime::from));
        table.add(
                "MAKE_DATE",
                WHOLE,
                WHOLE,
                WHOLE,
                DataType.DATE.withNullable(false),
                (year, month, day) ->
                        LocalDate.of(Math.toIntExact(year), Math.toIntExact(month), Math.toIntExact(day)));
    }

    private static Instant fromSeconds(Object count) {
        // A double has digits past the nanosecond that mean nothing.
        return TimeScale.SECONDS.plausibleInstant(
                count instanceof Double ? Numbers.toDecimal(count).setScale(9, RoundingMode.DOWN) : count);
    }

    private static Term parse(Call call) {
        Parameter<TimePattern> pattern =
                reading(DataType.TIMESTAMP, call.arguments().size() == 3);
        return call.strict(
                DataType.TIMESTAMP,
                List.of(TEXT.bind(call, 0), pattern.bind(call, 1), ZONE.bind(call, 2)),
                values ->
                        pattern.cast(values[1]).parse(TEXT.cast(values[0]), DataType.TIMESTAMP, ZONE.cast(values[2])));
    }

    private static Parameter<TimePattern> reading(DataType type, boolean hasZone) {
        return TEXT.map(TimePattern.class, text -> TimePattern.forReading(text, type, hasZone));
    }

    private static Term format(Call call) {
        Term time = TimeArguments.time(call, call.argument(0));
        Term pattern = PATTERN.bind(call, 1);
        if (pattern.valueIfConstant() instanceof TimePattern constant) {
            TimeArguments.tryOut(call, time, constant::format);
        }
        return call.strict(
                Results.STRING,
                List.of(time, pattern, TimeArguments.zone(call, 2, time)),
                values -> PATTERN.cast(values[1]).format(TimeArguments.inZone(values[0], values[2])));
    }

    private static Term fromLocal(Call call) {
        Term argument = call.argument(0);
        Term local = argument.kind() == Kind.DATE
                ? Coercions.to(argument, DataType.LOCAL_TIMESTAMP)
                : Coercions.require(argument, DataType.LOCAL_TIMESTAMP, call.role());
        return call.strict(
                Results.TIMESTAMP,
                List.of(local, ZONE.bind(call, 1)),
                values -> ((LocalDateTime) values[0]).atZone((ZoneId) values[1]).toInstant());
    }

    private static Term part(Call call, DataType result, FunctionTable.Unary<Temporal> query) {
        Term time = TimeArguments.time(call, call.argument(0));
        TimeArguments.tryOut(call, time, query);
        return call.strict(
                result.withNullable(false),
                List.of(time, TimeArguments.zone(call, 1, time)),
                values -> query.apply(TimeArguments.inZone(values[0], values[1])));
    }
}
