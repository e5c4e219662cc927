package dev.stagecraft.internal.expressions.functions;

import static dev.stagecraft.internal.expressions.functions.Parameter.NUMBER;
import static dev.stagecraft.internal.expressions.functions.Parameter.WHOLE;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Arithmetic;
import dev.stagecraft.internal.expressions.terms.ArithmeticOperator;
import dev.stagecraft.internal.expressions.terms.Term;
import dev.stagecraft.internal.expressions.terms.Types;
import dev.stagecraft.internal.expressions.terms.ValueOrder;
import dev.stagecraft.internal.formats.values.Converters;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/** The functions of numbers. {@link StrictMath} gives the same digits on every machine. */
final class NumberFunctions {
    private static final Parameter<Long> PLACES = WHOLE.where(
                    places -> places >= -DataType.MAX_PRECISION && places <= DataType.MAX_PRECISION,
                    "at most " + DataType.MAX_PRECISION + " places")
            .orElse(0L);

    private NumberFunctions() {}

    static void addTo(FunctionTable table) {
        table.add("ABS", 1, 1, NumberFunctions::absolute);
        table.add("SIGN", NUMBER, Results.INT, number -> Integer.signum(ValueOrder.compare(number, 0)));
        table.add("ROUND", 1, 2, call -> round(call, RoundingMode.HALF_UP));
        table.add("TRUNC", 1, 2, call -> round(call, RoundingMode.DOWN));
        table.alias("TRUNCATE", "TRUNC");
        table.add("FLOOR", 1, 2, call -> round(call, RoundingMode.FLOOR));
        table.add("CEIL", 1, 2, call -> round(call, RoundingMode.CEILING));
        table.alias("CEILING", "CEIL");
        table.add("MOD", 2, 2, call -> Arithmetic.chain(call.arguments(), List.of(ArithmeticOperator.REMAINDER)));
        table.add(
                "POWER",
                NUMBER,
                NUMBER,
                Results.DOUBLE,
                (base, exponent) ->
                        finite(StrictMath.pow(base.doubleValue(), exponent.doubleValue()), "POWER", base, exponent));
        table.add("IS_FINITE", NUMBER, Results.BOOLEAN, Arithmetic::isFinite);
        addReal(table, "SQRT", StrictMath::sqrt);
        addReal(table, "EXP", StrictMath::exp);
        addReal(table, "LN", StrictMath::log);
        addReal(table, "LOG10", StrictMath::log10);
    }

    private static void addReal(FunctionTable table, String name, DoubleUnaryOperator function) {
        table.add(
                name,
                NUMBER,
                Results.DOUBLE,
                number -> finite(function.applyAsDouble(number.doubleValue()), name, number));
    }

    private static double finite(double result, String name, Number... arguments) {
        if (!Double.isFinite(result)) {
            throw new BadValueException(Stream.of(arguments)
                    .map(Values::describe)
                    .collect(joining(", ", name + "(", ") is not a finite number")));
        }
        return result;
    }

    private static Term absolute(Call call) {
        Term number = NUMBER.bind(call, 0);
        return call.strict(
                Results.like(number),
                List.of(number),
                values -> ValueOrder.compare(values[0], 0) < 0 ? Arithmetic.negate((Number) values[0]) : values[0]);
    }

    private static Term round(Call call, RoundingMode mode) {
        Term number = NUMBER.bind(call, 0);
        Term places = PLACES.bind(call, 1);
        DataType type = number.kind() == Kind.DECIMAL ? roundedType(number.type(), places) : number.type();
        Converter back = Converters.to(type);
        return call.strict(type.withNullable(false), List.of(number, places), values -> {
            Number value = (Number) values[0];
            if (!Arithmetic.isFinite(value)) {
                return value;
            }
            // A double is rounded as it is written, so that 2.675 goes up although its binary value lies below.
            BigDecimal rounded = new BigDecimal(value.toString()).setScale(((Long) values[1]).intValue(), mode);
            return switch (type.getKind()) {
                case DOUBLE -> Double.valueOf(finite(rounded.doubleValue(), call.name(), value));
                case FLOAT -> Float.valueOf((float) finite(rounded.floatValue(), call.name(), value));
                default -> back.convert(rounded);
            };
        });
    }

    private static DataType roundedType(DataType decimal, Term places) {
        if (decimal.isBigDecimal() && !places.isConstant()) {
            return DataType.BIG_DECIMAL;
        }
        int wanted = places.valueIfConstant() instanceof Long constant ? constant.intValue() : decimal.getScale();
        int wholeDigits = Math.max(Types.wholeDigits(decimal), -wanted) + 1;
        return Types.decimal(wholeDigits, Math.max(0, Math.min(wanted, decimal.getScale())));
    }
}
