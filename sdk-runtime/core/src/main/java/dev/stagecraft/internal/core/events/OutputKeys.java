package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.DataType;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the events of an output get their keys.
 *
 * @param inputType null where an output never starts with the input's key
 * @param rule null where events keep their key, or the stage sets it
 * @param setByStage whether the stage declared that it sets keys
 */
public record OutputKeys(
        DataType type,
        @Nullable DataType inputType,
        @Nullable OutputKey rule,
        boolean setByStage) {
    /** Whether an event keeps its key unless the stage sets another. */
    boolean areInherited() {
        return rule == null && inputType != null && type.withNullable(true).equals(inputType.withNullable(true));
    }

    /** The expressions whose values make up the key; none where only the stage knows. */
    public List<KeyExpression> expressions(InputView view) {
        return setByStage ? List.of() : rule == null ? List.of(KeyExpression.EVENT_KEY) : rule.expressions(view);
    }

    /** The key that an output starts with, where it inherits none. */
    MessageKey keyOf(RuntimeEvent inHand) {
        return rule == null ? MessageKey.NONE : rule.keyOf(inHand);
    }

    /** The key of a timer's output, as far as the timer's partition key gives it. */
    MessageKey keyOfTimer(InputView view, PartitionKey key, @Nullable Object[] parts) {
        if (rule instanceof PartitionKey) {
            return MessageKey.of(key.valueOf(parts));
        }
        List<KeyExpression> own = expressions(view);
        int part = own.size() == 1 ? key.expressions().indexOf(own.get(0)) : -1;
        return part < 0 ? MessageKey.NONE : MessageKey.of(parts[part]);
    }
}
