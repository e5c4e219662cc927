package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.pipeline.Start;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;

/**
 * What a pipeline's topics held at one moment, and whether it is all committed since, by this copy or another.
 *
 * <p>The ends are high watermarks, because an open transaction holds the committed end back. A group's offset may never
 * reach them, as markers and aborted messages take offsets too; so where it stands still, we look at what lies ahead.
 */
final class Backlog {
    private final PipelineGroup group;
    private final TopicReader reader;
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private final Map<TopicPartition, Long> lastCommitted = new HashMap<>();

    private SlowWait standstill;

    Backlog(PipelineGroup group, TopicReader reader, List<String> topics) {
        this.group = group;
        this.reader = reader;
        this.standstill = new SlowWait(group.settings());
        topics.forEach(topic -> ends.putAll(group.offsetsAt(topic, Start.End.LATEST)));
    }

    /** For a group at work, to be asked again and again. */
    boolean isDone() {
        boolean stalled = dropCommittedPartitions();
        if (stalled) {
            dropPartitionsWithoutMessages();
            ends.keySet().stream()
                    .findFirst()
                    .ifPresent(partition -> standstill.warnIfDue("a commit in " + partition
                            + "; a producer's open transaction or another copy may hold it up"));
        } else {
            standstill = new SlowWait(group.settings());
        }
        return ends.isEmpty();
    }

    /** For a group that is stopped. */
    boolean isDoneNow() {
        dropCommittedPartitions();
        return isDone();
    }

    /** Says whether the group has not moved since the last call. */
    private boolean dropCommittedPartitions() {
        Map<TopicPartition, Long> committed = group.committed();
        boolean stalled = true;
        for (TopicPartition partition : List.copyOf(ends.keySet())) {
            long next = committed.getOrDefault(partition, 0L);
            stalled &= Objects.equals(lastCommitted.put(partition, next), next);
            if (next >= requireNonNull(ends.get(partition))) {
                ends.remove(partition);
            }
        }
        return stalled;
    }

    /** Stops at the first partition with a message left, since one is enough to keep waiting. */
    private void dropPartitionsWithoutMessages() {
        for (Map.Entry<TopicPartition, Long> end : Map.copyOf(ends).entrySet()) {
            long from = requireNonNull(lastCommitted.get(end.getKey()));
            long next = reader.skipToMessage(end.getKey(), from);
            while (next > from && next < end.getValue()) {
                from = next;
                next = reader.skipToMessage(end.getKey(), from);
            }
            if (next < end.getValue()) {
                return;
            }
            ends.remove(end.getKey());
        }
    }
}
