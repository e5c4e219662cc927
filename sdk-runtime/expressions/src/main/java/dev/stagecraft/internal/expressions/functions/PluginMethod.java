package dev.stagecraft.internal.expressions.functions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Coercions;
import dev.stagecraft.internal.expressions.terms.Constructors;
import dev.stagecraft.internal.expressions.terms.Evaluator;
import dev.stagecraft.internal.expressions.terms.Logic;
import dev.stagecraft.internal.expressions.terms.Term;
import dev.stagecraft.internal.expressions.terms.Types;
import dev.stagecraft.internal.expressions.terms.ValueOrder;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One overload of a plugin's function, with its Java types read as ours. */
final class PluginMethod {

    private static final Map<Type, DataType> SCALARS = Map.ofEntries(
            Map.entry(boolean.class, Results.BOOLEAN),
            Map.entry(int.class, Results.INT),
            Map.entry(long.class, Results.LONG),
            Map.entry(float.class, DataType.FLOAT.withNullable(false)),
            Map.entry(double.class, Results.DOUBLE),
            Map.entry(Boolean.class, DataType.BOOLEAN),
            Map.entry(Integer.class, DataType.INT),
            Map.entry(Long.class, DataType.LONG),
            Map.entry(Float.class, DataType.FLOAT),
            Map.entry(Double.class, DataType.DOUBLE),
            Map.entry(BigDecimal.class, DataType.BIG_DECIMAL),
            Map.entry(String.class, DataType.STRING),
            Map.entry(byte[].class, DataType.BYTES),
            Map.entry(Instant.class, DataType.TIMESTAMP),
            Map.entry(LocalDateTime.class, DataType.LOCAL_TIMESTAMP),
            Map.entry(LocalDate.class, DataType.DATE),
            Map.entry(LocalTime.class, DataType.TIME),
            Map.entry(Object.class, DataType.JSON));

    /** Classes that a whole parameter or result is converted to or from. Elements of lists and maps are not. */
    private static final Map<Type, DataType> CONVERTED =
            Map.of(BigInteger.class, DataType.BIG_DECIMAL, Timestamp.class, DataType.TIMESTAMP);

    /** From the narrowest, so that the nearest overload is the cheapest. */
    private static final List<Kind> WIDENING = List.of(Kind.INT, Kind.LONG, Kind.DECIMAL, Kind.DOUBLE, Kind.FLOAT);

    private final Method method;
    private final List<DataType> parameters;
    private final DataType result;

    PluginMethod(Method method) {
        this.method = method;
        int modifiers = method.getModifiers();
        if (!Modifier.isStatic(modifiers) || !method.canAccess(null)) {
            throw new ConfigurationException(describe(method) + " must be a public static method of a public class");
        }
        this.parameters = Stream.of(method.getGenericParameterTypes())
                .map(type -> outerTypeOf(type, method))
                .toList();
        this.result = outerTypeOf(method.getGenericReturnType(), method);
    }

    boolean accepts(List<Term> arguments) {
        return arguments.size() == parameters.size()
                && IntStream.range(0, arguments.size()).allMatch(i -> accepts(parameters.get(i), arguments.get(i)));
    }

    /** How far arguments that it accepts are from its parameters. */
    int distance(List<Term> arguments) {
        return IntStream.range(0, arguments.size())
                .map(i -> distance(parameters.get(i), arguments.get(i)))
                .sum();
    }

    /** Never computed ahead, since nothing says that the method gives the same result each time. */
    Term bind(Call call) {
        Class<?>[] classes = method.getParameterTypes();
        List<Term> operands = IntStream.range(0, parameters.size())
                .mapToObj(i -> adapt(call.argument(i), parameters.get(i)))
                .toList();
        int[] primitives = IntStream.range(0, parameters.size())
                .filter(i -> !parameters.get(i).isNullable())
                .toArray();
        boolean nullable = result.isNullable()
                || IntStream.of(primitives).anyMatch(i -> operands.get(i).type().isNullable());
        Evaluator[] evaluators = Logic.evaluators(operands);
        return Term.unfolded(result.withNullable(nullable), call.position(), operands, event -> {
            @Nullable Object[] values = Constructors.evaluate(evaluators, event);
            for (int primitive : primitives) {
                if (values[primitive] == null) {
                    return null;
                }
            }
            for (int i = 0; i < values.length; i++) {
                values[i] = toJava(classes[i], values[i], call.name());
            }
            return check(call.name(), fromJava(method.getReturnType(), invoke(values)));
        });
    }

