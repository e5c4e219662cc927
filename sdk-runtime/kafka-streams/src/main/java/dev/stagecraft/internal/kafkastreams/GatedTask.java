package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.core.progress.TaskNotes;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A task as its {@link CommitGate} sees it. */
interface GatedTask {
    TaskName name();

    void requestCommit();

    /** Writes out what its stages, shuffles and state hold back. */
    void flush();

    /** Called once all that it has sent is with the broker. */
    void noteProgress();

    /** As of the last {@link #noteProgress}. Safe for any thread. */
    TaskNotes notes();

    /** See {@link TaskOffsets#complete}. */
    void complete(Map<TopicPartition, OffsetAndMetadata> offsets, boolean mustStay);

    /** Whether its notes are from after it heard of the pipeline having caught up to a time. Safe for any thread. */
    boolean hasHeard(long caughtUpTo);
}
