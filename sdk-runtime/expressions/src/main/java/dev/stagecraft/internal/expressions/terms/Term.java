package dev.stagecraft.internal.expressions.terms;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.internal.values.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of an expression, checked and ready to run. */
public record Term(DataType type, Evaluator evaluator, Form form, Origin origin) {
    /** What is known of the value before there is an event. */
    public enum Form {
        VARIABLE,
        CONSTANT,
        /** {@code NULL}, or an empty array or map: a constant that takes its type from where it is used. */
        UNTYPED
    }

    /** Works on a value that is not null. */
    public interface Step {
        @Nullable
        Object apply(Object value);
    }

    public static Term constant(DataType type, @Nullable Object value, int position) {
        return new Term(
                type.withNullable(value == null),
                event -> value,
                Form.CONSTANT,
                new Origin(position, 0, List.of(), false));
    }

    public static Term untypedNull(int position) {
        return constant(DataType.STRING, null, position).untyped();
    }

    /** Reads an attribute, or something else that the event carries under a name. */
    public static Term reading(String name, DataType type, int position, Evaluator evaluator) {
        return new Term(type, evaluator, Form.VARIABLE, new Origin(position, 0, List.of(name), true));
    }

    /** An operation that depends on nothing but its operands. Where they are constants, it is computed now. */
    public static Term of(DataType type, int position, List<Term> operands, Evaluator evaluator) {
        return unfolded(type, position, operands, evaluator)
                .foldedIf(operands.stream().allMatch(Term::isConstant));
    }

    /** An operation that runs for every event. */
    public static Term unfolded(DataType type, int position, List<Term> operands, Evaluator evaluator) {
        return new Term(type, evaluator, Form.VARIABLE, Origin.of(position, operands));
    }

    /** An operation whose result is null only where an operand is. */
    public static Term nullOnlyWith(DataType type, int position, List<Term> operands, Evaluator evaluator) {
        return of(type.withNullable(anyNullable(operands)), position, operands, evaluator);
    }

    public static boolean anyNullable(List<Term> terms) {
        return terms.stream().anyMatch(term -> term.type.isNullable());
    }

    public @Nullable Object evaluate(Event event) {
        return evaluator.evaluate(event);
    }

    public Kind kind() {
        return type.getKind();
    }

    public int position() {
        return origin.position();
    }

    public boolean isConstant() {
        return form != Form.VARIABLE;
    }

    /** A constant's value. */
    public @Nullable Object value() {
        return evaluate(NoEvent.INSTANCE);
    }

    /** The value where it is known before the run; otherwise null. */
    public @Nullable Object valueIfConstant() {
        return isConstant() ? value() : null;
    }

    public boolean isUntypedNull() {
        return form == Form.UNTYPED && value() == null;
    }

    public boolean isConstantText() {
        return form == Form.CONSTANT && kind() == Kind.STRING;
    }

    /** This value in another form; null stays null. A constant that has no such form is an error of compilation. */
    public Term convert(DataType target, Step step) {
        if (isConstant()) {
            Object value = value();
            return Problems.locating(
                    position(), () -> constant(target, value == null ? null : step.apply(value), position()));
        }
        return new Term(target, applying(step), Form.VARIABLE, origin);
    }

    /** The type and, where it is short to say, the value or attribute, for "found ..." in a message. */
    public String describe() {
        if (isUntypedNull()) {
            return "NULL";
        }
        String name = type.withNullable(true).toString();
        if (isConstant() && !Types.isContainer(kind())) {
            return name + " " + Values.describe(value());
        }
        return origin.direct() ? origin.paths().get(0) + ":" + name : name;
    }

    Evaluator applying(Step step) {
        return event -> {
            Object value = evaluator.evaluate(event);
            try {
                return value == null ? null : step.apply(value);
            } catch (BadValueException e) {
                throw origin.blame(e);
            }
        };
    }

    Term untyped() {
        return new Term(type, evaluator, Form.UNTYPED, origin);
    }

    Term foldedIf(boolean constant) {
        try {
            return constant ? constant(type, value(), position()) : this;
        } catch (BadValueException e) {
            // It may stand in a branch that no event takes, so it fails only if one does.
            return this;
        }
    }
}
