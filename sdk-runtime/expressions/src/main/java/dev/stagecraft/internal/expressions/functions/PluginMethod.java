package dev.stagecraft.internal.expressions.functions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.checks.ValueCheck;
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
    /** Stands for {@link BigDecimal}, which takes a decimal of any size. */
    private static final DataType ANY_DECIMAL = DataType.decimal(DataType.MAX_PRECISION, 0);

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
            Map.entry(String.class, DataType.STRING),
            Map.entry(byte[].class, DataType.BYTES),
            Map.entry(Instant.class, DataType.TIMESTAMP),
            Map.entry(LocalDateTime.class, DataType.LOCAL_TIMESTAMP),
            Map.entry(LocalDate.class, DataType.DATE),
            Map.entry(LocalTime.class, DataType.TIME),
            Map.entry(Object.class, DataType.JSON));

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
                .map(type -> type.equals(BigDecimal.class) ? ANY_DECIMAL : typeOf(type, method))
                .toList();
        this.result = typeOf(method.getGenericReturnType(), method);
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
            return check(call.name(), invoke(values));
        });
    }

    /** Its parameters, such as {@code (string, int)}. */
    @Override
    public String toString() {
        return parameters.stream()
                .map(type -> type.equals(ANY_DECIMAL)
                        ? "decimal"
                        : type.withNullable(true).toString())
                .collect(joining(", ", "(", ")"));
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
        return parameter.equals(ANY_DECIMAL)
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

    private static Term adapt(Term argument, DataType parameter) {
        return parameter.equals(ANY_DECIMAL)
                ? argument.convert(argument.type(), value -> ValueOrder.exact((Number) value))
                : Coercions.to(argument, parameter);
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
