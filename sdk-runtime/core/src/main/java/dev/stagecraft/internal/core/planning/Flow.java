package dev.stagecraft.internal.core.planning;

import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.core.partitioning.Partitioning;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.util.Collection;
import java.util.Set;

/**
 * The events on one edge, and where they are.
 *
 * @param origins the chains in which they pass
 */
record Flow(Shape shape, Set<String> origins, Partitioning partitioning) {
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
