package dev.stagecraft.internal.core.partitioning;

import dev.stagecraft.api.Expression;
import dev.stagecraft.api.internal.names.Names;
import java.util.function.Function;

/**
 * What a value is made from, in a form that can be compared: two values with equal key expressions are equal in every
 * event. A pipeline's stored layout records their text, so that never changes.
 */
public sealed interface KeyExpression {
    KeyExpression EVENT_KEY = new EventKey();

    /** @param ofAttribute what stands behind an attribute, for an expression that is nothing but that attribute */
    static KeyExpression of(Expression expression, Function<String, KeyExpression> ofAttribute) {
        String attribute = expression.asAttribute();
        if (attribute != null) {
            return ofAttribute.apply(attribute);
        }
        String text = expression.toString().strip().replaceAll("\\s+", " ");
        return text.equalsIgnoreCase(EVENT_KEY.toString()) ? EVENT_KEY : new Computed(text);
    }

    /** The key of the step's input event. */
    record EventKey() implements KeyExpression {
        @Override
        public String toString() {
            return "_key";
        }
    }

    /** An attribute of the step's input event. */
    record Attribute(String name) implements KeyExpression {
        @Override
        public String toString() {
            return Names.backticked(name);
        }
    }

    /** Any other expression over what the stage sees. */
    record Computed(String text) implements KeyExpression {
        @Override
        public String toString() {
            return "(" + text + ")";
        }
    }

    /** An attribute that the step's {@code map:} computes for its stage. */
    record Mapped(String name) implements KeyExpression {
        @Override
        public String toString() {
            return "map " + name;
        }
    }
}
