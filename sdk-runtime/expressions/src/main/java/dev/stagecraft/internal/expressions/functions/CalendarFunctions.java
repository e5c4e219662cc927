package dev.stagecraft.internal.expressions.functions;

import static dev.stagecraft.internal.expressions.functions.Parameter.TEXT;
import static dev.stagecraft.internal.expressions.functions.Parameter.WHOLE;
import static dev.stagecraft.internal.expressions.functions.TimeArguments.inZone;
import static dev.stagecraft.internal.expressions.functions.TimeArguments.withoutZone;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Coercions;
import dev.stagecraft.internal.expressions.terms.Problems;
import dev.stagecraft.internal.expressions.terms.Term;
import dev.stagecraft.internal.expressions.terms.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Adds to, subtracts, truncates and takes apart dates and times, by the calendar of a zone. */
final class CalendarFunctions {
    private static final Map<String, TemporalUnit> UNITS = Map.of(
            "year", ChronoUnit.YEARS,
            "quarter", IsoFields.QUARTER_YEARS,
            "month", ChronoUnit.MONTHS,
            "week", ChronoUnit.WEEKS,
            "day", ChronoUnit.DAYS,
            "hour", ChronoUnit.HOURS,
            "minute", ChronoUnit.MINUTES,
            "second", ChronoUnit.SECONDS,
            "millisecond", ChronoUnit.MILLIS,
            "microsecond", ChronoUnit.MICROS);
    private static final Map<String, TemporalField> PARTS = Map.ofEntries(
            Map.entry("year", ChronoField.YEAR),
            Map.entry("quarter", IsoFields.QUARTER_OF_YEAR),
            Map.entry("month", ChronoField.MONTH_OF_YEAR),
            Map.entry("week", IsoFields.WEEK_OF_WEEK_BASED_YEAR),
            Map.entry("day", ChronoField.DAY_OF_MONTH),
            Map.entry("day_of_week", ChronoField.DAY_OF_WEEK),
            Map.entry("day_of_year", ChronoField.DAY_OF_YEAR),
            Map.entry("hour", ChronoField.HOUR_OF_DAY),
            Map.entry("minute", ChronoField.MINUTE_OF_HOUR),
            Map.entry("second", ChronoField.SECOND_OF_MINUTE),
            Map.entry("millisecond", ChronoField.MILLI_OF_SECOND));
    private static final Map<TemporalUnit, TemporalField> DAY_WITHIN = Map.of(
            ChronoUnit.YEARS, ChronoField.DAY_OF_YEAR,
            IsoFields.QUARTER_YEARS, IsoFields.DAY_OF_QUARTER,
            ChronoUnit.MONTHS, ChronoField.DAY_OF_MONTH,
            ChronoUnit.WEEKS, ChronoField.DAY_OF_WEEK);

    private static final Parameter<TemporalUnit> UNIT = TEXT.map(TemporalUnit.class, name -> named(UNITS, name));
    private static final Parameter<TemporalField> PART = TEXT.map(TemporalField.class, name -> named(PARTS, name));

    private CalendarFunctions() {}

    static void addTo(FunctionTable table) {
        table.add("DATE_ADD", 3, 4, CalendarFunctions::add);
        table.add("DATE_DIFF", 3, 4, CalendarFunctions::difference);
        table.add("DATE_TRUNC", 2, 3, CalendarFunctions::truncate);
        table.add("DATE_PART", 2, 3, call -> part(call, PART.bind(call, 0), 1));
        for (String name : List.of("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND")) {
            table.add(
                    name,
                    1,
                    2,
                    call -> part(call, Term.constant(DataType.STRING, named(PARTS, name), call.position()), 0));
        }
    }

    private static Term add(Call call) {
        Term time = TimeArguments.time(call, call.argument(2));
        List<Term> operands = List.of(unit(call, time), WHOLE.bind(call, 1), time, TimeArguments.zone(call, 3, time));
        return call.strict(
                Results.like(time),
                operands,
                values -> withoutZone(inZone(values[2], values[3]).plus((Long) values[1], UNIT.cast(values[0]))));
    }

    private static Term difference(Call call) {
        // Whichever end has a type of its own gives it to the other.
        Term typed = Types.isTemporal(call.argument(1).kind()) ? call.argument(1) : call.argument(2);
        Term time = TimeArguments.time(call, typed);
        List<Term> operands = List.of(
                unit(call, time),
                Coercions.require(call.argument(1), time.type(), call.role()),
                Coercions.require(call.argument(2), time.type(), call.role()),
                TimeArguments.zone(call, 3, time));
        return call.strict(
                Results.LONG,
                operands,
                values -> inZone(values[1], values[3]).until(inZone(values[2], values[3]), UNIT.cast(values[0])));
    }

    private static Term truncate(Call call) {
        Term time = TimeArguments.time(call, call.argument(1));
        return call.strict(
                Results.like(time),
                List.of(unit(call, time), time, TimeArguments.zone(call, 2, time)),
                values -> withoutZone(startOf(UNIT.cast(values[0]), inZone(values[1], values[2]))));
    }

    private static Temporal startOf(TemporalUnit unit, Temporal time) {
        if (unit.isTimeBased()) {
            return time.with(
                    ChronoField.NANO_OF_DAY,
                    LocalTime.from(time).truncatedTo(unit).toNanoOfDay());
        }
        TemporalField day = DAY_WITHIN.get(unit);
        LocalDate date =
                day == null ? LocalDate.from(time) : LocalDate.from(time).with(day, 1);
        if (time instanceof ZonedDateTime zoned) {
            return date.atStartOfDay(zoned.getZone());
        }
        return time instanceof LocalDateTime ? date.atStartOfDay() : date;
    }

    private static Term part(Call call, Term part, int timeIndex) {
        Term time = TimeArguments.time(call, call.argument(timeIndex));
        if (part.valueIfConstant() instanceof TemporalField field) {
            TimeArguments.tryOut(call, time, sample -> sample.get(field));
        }
        return call.strict(
                Results.INT,
                List.of(part, time, TimeArguments.zone(call, timeIndex + 1, time)),
                values -> inZone(values[1], values[2]).get(PART.cast(values[0])));
    }

    private static Term unit(Call call, Term time) {
        Term unit = UNIT.bind(call, 0);
        if (unit.valueIfConstant() instanceof TemporalUnit constant) {
            TimeArguments.tryOut(call, time, sample -> sample.plus(1, constant));
        }
        return unit;
    }

    private static <T> T named(Map<String, T> known, String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        T found = known.get(lowerCase.endsWith("s") ? lowerCase.substring(0, lowerCase.length() - 1) : lowerCase);
        if (found == null) {
            throw new BadValueException("expected "
                    + Problems.anyOf(known.keySet().stream().sorted().toList()) + ", found " + Values.describe(name));
        }
        return found;
    }
}
