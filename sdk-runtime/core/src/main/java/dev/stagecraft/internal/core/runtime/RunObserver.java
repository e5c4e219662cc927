package dev.stagecraft.internal.core.runtime;

import dev.stagecraft.api.Event;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.sources.SourceRecord;

/** Watches a run, on the threads that do its work. */
public interface RunObserver {
    /** Whether to be told of the event that is leaving by this edge. It is asked for each, so it must be cheap. */
    default boolean wants(Edge edge) {
        return edge.isPublic();
    }

    /** An event that was wanted left a source or a step, and its record has since passed every step. */
    void emitted(Edge edge, Event event);

    /** A bad record was skipped or dead-lettered. */
    void rejected(SourceRecord record, String step, Failure failure);
}
