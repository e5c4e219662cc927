package dev.stagecraft.internal.expressions.functions;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Limits;
import dev.stagecraft.internal.formats.values.ZoneNames;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pattern of {@link DateTimeFormatter}, without the slips that would give a plausible but wrong time. */
final class TimePattern {
    /** English names, with the weeks of ISO 8601. */
    private static final Locale LOCALE = Locale.forLanguageTag("en-US-u-rg-gbzzzz");

    private static final Pattern QUOTED = Pattern.compile("'[^']*+'");

    private static final Pattern WORD_EDGE = Pattern.compile("(?<=\\p{L})(?=\\P{L})|(?<=\\P{L})(?=\\p{L})");

    private record Slip(Pattern letters, String advice) {
        Slip(String letters, String advice) {
            this(Pattern.compile(letters, Pattern.DOTALL), advice);
        }
    }

    private static final List<Slip> SLIPS = List.of(
            new Slip("%[a-zA-Z]", "write it like yyyy-MM-dd HH:mm:ss"),
            new Slip("^(?!.*w).*Y", "Y is the year of a week; the calendar year is yyyy"),
            new Slip("^(?=.*M).*D", "D is the day of the year; the day of the month is dd"),
            new Slip("^(?!.*[HhKk])(?=.*[yud]).*m|^(?!.*[ML])(?=.*[yu])(?=.*d).*m", "m is the minute; the month is MM"),
            new Slip("^(?!.*[aB]).*[hK]", "h needs a for AM or PM; the hour of the day is HH"),
            new Slip("[Hh]:M", "M is the month; the minute is mm"),
            new Slip("m:S", "S is a fraction of a second; the second is ss"),
            new Slip("p", "pad with LPAD instead of p"));
    private static final Slip GENERIC_NAME = new Slip("v", "use z, XXX or VV for the zone");
    private static final Slip ZONE_NAME = new Slip(
            "z",
            "a name such as CST can mean several zones; use XXX or VV, or give PARSE_TIMESTAMP the zone as an argument");

    private final String text;
    private final DateTimeFormatter formatter;

    /** The pattern without its quoted text. */
    private final String letters;

    /** Null if it has no name of a zone. */
    private final @Nullable ZoneNames zoneName;

    TimePattern(String text) {
        this.text = text;
        if (text.length() > Limits.TIME_PATTERN_LENGTH) {
            throw refusal("it is longer than " + Limits.TIME_PATTERN_LENGTH + " characters");
        }
        this.letters = QUOTED.matcher(text).replaceAll(" ");
        refuse(SLIPS);
        this.zoneName = letters.contains("zzzz") ? ZoneNames.LONG : letters.contains("z") ? ZoneNames.SHORT : null;
        try {
            // Strict reading refuses 30 February, and needs an era to make sense of yyyy.
            this.formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(text)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(LOCALE)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    /** A pattern that holds all that a value of the type needs. */
    static TimePattern forReading(String text, DataType type, boolean hasZone) {
        TimePattern pattern = new TimePattern(text);
        pattern.refuse(hasZone ? List.of(GENERIC_NAME) : List.of(GENERIC_NAME, ZONE_NAME));
        try {
            pattern.read(pattern.formatter.parse(pattern.format(TimeArguments.SAMPLE)), type, ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw pattern.refusal("it does not give a whole " + type);
        }
        return pattern;
    }

    String format(TemporalAccessor time) {
        return formatter.format(time);
    }

    /** Null for blank text. The zone counts only for a timestamp whose text has none. */
    @Nullable
    Object parse(String source, DataType type, ZoneId zone) {
        String trimmed = text.equals(text.strip()) ? source.strip() : source;
        try {
            if (source.isBlank()) {
                return null;
            }
            TemporalAccessor parsed = formatter.parse(trimmed);
            return zoneName == null ? read(parsed, type, zone) : named(localOf(parsed), zone, zoneName, source);
        } catch (DateTimeException e) {
            throw new BadValueException(
                    "expected a %s like \"%s\", found %s".formatted(type, text, Values.describe(source)));
        }
    }

    private Object read(TemporalAccessor parsed, DataType type, ZoneId zone) {
        if (type.equals(DataType.DATE)) {
            return LocalDate.from(parsed);
        }
        if (type.equals(DataType.TIME)) {
            return LocalTime.from(parsed);
        }
        LocalDateTime local = localOf(parsed);

        ZoneId given = parsed.isSupported(ChronoField.OFFSET_SECONDS)
                ? ZoneOffset.from(parsed)
                : parsed.query(TemporalQueries.zone());
        return local.atZone(requireNonNullElse(given, zone)).toInstant();
    }

    private static LocalDateTime localOf(TemporalAccessor parsed) {
        boolean hasTime =
                Stream.of(ChronoField.values()).anyMatch(field -> field.isTimeBased() && parsed.isSupported(field));
        return LocalDate.from(parsed).atTime(hasTime ? LocalTime.from(parsed) : LocalTime.MIDNIGHT);
    }

    private static Instant named(LocalDateTime local, ZoneId zone, ZoneNames names, String source) {
        String words = wordsOf(source);
        return names.moment(local, zone, name -> words.contains(wordsOf(name)), source)
                .toInstant();
    }

    private static String wordsOf(String text) {
        return " " + WORD_EDGE.matcher(text.toUpperCase(Locale.ROOT)).replaceAll(" ") + " ";
    }

    private void refuse(List<Slip> slips) {
        for (Slip slip : slips) {
            if (slip.letters.matcher(letters).find()) {
                throw refusal(slip.advice);
            }
        }
    }

    private BadValueException refusal(String reason) {
        return new BadValueException(
                "expected a pattern for dates and times, found " + Values.describe(text) + "; " + reason);
    }
}
