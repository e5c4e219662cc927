package dev.stagecraft.internal.expressions.functions;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Coercions;
import dev.stagecraft.internal.expressions.terms.Problems;
import dev.stagecraft.internal.expressions.terms.Term;
import dev.stagecraft.internal.expressions.terms.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Map;
import java.util.TreeMap;

/** What the functions of dates and times share: their arguments, and seeing a timestamp in a zone. */
final class TimeArguments {
    /** A moment with which patterns and units are tried out before the run. */
    static final ZonedDateTime SAMPLE = ZonedDateTime.of(2001, 11, 23, 16, 45, 56, 0, ZoneId.of("Europe/Paris"));

    static final Parameter<ZoneId> ZONE =
            Parameter.TEXT.map(ZoneId.class, TimeArguments::zoneNamed).orElse(ZoneOffset.UTC);

    private static final Map<String, String> ZONE_NAMES = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        ZoneId.getAvailableZoneIds().forEach(name -> ZONE_NAMES.put(name, name));
    }

    private TimeArguments() {}

    /** Any of the four types. A string literal or JSON is taken as a timestamp. */
    static Term time(Call call, Term argument) {
        if (Types.isTemporal(argument.kind())) {
            return argument;
        }
        if (!Coercions.fits(argument, DataType.TIMESTAMP)) {
            String hint = Types.isNumber(argument.kind())
                    ? "use FROM_EPOCH_MILLIS or FROM_EPOCH_SECONDS"
                    : argument.kind() == Kind.STRING ? "use CAST(... AS timestamp) or PARSE_TIMESTAMP" : "";
            throw Problems.expected("a date or a time " + call.role(), argument, hint);
        }
        return Coercions.to(argument, DataType.TIMESTAMP);
    }

    /** The zone in which to see a time. Only a timestamp can take one, and ignoring it would hide a mistake. */
    static Term zone(Call call, int index, Term time) {
        if (index < call.arguments().size() && time.kind() != Kind.TIMESTAMP) {
            throw Problems.expected(
                    "a timestamp to go with the zone", time, "leave the zone out, or use FROM_LOCAL first");
        }
        return ZONE.bind(call, index);
    }

    static Temporal inZone(Object time, Object zone) {
        return time instanceof Instant instant ? instant.atZone((ZoneId) zone) : (Temporal) time;
    }

    static Object withoutZone(Temporal time) {
        return time instanceof ZonedDateTime zoned ? zoned.toInstant() : time;
    }

    /** Refuses a use that fails for every value of the time's type, such as the hour of a date. */
    static void tryOut(Call call, Term time, FunctionTable.Unary<Temporal> use) {
        try {
            use.apply(
                    switch (time.kind()) {
                        case DATE -> SAMPLE.toLocalDate();
                        case TIME -> SAMPLE.toLocalTime();
                        case LOCAL_TIMESTAMP -> SAMPLE.toLocalDateTime();
                        default -> SAMPLE;
                    });
        } catch (DateTimeException e) {
            throw Problems.expected("a value with the parts that " + call.name() + " asks for", time, "");
        }
    }

    private static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(ZONE_NAMES.getOrDefault(name, name));
        } catch (DateTimeException e) {
            throw new BadValueException(
                    "expected a time zone such as Europe/London or +05:30, found " + Values.describe(name)
                            + Names.nearest(name, ZONE_NAMES.keySet())
                                    .map(near -> "; did you mean \"" + near + "\"?")
                                    .orElse(""));
        }
    }
}
