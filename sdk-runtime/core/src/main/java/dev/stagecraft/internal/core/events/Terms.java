package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.Expression;
import dev.stagecraft.api.internal.names.Names;
import java.util.function.UnaryOperator;

/**
 * Spells what a value is made from, so that the planner can tell when two are the same: an upstream attribute, the
 * upstream key, or an expression.
 */
public final class Terms {
    public static final String KEY = "_key";

    private Terms() {}

    public static String attribute(String name) {
        return Names.backticked(name);
    }

    /** @param ofAttribute the term behind an attribute that the expression is nothing but */
    static String of(Expression expression, UnaryOperator<String> ofAttribute) {
        String attribute = expression.asAttribute();
        if (attribute != null) {
            return ofAttribute.apply(attribute);
        }
        String text = expression.toString().strip().replaceAll("\\s+", " ");
        return text.equalsIgnoreCase(KEY) ? KEY : "(" + text + ")";
    }
}
