package dev.stagecraft.internal.expressions;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.internal.expressions.terms.Evaluator;
import dev.stagecraft.internal.expressions.terms.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A term, with what it reads of its input. */
final class CompiledExpression implements Expression {
    private final String text;
    private final DataType type;
    private final Evaluator evaluator;
    private final List<String> attributes;
    private final int[] positions;
    private final boolean soleAttribute;
    private final boolean isRepeatable;

    CompiledExpression(
            String text,
            Term term,
            EventSpec input,
            List<Integer> positions,
            boolean soleAttribute,
            boolean isRepeatable) {
        this.isRepeatable = isRepeatable;
        this.text = text;
        this.type = term.type();
        this.evaluator = term.evaluator();
        this.attributes = positions.stream()
                .map(position -> input.getAttr(position).getName())
                .toList();
        this.positions = positions.stream().mapToInt(Integer::intValue).toArray();
        this.soleAttribute = soleAttribute;
    }

    @Override
    public DataType getType() {
        return type;
    }

    @Override
    public List<String> getAttributes() {
        return attributes;
    }

    @Override
    public @Nullable String asAttribute() {
        return soleAttribute ? attributes.get(0) : null;
    }

    @Override
    public @Nullable Object evaluate(Event event) {
        return evaluator.evaluate(event);
    }

    @Override
    public boolean readsAbsent(Event event) {
        for (int position : positions) {
            if (event.isAbsent(position)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return text;
    }

    boolean isRepeatable() {
        return isRepeatable;
    }
}
