package dev.stagecraft.stages.internal;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What several stages do with expressions and attribute names while they plan. */
public final class Expressions {
    private Expressions() {}

    /** The expression that reads one input attribute. */
    public static Expression attribute(StageContext context, AttrSpec attr) {
        return context.compile(quote(attr.getName()));
    }

    /** A name as an expression spells it. */
    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static void requireCondition(PlanContext plan, String option, Expression condition) {
        if (condition.getType().getKind() != DataType.Kind.BOOLEAN) {
            plan.problem(option, "expected a condition, but " + condition + " is " + condition.getType());
        }
    }

    /** The attribute that an option names, or empty after the problem was reported. */
    public static Optional<AttrSpec> find(PlanContext plan, String option, EventSpec spec, String name) {
        try {
            return Optional.of(spec.getAttr(spec.resolve(name)));
        } catch (ConfigurationException e) {
            plan.problem(option, e.getMessage() + "\nthere are: " + spec);
            return Optional.empty();
        }
    }

    /** For a value that has no way to say that it is unknown, such as a join key or an array's element. */
    public static @Nullable Object evaluateCaptured(Expression expression, Event event) {
        if (expression.readsAbsent(event)) {
            String column = expression.getAttributes().stream()
                    .filter(event::isAbsent)
                    .findFirst()
                    .orElse("");
            throw new BadValueException(column, "the change did not capture this column, which the stage needs");
        }
        return expression.evaluate(event);
    }

    public static @Nullable Object[] evaluateCaptured(List<Expression> expressions, Event event) {
        @Nullable Object[] values = new Object[expressions.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = evaluateCaptured(expressions.get(i), event);
        }
        return values;
    }

    /** The expression in a part of an option, or empty after the problem was reported. */
    public static Optional<Expression> compile(PlanContext plan, String option, String text) {
        try {
            return Optional.of(plan.compile(text));
        } catch (ConfigurationException e) {
            plan.problem(option, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    public static EventSpec allNullable(List<AttrSpec> attrs) {
        return EventSpec.of(attrs.stream()
                .map(attr -> AttrSpec.of(attr.getName(), attr.getType().withNullable(true)))
                .toList());
    }

    /**
     * Compiles a condition over values that the stage puts together.
     *
     * @throws ConfigurationException if it is none
     */
    public static Function<Struct, @Nullable Object> condition(StageContext context, String text, EventSpec values) {
        Function<Struct, @Nullable Object> compiled = context.compile(text, values);
        // Only to have its type checked.
        context.compile("NOT (" + text + "\n)", values);
        return compiled;
    }
}
