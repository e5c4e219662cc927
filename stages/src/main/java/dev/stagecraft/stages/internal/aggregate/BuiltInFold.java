package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.OrderTerm;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The built-in aggregates that keep one small value. Only a count can take a value back. */
final class BuiltInFold implements Fold {
    /** Most databases and Avro readers take no more. */
    private static final int SUM_PRECISION = 38;

    private static final int LEAST_AVERAGE_SCALE = 6;

    enum Function {
        COUNT,
        SUM,
        MIN,
        MAX,
        AVG,
        FIRST,
        LAST
    }

    private final Function function;
    private final @Nullable Expression argument;
    private final DataType type;
    private final String text;
    private final DataType storedType;

    /** @param argument null for {@code count(*)} */
    BuiltInFold(Function function, @Nullable Expression argument, String text) {
        this.function = function;
        this.argument = argument;
        this.type = argument == null ? DataType.LONG : argument.getType().withNullable(true);
        this.text = text;
        if ((function == Function.MIN || function == Function.MAX) && !OrderTerm.hasOrder(type)) {
            throw new ConfigurationException(type + " has no order");
        }
        this.storedType = switch (function) {
            case COUNT -> DataType.LONG;
            case SUM -> sumType();
            case AVG ->
                DataType.struct(
                        EventSpec.of(List.of(AttrSpec.of("sum", sumType()), AttrSpec.of("count", DataType.LONG))));
            case MIN, MAX, FIRST, LAST -> type;
        };
    }

    @Override
    public DataType storedType() {
        return storedType;
    }

    @Override
    public DataType resultType() {
        return switch (function) {
            case COUNT -> DataType.LONG.withNullable(false);
            case AVG ->
                type.isBigDecimal()
                        ? DataType.BIG_DECIMAL
                        : type.getKind() == DataType.Kind.DECIMAL
                                ? DataType.decimal(
                                        Math.min(
                                                DataType.MAX_PRECISION,
                                                type.getPrecision() - type.getScale() + averageScale()),
                                        averageScale())
                                : DataType.DOUBLE;
            default -> storedType;
        };
    }

    @Override
    public Object add(@Nullable Object kept, Object value) {
        return switch (function) {
            case COUNT -> kept == null ? 1L : (Long) kept + 1;
            case SUM -> sum(kept, value);
            case AVG ->
                kept instanceof Struct mean
                        ? Struct.of(storedType.getFields(), sum(mean.get(0), value), countOf(mean) + 1)
                        : Struct.of(storedType.getFields(), sum(null, value), 1L);
            case MIN -> kept == null || OrderTerm.compare(value, kept) < 0 ? value : kept;
            case MAX -> kept == null || OrderTerm.compare(value, kept) > 0 ? value : kept;
            case FIRST -> kept == null ? value : kept;
            case LAST -> value;
        };
    }

    @Override
    public @Nullable Object remove(Object kept, Object value) {
        return function == Function.COUNT ? (Object) ((Long) kept - 1) : null;
    }

    @Override
    public @Nullable Object merge(@Nullable Object kept, Object other, int sign) {
        return function == Function.COUNT
                ? (Object) ((Long) requireNonNullElse(kept, 0L) + sign * (Long) other)
                : Fold.super.merge(kept, other, sign);
    }

    @Override
    public @Nullable Object result(@Nullable Object kept) {
        if (function == Function.AVG && kept instanceof Struct mean) {
            Number sum = (Number) requireNonNull(mean.get(0));
            return sum instanceof BigDecimal exact
                    ? exact.divide(BigDecimal.valueOf(countOf(mean)), averageScale(), RoundingMode.HALF_UP)
                    : (Object) (sum.doubleValue() / countOf(mean));
        }
        return function == Function.COUNT && kept == null ? (Object) 0L : kept;
    }

    private Object sum(@Nullable Object kept, Object value) {
        Number before = (Number) requireNonNullElse(kept, 0);
        Number more = (Number) value;
        if (more instanceof BigDecimal exact) {
            return before instanceof BigDecimal sum ? sum.add(exact) : exact;
        }
        if (more instanceof Double || more instanceof Float) {
            return before.doubleValue() + more.doubleValue();
        }
        try {
            return Math.addExact(before.longValue(), more.longValue());
        } catch (ArithmeticException e) {
            throw new BadValueException(text, "the sum is too large for a long; CAST its values to a decimal");
        }
    }

    private DataType sumType() {
        return switch (type.getKind()) {
            case INT, LONG -> DataType.LONG;
            case FLOAT, DOUBLE -> DataType.DOUBLE;
            case DECIMAL ->
                type.isBigDecimal()
                        ? DataType.BIG_DECIMAL
                        : DataType.decimal(Math.max(SUM_PRECISION, type.getPrecision()), type.getScale());
            default -> throw new ConfigurationException("expected a number, but " + argument + " is " + type);
        };
    }

    private int averageScale() {
        return Math.max(LEAST_AVERAGE_SCALE, type.getScale());
    }

    private static long countOf(Struct mean) {
        return requireNonNull(mean.getLong("count"));
    }
}
