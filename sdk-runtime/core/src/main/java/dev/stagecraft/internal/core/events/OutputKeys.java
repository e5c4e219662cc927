package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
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
        boolean setByStage,
        boolean areNumbered) {
    /** For the rows of a table after a stage that gives several for one: the input's key, and the output's number. */
    public static OutputKeys numbered(DataType input) {
        return new OutputKeys(
                DataType.struct(EventSpec.of(
                        List.of(AttrSpec.of("key", input.withNullable(true)), AttrSpec.of("n", DataType.INT)))),
                null,
                null,
                true,
                true);
    }

    public OutputKeys(DataType type, @Nullable DataType inputType, @Nullable OutputKey rule, boolean setByStage) {
        this(type, inputType, rule, setByStage, false);
    }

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
        if (rule instanceof PartitionKey grouped) {
            return MessageKey.of(grouped.valueOf(parts));
        }
        List<KeyExpression> own = expressions(view);
        int part = own.size() == 1 ? key.expressions().indexOf(own.get(0)) : -1;
        return part < 0 ? MessageKey.NONE : MessageKey.of(parts[part]);
    }
}
