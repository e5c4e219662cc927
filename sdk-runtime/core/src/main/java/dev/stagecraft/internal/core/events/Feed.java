package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.formats.values.Converters;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fills one attribute from another event, without the stage's help. */
public sealed interface Feed {
    /** The value, or {@link Absent#VALUE}. */
    @Nullable
    Object read(RuntimeEvent event);

    /** The names of the attributes that it reads. */
    List<String> attributes();

    /** What its value is made from; empty where a conversion may lose something. */
    Optional<KeyExpression> keyExpression(Function<String, KeyExpression> ofAttribute);

    /** Reads an expression, converting its value where the attribute is of a wider type. */
    static Feed of(Expression expression, EventSpec input, AttrSpec target) {
        DataType type = target.getType().withNullable(true);
        Converter converter = expression.getType().withNullable(true).equals(type) ? null : Converters.to(type);
        String attribute = expression.asAttribute();
        return attribute != null && converter == null
                ? new Copied(attribute, input.indexOf(attribute))
                : new Computed(target.getName(), expression, converter);
    }

    /** An attribute as it is. */
    record Copied(String name, int index) implements Feed {
        @Override
        public @Nullable Object read(RuntimeEvent event) {
            return event.stored(index);
        }

        @Override
        public List<String> attributes() {
            return List.of(name);
        }

        @Override
        public Optional<KeyExpression> keyExpression(Function<String, KeyExpression> ofAttribute) {
            return Optional.of(ofAttribute.apply(name));
        }
    }

    /** An expression's value. What comes from a column that was not captured is not known either. */
    record Computed(
            String target, Expression expression, @Nullable Converter converter) implements Feed {
        @Override
        public @Nullable Object read(RuntimeEvent event) {
            if (expression.readsAbsent(event)) {
                return Absent.VALUE;
            }
            try {
                Object value = expression.evaluate(event);
                return converter == null ? value : converter.convert(value);
            } catch (BadValueException e) {
                throw e.getPath().isEmpty() ? e.inField(target) : e;
            }
        }

        @Override
        public List<String> attributes() {
            return expression.getAttributes();
        }

        @Override
        public Optional<KeyExpression> keyExpression(Function<String, KeyExpression> ofAttribute) {
            return converter == null ? Optional.of(KeyExpression.of(expression, ofAttribute)) : Optional.empty();
        }
    }
}
