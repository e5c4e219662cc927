package dev.stagecraft.internal.formats.values;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.DateOrder;
import dev.stagecraft.api.DecimalMark;
import dev.stagecraft.api.internal.checks.Limit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a feed spells the times and numbers that are never guessed.
 *
 * @param base64Decimals whether text for a decimal is its unscaled value in base64, as Kafka Connect writes it
 * @param zone of the times that have none, where they are read as timestamps; null for UTC
 * @param timeUnits by attribute or dotted path, what a number for a time counts
 */
public record Notation(
        @Nullable DateOrder dateOrder,
        @Nullable DecimalMark decimalMark,
        boolean base64Decimals,
        @Nullable ZoneId zone,
        Map<String, TimeScale> timeUnits) {
    public static final Notation UNSTATED = new Notation(null, null, false);

    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4})(\\D.*)?");
    private static final Pattern WITH_POINT = numberPattern("\\.", ",");
    private static final Pattern WITH_COMMA = numberPattern(",", ".");
    private static final Pattern COUNT = Pattern.compile("\\s*+-?\\d++(?:\\.\\d++)?\\s*+");
    private static final Pattern NOT_DIGIT = Pattern.compile("\\D");

    public Notation {
        Map<String, TimeScale> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        inAnyCase.putAll(timeUnits);
        timeUnits = Collections.unmodifiableMap(inAnyCase);
    }

    public Notation(@Nullable DateOrder dateOrder, @Nullable DecimalMark decimalMark, boolean base64Decimals) {
        this(dateOrder, decimalMark, base64Decimals, null, Map.of());
    }

    /** That of the nearest of the places around a value that has one. */
    public @Nullable TimeScale unitAt(FieldPath path) {
        return timeUnits.isEmpty()
                ? null
                : timeUnits.entrySet().stream()
                        .filter(entry -> path.isWithin(entry.getKey()))
                        .max(Comparator.comparingInt(entry -> entry.getKey().length()))
                        .map(Map.Entry::getValue)
                        .orElse(null);
    }

    /** What gives a count its unit and a time its zone, if either is stated for a value of this type and place. */
    Optional<UnaryOperator<Object>> placingFor(DataType type, FieldPath path) {
        Kind kind = type.getKind();
        TimeScale unit = unitAt(path);
        ZoneId own = kind == Kind.TIMESTAMP ? zone : null;
        if ((unit == null && own == null) || !(TypeRules.isDated(kind) || kind == Kind.TIME)) {
            return Optional.empty();
        }
        return Optional.of(value -> {
            if (unit != null
                    && (value instanceof Number
                            || (value instanceof String text
                                    && COUNT.matcher(text).matches()))) {
                return kind == Kind.TIME ? unit.time(Numbers.toLong(value)) : unit.plausibleInstant(value);
            }
            return own == null ? value : Times.inZone(value, own);
        });
    }

    /** What rewrites text for a type in the spelling that needs no option, if any text needs that. */
    public Optional<UnaryOperator<String>> respellingFor(DataType type) {
        Kind kind = type.getKind();
        if (base64Decimals && kind == Kind.DECIMAL) {
            return Optional.of(text -> {
                if (type.isBigDecimal()) {
                    throw Mismatch.of(
                            "a number", text, "base64 holds no scale, so declare decimal(p,s) with the column's own");
                }
                return fromBase64(text.strip(), type.getScale());
            });
        }
        if (decimalMark != null && TypeRules.isNumber(kind)) {
            return Optional.of(text -> number(text.strip()));
        }
        return dateOrder != null && TypeRules.isDated(kind)
                ? Optional.of(text -> date(text.strip()))
                : Optional.empty();
    }

    /** The number with a point and no grouping, or null if the text is no number with the stated mark. */
    public @Nullable String plainNumber(String text) {
        if (decimalMark == null || text.length() > Limit.NUMBER_LENGTH.value()) {
            return null;
        }
        Matcher parts =
                (decimalMark == DecimalMark.COMMA ? WITH_COMMA : WITH_POINT).matcher(Numbers.withPlainMinus(text));
        if (!parts.matches()) {
            return null;
        }
        String fraction = parts.group("fraction");
        return parts.group("sign")
                + NOT_DIGIT.matcher(parts.group("whole")).replaceAll("")
                + (fraction == null ? "" : "." + fraction)
                + requireNonNullElse(parts.group("exponent"), "");
    }

    private String number(String text) {
        Numbers.checkLength(text.length());
        String plain = plainNumber(text);
        if (plain == null && (text.contains(",") || (decimalMark == DecimalMark.COMMA && text.contains(".")))) {
            throw Mismatch.of(
                    "a number such as " + (decimalMark == DecimalMark.COMMA ? "1.234,5" : "1,234.5"),
                    text,
                    "the decimal mark is set to " + (decimalMark == DecimalMark.COMMA ? "comma" : "point"));
        }
        return requireNonNullElse(plain, text);
    }

    private String date(String text) {
        Matcher parts = YEAR_LAST.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        boolean dayFirst = dateOrder == DateOrder.DMY;
        try {
            LocalDate date = LocalDate.of(
                    Integer.parseInt(parts.group(4)),
                    Integer.parseInt(parts.group(dayFirst ? 3 : 1)),
                    Integer.parseInt(parts.group(dayFirst ? 1 : 3)));
            return date + requireNonNullElse(parts.group(5), "");
        } catch (DateTimeException e) {
            throw Mismatch.of(
                    "a date with the " + (dayFirst ? "day" : "month") + " first", text, "there is no such date");
        }
    }

    private static String fromBase64(String text, int scale) {
        Numbers.checkLength(text.length());
        try {
            return new BigDecimal(new BigInteger(Base64.getDecoder().decode(text)), scale).toPlainString();
        } catch (IllegalArgumentException e) {
            throw Mismatch.of("a decimal in base64", text);
        }
    }

    private static Pattern numberPattern(String mark, String grouping) {
        String gap = "[" + grouping + "'’ \\u00a0\\u202f]";
        return Pattern.compile("(?<sign>[-+]?)(?=" + mark + "?\\d)"
                + "(?<whole>\\d*|[1-9]\\d{0,2}(?:" + gap + "\\d{3})+)"
                + "(?:" + mark + "(?<fraction>\\d+))?(?<exponent>[eE][-+]?\\d+)?");
    }
}
