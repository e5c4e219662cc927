package dev.stagecraft.internal.expressions.functions;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Coercions;
import dev.stagecraft.internal.expressions.terms.Term;
import java.time.Instant;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a function takes in one place, and the Java class in which it gets it.
 *
 * @param check turns an argument, given with its role, into a term of such values
 * @param fallback the value where the argument is left out; null if it is required
 */
record Parameter<T>(
        Class<T> valueClass,
        BiFunction<Term, String, Term> check,
        @Nullable T fallback) {
    static final Parameter<String> TEXT = of(String.class, DataType.STRING);
    static final Parameter<Long> WHOLE = of(Long.class, DataType.LONG);
    static final Parameter<Long> COUNT = WHOLE.where(number -> number >= 0, "a number from 0");
    static final Parameter<Instant> TIMESTAMP = of(Instant.class, DataType.TIMESTAMP);
    static final Parameter<Number> NUMBER = new Parameter<>(Number.class, Coercions::number, null);

    static <T> Parameter<T> of(Class<T> valueClass, DataType type) {
        return new Parameter<>(valueClass, (argument, role) -> Coercions.require(argument, type, role), null);
    }

    /** Takes the same, and prepares it: once and before the run, where the argument is a constant. */
    <R> Parameter<R> map(Class<R> preparedClass, Function<T, R> prepare) {
        return new Parameter<>(
                preparedClass,
                (argument, role) -> {
                    Term checked = check.apply(argument, role);
                    return checked.convert(checked.type(), value -> prepare.apply(cast(value)));
                },
                null);
    }

    Parameter<T> where(Predicate<T> allowed, String expected) {
        return map(valueClass, value -> {
            if (!allowed.test(value)) {
                throw new BadValueException("expected " + expected + ", found " + Values.describe(value));
            }
            return value;
        });
    }

    Parameter<T> orElse(T value) {
        return new Parameter<>(valueClass, check, value);
    }

    /** Only the nullability of the term's type means anything, since a prepared value has no type. */
    Term bind(Call call, int index) {
        return index < call.arguments().size()
                ? check.apply(call.argument(index), call.role())
                : Term.constant(DataType.JSON, fallback, call.position());
    }

    T cast(Object value) {
        return valueClass.cast(value);
    }
}
