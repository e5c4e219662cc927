package dev.stagecraft.internal.formats.values;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;

/** The conversions to numbers. */
public final class Numbers {
    private static final int MOST_ZEROS_SPELT_OUT = 40;
    private static final char TYPESET_MINUS = 0x2212;
    private static final Pattern GROUPED = Pattern.compile("[-+]?\\d[\\d.,' \\u00a0\\u202f]*\\d");
    private static final String ANY_DECIMAL = "a decimal number";
    private static final Pattern BASE64 = Pattern.compile("(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]{2})++");

    /** As Java and JSON libraries spell them, and as Debezium does. */
    private static final Map<String, Double> NOT_FINITE = Map.of(
            "NaN",
            Double.NaN,
            "Infinity",
            Double.POSITIVE_INFINITY,
            "-Infinity",
            Double.NEGATIVE_INFINITY,
            "NAN",
            Double.NaN,
            "POSITIVE_INFINITY",
            Double.POSITIVE_INFINITY,
            "NEGATIVE_INFINITY",
            Double.NEGATIVE_INFINITY);

    private Numbers() {}

    public static Integer toInt(Object value) {
        if (value instanceof Integer number) {
            return number;
        }
        long number = whole(value, "int");
        if (number != (int) number) {
            throw outOfRange(value, "int");
        }
        return (int) number;
    }

    public static Long toLong(Object value) {
        if (value instanceof Long number) {
            return number;
        }
        return value instanceof Instant instant ? TimeScale.MILLIS.count(instant) : whole(value, "long");
    }

    public static Double toDouble(Object value) {
        if (value instanceof Double number) {
            return number;
        }
        if (value instanceof Float || value instanceof Integer) {
            return ((Number) value).doubleValue();
        }
        if (value instanceof String text && NOT_FINITE.containsKey(text)) {
            return requireNonNull(NOT_FINITE.get(text));
        }
        BigDecimal number = decimal(value, "double");
        Double nearest = number.signum() == 0 ? zeroLike(value) : number.doubleValue();
        requireHeld(number, nearest, "double");
        return nearest;
    }

    public static Float toFloat(Object value) {
        if (value instanceof Float number) {
            return number;
        }
        if (value instanceof String text && NOT_FINITE.containsKey(text)) {
            return toDouble(text).floatValue();
        }
        if (value instanceof Double number && (number.isNaN() || number.floatValue() == number)) {
            return number.floatValue();
        }
        BigDecimal number = decimal(value, "float");
        Float nearest = number.signum() == 0 ? (float) zeroLike(value) : number.floatValue();
        requireHeld(number, nearest, "float");
        return nearest;
    }

    /** The number at its own scale. A double gives the digits that it prints as. */
    public static BigDecimal toDecimal(Object value) {
        return decimal(value, ANY_DECIMAL);
    }

    public static boolean isFinite(Object value) {
        return (value instanceof Double || value instanceof Float)
                ? Double.isFinite(((Number) value).doubleValue())
                : isSmallWhole(value) || value instanceof BigDecimal || value instanceof BigInteger;
    }

    /** The same digits on every JDK, and an exponent on a decimal only where it stands for a long run of zeros. */
    static String toText(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal.scale() >= -MOST_ZEROS_SPELT_OUT && decimal.scale() <= DataType.MAX_PRECISION
                    ? decimal.toPlainString()
                    : decimal.toString();
        }
        if (number instanceof Double) {
            return NumberOutput.toString(number.doubleValue(), true);
        }
        return number instanceof Float ? NumberOutput.toString(number.floatValue(), true) : number.toString();
    }

    static long whole(Object value, String expected) {
        if (isSmallWhole(value)) {
            return ((Number) value).longValue();
        }
        BigDecimal number = (value instanceof Double || value instanceof Float) && isFinite(value)
                ? new BigDecimal(((Number) value).doubleValue())
                : decimal(value, expected);
        try {
            return number.longValueExact();
        } catch (ArithmeticException e) {
            throw isWhole(number)
                    ? outOfRange(value, expected)
                    : Mismatch.of(expected, value, "the fraction would be lost");
        }
    }

    private static boolean isSmallWhole(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
    }

    private static boolean isWhole(BigDecimal number) {
        return number.scale() <= 0 || number.stripTrailingZeros().scale() <= 0;
    }

    private static BigDecimal decimal(Object value, String expected) {
        if (value instanceof BigDecimal number) {
            return number;
        }
        if (isSmallWhole(value)) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        if (value instanceof String text) {
            return parse(text.strip(), expected);
        }
        if (isFinite(value)) {
            return value instanceof BigInteger number ? new BigDecimal(number) : new BigDecimal(toText((Number) value));
        }
        throw Mismatch.of(expected, value);
    }

    /** Text copied from a document may have a typeset minus sign. */
    public static String withPlainMinus(String text) {
        return text.replace(TYPESET_MINUS, '-');
    }

    /** Called before a number is read from text, which takes quadratic time. */
    public static void checkLength(int characters) {
        Limit.NUMBER_LENGTH.check(characters, "a number has more than %s characters");
    }

    private static BigDecimal parse(String text, String expected) {
        checkLength(text.length());
        try {
            return new BigDecimal(withPlainMinus(text));
        } catch (NumberFormatException e) {
            if (GROUPED.matcher(text).matches()) {
                throw Mismatch.of(
                        expected,
                        text,
                        "decimal commas and thousands separators are never guessed, so set the option decimalMark (--decimal-mark) to comma or point, or write it like 1234.5");
            }
            throw expected.equals(ANY_DECIMAL) && BASE64.matcher(text).matches()
                    ? Mismatch.of(
                            expected,
                            text,
                            "a decimal in base64 is never guessed, so if this is one, set the option base64Decimals (--base64-decimals)")
                    : Mismatch.of(expected, text);
        }
    }

    private static double zeroLike(Object value) {
        return value instanceof String text && text.strip().startsWith("-") ? -0.0 : 0.0;
    }

    /** A fraction may round, and so may a magnitude such as 6.02e23. A whole number may be an id, and must not. */
    private static void requireHeld(BigDecimal number, Number nearest, String type) {
        if (Double.isInfinite(nearest.doubleValue())) {
            throw outOfRange(number, type);
        }
        if (number.scale() < 0 || !isWhole(number) || new BigDecimal(nearest.doubleValue()).compareTo(number) == 0) {
            return;
        }
        boolean beyondLong = number.toBigInteger().bitLength() > Long.SIZE;
        if (!beyondLong || toDecimal(nearest).compareTo(number) != 0) {
            throw new BadValueException(
                    "a %s cannot hold %s exactly; use long or decimal".formatted(type, Values.describe(number)));
        }
    }

    private static BadValueException outOfRange(Object value, String type) {
        return new BadValueException(Values.describe(value) + " is out of range for " + type);
    }
}
