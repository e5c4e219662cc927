package dev.stagecraft.api.internal.syntax;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Values;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Reads the text of a single option value, for the pipeline file and the check of {@code @Default} alike. Each method
 * throws {@link ConfigurationException} with what it expected.
 */
public final class OptionScalars {
    private static final String DURATION_PART = "(\\d{1,12})\\s*([a-z]+)\\s*";
    private static final Pattern DURATION_PARTS = Pattern.compile(DURATION_PART);
    private static final Pattern DURATION = Pattern.compile("(?:" + DURATION_PART + "){1,5}");
    private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:");
    private static final Pattern UNESCAPED = Pattern.compile("[ {}|^`\"<>\\\\]|%(?!\\p{XDigit}{2})");
    private static final Pattern LEADING_ZERO = Pattern.compile("[+-]?0\\d");

    private OptionScalars() {}

    public static boolean toBoolean(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw expected("true or false", text);
        }
        return text.equalsIgnoreCase("true");
    }

    public static int toInt(String text) {
        return number(text, "a whole number that fits an int", BigDecimal::intValueExact);
    }

    public static long toLong(String text) {
        return number(text, "a whole number that fits a long", BigDecimal::longValueExact);
    }

    public static double toDouble(String text) {
        double number = number(text, "a number", BigDecimal::doubleValue);
        if (Double.isInfinite(number)) {
            throw expected("a number that fits a double", text);
        }
        return number;
    }

    public static BigDecimal toDecimal(String text) {
        return number(text, "a number", number -> number);
    }

    /** Takes {@code 500ms}, {@code 1h 30m}, {@code 10 minutes} and ISO-8601. A bare number has no unit, and is refused. */
    public static Duration toDuration(String text) {
        String spelt = text.strip().toLowerCase(Locale.ROOT);
        if (spelt.equals("0")) {
            return Duration.ZERO;
        }
        try {
            Duration duration = DURATION.matcher(spelt).matches()
                    ? DURATION_PARTS
                            .matcher(spelt)
                            .results()
                            .map(part -> Duration.of(Long.parseLong(part.group(1)), unit(part.group(2), text)))
                            .reduce(Duration.ZERO, Duration::plus)
                    : Duration.parse(spelt);
            if (duration.isNegative()) {
                throw notADuration(text);
            }
            return duration;
        } catch (DateTimeParseException e) {
            throw notADuration(text);
        }
    }

    /** Takes a URI, where spaces and braces need no escapes, or a plain path, where nothing does. */
    public static URI toUri(String text) {
        if (text.isBlank()) {
            throw expected("a path or a URI", text);
        }
        try {
            if (!SCHEME.matcher(text).lookingAt()) {
                return new URI(null, null, text, null, null);
            }
            return new URI(UNESCAPED
                    .matcher(text)
                    .replaceAll(sign -> "%%%02X".formatted((int) sign.group().charAt(0))));
        } catch (URISyntaxException e) {
            // The text may hold a password.
            throw new ConfigurationException("expected a path or a URI: " + e.getReason());
        }
    }

    /** How pipeline files spell an enum constant. */
    public static String choiceOf(String constantName) {
        return constantName.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The position of the constant that the text names. */
    public static int toChoice(String text, List<String> constantNames) {
        List<String> choices =
                constantNames.stream().map(OptionScalars::choiceOf).toList();
        int position = choices.indexOf(choiceOf(text));
        if (position < 0) {
            throw new ConfigurationException(
                    Names.unknown("choice", text, choices) + " (expected one of " + String.join(", ", choices) + ")");
        }
        return position;
    }

    private static <T> T number(String text, String what, Function<BigDecimal, T> narrow) {
        if (LEADING_ZERO.matcher(text).lookingAt()) {
            throw expected(what + " without a leading zero, which some read as octal", text);
        }
        try {
            return narrow.apply(new BigDecimal(text.strip()));
        } catch (NumberFormatException | ArithmeticException e) {
            throw expected(what, text);
        }
    }

    private static ChronoUnit unit(String name, String text) {
        return switch (name) {
            case "ms", "millis", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
            case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
            case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
            case "h", "hour", "hours" -> ChronoUnit.HOURS;
            case "d", "day", "days" -> ChronoUnit.DAYS;
            default -> throw notADuration(text);
        };
    }

    private static ConfigurationException notADuration(String text) {
        return expected("a duration with its unit, such as 500ms, 30s, 5m, 2h or 1d", text);
    }

    private static ConfigurationException expected(String what, String text) {
        return new ConfigurationException("expected " + what + ", found " + Values.describe(text));
    }
}