    /** Its parameters, such as {@code (string, int)}. */
    @Override
    public String toString() {
        return parameters.stream()
                .map(type -> type.withNullable(true).toString())
                .collect(joining(", ", "(", ")"));
    }

    private static @Nullable Object toJava(Class<?> parameter, @Nullable Object value, String function) {
        if (parameter == BigInteger.class && value instanceof BigDecimal number) {
            try {
                return number.toBigIntegerExact();
            } catch (ArithmeticException e) {
                throw new BadValueException(
                        function + " takes a whole number, found " + Values.describe(number) + "; use ROUND or TRUNC");
            }
        }
        return parameter == Timestamp.class && value instanceof Instant time ? Timestamp.from(time) : value;
    }

    private static @Nullable Object fromJava(Class<?> result, @Nullable Object value) {
        if (result == BigInteger.class && value instanceof BigInteger number) {
            return new BigDecimal(number);
        }
        return result == Timestamp.class && value instanceof Timestamp time ? time.toInstant() : value;
    }

    private @Nullable Object invoke(@Nullable Object[] values) {
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(method.getDeclaringClass().getClassLoader());
        try {
            return method.invoke(null, values);
        } catch (InvocationTargetException e) {
            throw PluginMethod.<RuntimeException>rethrow(requireNonNull(e.getCause()));
        } catch (IllegalAccessException e) {
            throw new ConfigurationException(describe(method) + " cannot be called", e);
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    private @Nullable Object check(String name, @Nullable Object value) {
        try {
            return ValueCheck.check(result, value);
        } catch (BadValueException e) {
            throw new BadValueException("the result of " + name + " is wrong: " + e.getMessage());
        }
    }

    @SuppressWarnings("unchecked") // A stage may throw any exception, so a checked one passes unwrapped too.
    private static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }

    private static boolean accepts(DataType parameter, Term argument) {
        return parameter.isBigDecimal()
                ? argument.isUntypedNull() || argument.kind() == Kind.DECIMAL || Types.isWhole(argument.kind())
                : Coercions.fits(argument, parameter);
    }

    private static int distance(DataType parameter, Term argument) {
        if (Types.isNumber(parameter.getKind()) && Types.isNumber(argument.kind())) {
            return Math.abs(WIDENING.indexOf(parameter.getKind()) - WIDENING.indexOf(argument.kind()));
        }
        if (parameter.getKind() != argument.kind()) {
            return parameter.getKind() == Kind.JSON ? 2 * WIDENING.size() : WIDENING.size();
        }
        return Types.lenient(parameter).equals(Types.lenient(argument.type())) ? 0 : 1;
    }

    /** A decimal arrives with the places of its own type, so 1.50 stays 1.50. */
    private static Term adapt(Term argument, DataType parameter) {
        return parameter.isBigDecimal()
                ? argument.convert(argument.type(), value -> ValueOrder.exact((Number) value))
                : Coercions.to(argument, parameter);
    }

    private static DataType outerTypeOf(Type type, Method method) {
        DataType converted = CONVERTED.get(type);
        return converted != null ? converted : typeOf(type, method);
    }

    private static DataType typeOf(Type type, Method method) {
        if (type instanceof WildcardType wildcard) {
            return typeOf(wildcard.getUpperBounds()[0], method);
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType().equals(List.class)) {
                return DataType.array(typeOf(arguments[0], method));
            }
            if (generic.getRawType().equals(Map.class) && arguments[0].equals(String.class)) {
                return DataType.map(typeOf(arguments[1], method));
            }
        }
        DataType scalar = SCALARS.get(type);
        if (scalar == null) {
            throw new ConfigurationException(
                    describe(method) + " uses " + type.getTypeName() + " where a function cannot; see @StageFunction");
        }
        return scalar;
    }

    private static String describe(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName();
    }
}
