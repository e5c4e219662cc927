package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.state.StateDeclaration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a step keeps between records.
 *
 * @param key null for a step that has no partition key
 * @param batching null unless its stage takes batches
 */
public record StateDeclarations(
        @Nullable PartitionKey key,
        Map<String, StateDeclaration> states,
        Set<TimeDomain> timers,
        @Nullable Batching batching) {
    public boolean needsStore() {
        return !states.isEmpty() || !timers.isEmpty() || batching != null;
    }
}
