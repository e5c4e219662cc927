package dev.stagecraft.internal.core.runtime;

import dev.stagecraft.api.Event;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.sources.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Watches a run, on the threads that do its work. */
public interface RunObserver {
    /** Whether to be told of the event that is leaving by this edge. It is asked for each, so it must be cheap. */
    default boolean wants(Edge edge) {
        return edge.isPublic();
    }

    /** An event that was wanted left a source or a step, and its record has since passed every step. */
    void emitted(Edge edge, Event event);

    /** A bad record was skipped or dead-lettered. */
    default void rejected(SourceRecord record, String step, Failure failure) {}

    /** An event that was wanted left a source or a step, and its record then proved bad in the step {@code failedIn}. */
    default void undone(Edge edge, Event event, String failedIn) {}

    /**
     * A record was counted as failed in a step. Its error policy, which may stop the run, is yet to be applied.
     *
     * @param event what the step was working on; null if it was no single event, as when a record cannot be decoded
     */
    default void failed(String step, RecordPosition position, String reason, @Nullable Event event) {}
}
