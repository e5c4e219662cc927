package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A sum or an average that values can be taken back from. It is kept without rounding, since a sum of doubles would otherwise
 * depend on what it once held.
 *
 * @param resultType as on a stream
 */
record ExactSum(boolean averages, DataType resultType, String text) implements Fold {
    /** As for a quotient in an expression. */
    private static final int LEAST_BIG_AVERAGE_SCALE = 38;

    /** The sum of the finite values is text, as it can have more digits than any decimal. */
    private static final EventSpec KEPT =
            EventSpec.parse("count:long, finite:string, nan:long, above:long, below:long");

    private static final Struct NOTHING = Struct.of(KEPT, 0L, "0", 0L, 0L, 0L);

    @Override
    public DataType storedType() {
        return DataType.struct(KEPT);
    }

    @Override
    public Object add(@Nullable Object kept, Object value) {
        return requireNonNull(merge(kept, sumOf((Number) value), 1));
    }

    @Override
    public @Nullable Object remove(Object kept, Object value) {
        return merge(kept, sumOf((Number) value), -1);
    }

    @Override
    public @Nullable Object merge(@Nullable Object kept, Object other, int sign) {
        Struct before = (Struct) requireNonNullElse(kept, NOTHING);
        Struct more = (Struct) other;
        Function<String, Long> count = name -> countOf(before, name) + sign * countOf(more, name);
        BigDecimal finite = finiteOf(before).add(sign < 0 ? finiteOf(more).negate() : finiteOf(more));
        return count.apply("count") == 0
                ? null
                : Struct.of(
                        KEPT,
                        count.apply("count"),
                        finite.stripTrailingZeros().toString(),
                        count.apply("nan"),
                        count.apply("above"),
                        count.apply("below"));
    }

    private static Struct sumOf(Number value) {
        boolean floats = value instanceof Double || value instanceof Float;
        double floating = floats ? value.doubleValue() : 0;
        BigDecimal exact = value instanceof BigDecimal decimal
                ? decimal
                : floats
                        ? new BigDecimal(Double.isFinite(floating) ? floating : 0)
                        : BigDecimal.valueOf(value.longValue());
        return Struct.of(
                KEPT,
                1L,
                exact.toString(),
                Double.isNaN(floating) ? 1L : 0L,
                floating == Double.POSITIVE_INFINITY ? 1L : 0L,
                floating == Double.NEGATIVE_INFINITY ? 1L : 0L);
    }

    @Override
    public @Nullable Object result(@Nullable Object kept) {
        if (!(kept instanceof Struct sum)) {
            return null;
        }
        BigDecimal divisor = BigDecimal.valueOf(averages ? countOf(sum, "count") : 1);
        return switch (resultType.getKind()) {
            case DECIMAL -> quotient(finiteOf(sum), divisor);
            case LONG -> whole(finiteOf(sum));
            default ->
                (averages ? finiteOf(sum).divide(divisor, MathContext.DECIMAL128) : finiteOf(sum)).doubleValue()
                        + (countOf(sum, "nan") > 0 ? Double.NaN : 0)
                        + (countOf(sum, "above") > 0 ? Double.POSITIVE_INFINITY : 0)
                        + (countOf(sum, "below") > 0 ? Double.NEGATIVE_INFINITY : 0);
        };
    }

    private long whole(BigDecimal sum) {
        try {
            return sum.longValueExact();
        } catch (ArithmeticException e) {
            throw new BadValueException(text, "the sum is too large for a long; CAST its values to a decimal");
        }
    }

    private static BigDecimal finiteOf(Struct kept) {
        return new BigDecimal(requireNonNull(kept.getString("finite")));
    }

    private static long countOf(Struct kept, String name) {
        return requireNonNull(kept.getLong(name));
    }

    private BigDecimal quotient(BigDecimal sum, BigDecimal divisor) {
        if (!resultType.isBigDecimal()) {
            return sum.divide(divisor, resultType.getScale(), RoundingMode.HALF_UP);
        }
        int scale = Math.max(LEAST_BIG_AVERAGE_SCALE, sum.stripTrailingZeros().scale());
        BigDecimal quotient = sum.divide(divisor, scale, RoundingMode.HALF_UP).stripTrailingZeros();
        return quotient.setScale(Math.max(0, quotient.scale()), RoundingMode.UNNECESSARY);
    }
}
