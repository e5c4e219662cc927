package dev.stagecraft.internal.expressions.terms;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.checks.ValueCheck;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.Stream;

/** The five operators on numbers: the type of each result, and its checked value. */
public enum ArithmeticOperator {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%");

    private static final int LEAST_QUOTIENT_SCALE = 6;

    /** As many digits as an Oracle NUMBER has. */
    private static final int LEAST_BIG_QUOTIENT_SCALE = 38;

    private final String sign;

    ArithmeticOperator(String sign) {
        this.sign = sign;
    }

    public static ArithmeticOperator of(String sign) {
        return Stream.of(values())
                .filter(operator -> operator.sign.equals(sign))
                .findFirst()
                .orElseThrow();
    }

    String sign() {
        return sign;
    }

    boolean divides() {
        return this == DIVIDE || this == REMAINDER;
    }

    /** @throws ConfigurationException if a product has more decimal places than a decimal can */
    DataType resultType(DataType left, DataType right) {
        DataType common = Types.commonNumber(left, right);
        if (common.getKind() != Kind.DECIMAL || common.isBigDecimal()) {
            return common;
        }
        int leftDigits = Types.wholeDigits(left);
        int rightDigits = Types.wholeDigits(right);
        return switch (this) {
            case ADD, SUBTRACT -> Types.decimal(Types.wholeDigits(common) + 1, common.getScale());
            case MULTIPLY -> Types.decimal(leftDigits + rightDigits, left.getScale() + right.getScale());
            case DIVIDE -> {
                int scale = Math.max(LEAST_QUOTIENT_SCALE, left.getScale() + rightDigits + right.getScale() + 1);
                yield Types.decimal(leftDigits + right.getScale(), Math.min(scale, DataType.MAX_PRECISION / 2));
            }
            case REMAINDER -> common;
        };
    }

    /** The divisor is not zero. */
    Number apply(DataType type, Number a, Number b) {
        try {
            return switch (type.getKind()) {
                case INT -> Integer.valueOf(Math.toIntExact(whole(a.longValue(), b.longValue())));
                case LONG -> Long.valueOf(whole(a.longValue(), b.longValue()));
                case FLOAT -> inRange((float) floating(a.doubleValue(), b.doubleValue()), a, b);
                case DOUBLE -> inRange(floating(a.doubleValue(), b.doubleValue()), a, b);
                default -> ValueCheck.decimal(type, decimal(ValueOrder.exact(a), ValueOrder.exact(b), type));
            };
        } catch (ArithmeticException e) {
            throw new BadValueException("%s %s %s overflows %s%s"
                    .formatted(a, sign, b, type, type.getKind() == Kind.INT ? "; use CAST(... AS long)" : ""));
        }
    }

    private long whole(long a, long b) {
        return switch (this) {
            case ADD -> Math.addExact(a, b);
            case SUBTRACT -> Math.subtractExact(a, b);
            case MULTIPLY -> Math.multiplyExact(a, b);
            case DIVIDE -> b == -1 ? Math.negateExact(a) : a / b;
            case REMAINDER -> a % b;
        };
    }

    private double floating(double a, double b) {
        return switch (this) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case REMAINDER -> a % b;
        };
    }

    private BigDecimal decimal(BigDecimal a, BigDecimal b, DataType type) {
        return switch (this) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE ->
                a.divide(b, type.isBigDecimal() ? bigQuotientScale(a, b) : type.getScale(), RoundingMode.HALF_UP);
            case REMAINDER -> a.remainder(b);
        };
    }

    /** The rule for other decimals, applied to the values since the type has no size. */
    private static int bigQuotientScale(BigDecimal a, BigDecimal b) {
        int scale = Math.max(LEAST_BIG_QUOTIENT_SCALE, a.stripTrailingZeros().scale() + b.precision() + 1);
        return Math.min(scale, DataType.BIG_DECIMAL.getScale());
    }

    /** An infinity or a NaN that came in with the data passes, but none is made. */
    private static Number inRange(Number result, Number a, Number b) {
        if (!Double.isFinite(result.doubleValue()) && Arithmetic.isFinite(a) && Arithmetic.isFinite(b)) {
            throw new ArithmeticException();
        }
        return result;
    }
}
