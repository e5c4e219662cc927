package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Expression;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import java.util.List;

/** Computes an event's key. */
public final class KeyRule implements OutputKey {
    private final Expression expression;
    private final boolean sameType;

    public KeyRule(Expression expression, DataType inputKeyType) {
        this.expression = expression;
        this.sameType = expression.getType().withNullable(true).equals(inputKeyType.withNullable(true));
    }

    @Override
    public List<KeyExpression> expressions(InputView view) {
        return List.of(view.keyExpressionOf(expression));
    }

    @Override
    public MessageKey keyOf(RuntimeEvent event) {
        boolean unknown = expression.readsAbsent(event);
        if (unknown && !event.isDelete()) {
            throw new BadValueException("the key " + expression + " reads a column that the change did not capture");
        }
        Object key = unknown ? null : expression.evaluate(event);
        // A delete often holds less than the row did, but its message has the row's key.
        return key == null && event.isDelete() && sameType ? event.envelope().key() : MessageKey.of(key);
    }
}
