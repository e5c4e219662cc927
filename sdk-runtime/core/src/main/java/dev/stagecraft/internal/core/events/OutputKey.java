package dev.stagecraft.internal.core.events;

import dev.stagecraft.internal.core.partitioning.KeyExpression;
import java.util.List;

/** Makes the key of a step's outputs from the event in hand. */
public sealed interface OutputKey permits KeyRule, PartitionKey {
    MessageKey keyOf(RuntimeEvent event);

    /** The expressions whose values make up the key. */
    List<KeyExpression> expressions(InputView view);
}
