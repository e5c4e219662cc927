package dev.stagecraft.internal.core.planning;

import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.core.partitioning.Partitioning;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The events on one edge, and where they are.
 *
 * @param origins the chains in which they pass
 * @param run for a table that is not exact yet, the step that heads its run; otherwise null
 * @param detached whether they come from a step that reads a table, and are not in a run
 */
record Flow(
        Shape shape,
        Set<String> origins,
        Partitioning partitioning,
        @Nullable String run,
        boolean detached) {
    Flow(Shape shape, Set<String> origins, Partitioning partitioning) {
        this(shape, origins, partitioning, null, false);
    }

    boolean isTable() {
        return shape.table() != null;
    }

    PlannedStep.Delivery delivery() {
        if (isTable()) {
            return run == null ? PlannedStep.Delivery.CHANGES : PlannedStep.Delivery.FUSED;
        }
        return detached ? PlannedStep.Delivery.DETACHED : PlannedStep.Delivery.FUSED;
    }

    /** One key may be in different partitions of the topics of a pattern. */
    static Flow of(PlannedSource source) {
        boolean pattern = source instanceof TopicSource read && read.topics().pattern() != null;
        return new Flow(
                source.shape(),
                Set.of(source.id()),
                pattern ? Partitioning.unknown(true) : Partitioning.BY_MESSAGE_KEY);
    }

    /** Whether events that agree on these expressions already reach one instance. */
    boolean isTogetherBy(Collection<KeyExpression> key) {
        return origins.size() == 1 && partitioning.keepsTogether(key);
    }
}
