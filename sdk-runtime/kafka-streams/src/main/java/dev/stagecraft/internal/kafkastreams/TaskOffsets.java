package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.progress.TaskNotes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * What one task has committed for each of its partitions. Kafka Streams commits only those that it has read from, and the
 * task's notes also change on the others.
 */
final class TaskOffsets {
    private final NavigableMap<TopicPartition, OffsetAndMetadata> committed =
            new TreeMap<>(Comparator.comparing(TopicPartition::topic));
    private final Predicate<TopicPartition> isOwn;
    private final Map<TopicPartition, Boolean> owned = new HashMap<>();

    /** @param isOwn also for the partitions of topics that come to match a pattern later */
    TaskOffsets(Map<TopicPartition, OffsetAndMetadata> committed, Predicate<TopicPartition> isOwn) {
        this.committed.putAll(committed);
        this.isOwn = isOwn;
    }

    /** Asks the cluster. A partition that was never committed stands at its beginning. */
    static TaskOffsets open(Deployment deployment, TaskName task) {
        PipelineGroup group = deployment.group();
        List<TopicPartition> partitions = group.partitionsOf(Set.copyOf(deployment.topicsOf(task.origin()))).stream()
                .filter(partition -> partition.partition() == task.partition())
                .toList();
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        group.offsetsAt(partitions, Start.End.EARLIEST)
                .forEach((partition, first) -> offsets.put(partition, new OffsetAndMetadata(first)));
        offsets.putAll(group.settledOffsets(partitions));
        return new TaskOffsets(
                offsets,
                partition -> partition.partition() == task.partition()
                        && deployment.originOf(partition.topic()).equals(Optional.of(task.origin())));
    }

    Set<TopicPartition> partitions() {
        return committed.keySet();
    }

    TaskNotes notes() {
        TaskNotes notes = TaskNotes.empty();
        committed.forEach((partition, offset) -> OffsetNotes.read(partition, offset, notes));
        return notes;
    }

    /**
     * Puts the task's notes into the offsets that are about to be committed.
     *
     * @param mustStay whether those stay in that say nothing new
     */
    void complete(Map<TopicPartition, OffsetAndMetadata> offsets, TaskNotes notes, boolean mustStay) {
        Map<TopicPartition, OffsetAndMetadata> before = new HashMap<>(committed);
        offsets.forEach((partition, offset) -> {
            if (before.containsKey(partition) || owned.computeIfAbsent(partition, isOwn::test)) {
                committed.put(partition, offset);
            }
        });
        TopicPartition first = committed.firstKey();
        committed.replaceAll((partition, offset) -> new OffsetAndMetadata(
                offset.offset(), offset.leaderEpoch(), OffsetNotes.write(notes, partition, partition.equals(first))));
        committed.forEach((partition, offset) -> {
            if (offset.equals(before.get(partition)) && !(mustStay && offsets.containsKey(partition))) {
                offsets.remove(partition);
            } else {
                offsets.put(partition, offset);
            }
        });
    }
}
