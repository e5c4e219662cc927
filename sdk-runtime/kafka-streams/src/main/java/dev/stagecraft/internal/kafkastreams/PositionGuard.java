package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.surroundings.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Looks after a run's positions, on the threads that read and commit. Kafka Streams would move one that is missing or out of
 * range to the beginning of the log, and go on.
 */
final class PositionGuard {
    /** The thread that runs the host looks more often, unless the whole process has stood still. */
    private static final Duration STALE_LOOK = Duration.ofSeconds(2);

    private final PipelineRuntime runtime;
    private final PipelineGroup group;
    private final TopicWatch topics;
    private final @Nullable KeptOffsets keeper;
    private final boolean acceptsGaps;
    private final Set<TopicPartition> committed = ConcurrentHashMap.newKeySet();
    private volatile boolean hasJoined;

    /** @param keeper null for a pipeline that cannot keep its offsets */
    PositionGuard(
            PipelineRuntime runtime,
            PipelineGroup group,
            TopicWatch topics,
            @Nullable KeptOffsets keeper,
            boolean acceptsGaps) {
        this.runtime = runtime;
        this.group = group;
        this.topics = topics;
        this.keeper = keeper;
        this.acceptsGaps = acceptsGaps;
        // The broker may still list the offsets of a shuffle that was just dropped.
        group.committed().keySet().stream()
                .filter(partition -> group.plan().sourceOf(partition.topic()).isPresent())
                .forEach(committed::add);
    }

    /** Called when a poll has given records, before any is processed. */
    void admitRecords() {
        if (!hasJoined) {
            // Two pipelines that start at the same moment both find the group empty.
            patiently(() -> {
                new RunningCopies(group).requireNoStranger();
                return true;
            });
            hasJoined = true;
        }
        if (topics.sinceLastLook().compareTo(STALE_LOOK) > 0) {
            patiently(topics::look);
        }
    }

    /**
     * Where to go on from positions that their logs do not hold.
     *
     * @throws RunFailedException unless gaps are accepted
     */
    Map<TopicPartition, Long> beyondGaps(Map<TopicPartition, Long> positions) {
        return patiently(() -> {
            topics.look();
            List<TopicPartition> partitions = List.copyOf(positions.keySet());
            Map<TopicPartition, Long> firsts = group.offsetsAt(partitions, Start.End.EARLIEST);
            Map<TopicPartition, Long> ends = group.offsetsAt(partitions, Start.End.LATEST);
            List<Gap> gaps = new ArrayList<>();
            positions.forEach((partition, position) -> gaps.add(Gap.between(
                            partition,
                            position,
                            requireNonNull(firsts.get(partition)),
                            requireNonNull(ends.get(partition)),
                            true)
                    .orElse(Gap.ofRewrittenLog(partition, position))));
            if (!acceptsGaps) {
                throw Gap.refusal(gaps);
            }
            gaps.forEach(Gap::logAsAccepted);
            return gaps.stream().collect(toMap(Gap::partition, Gap::next));
        });
    }

    /**
     * Called when the consumer has found no offset for some partitions. A task commits one for each of its partitions, and may have
     * done so since the consumer asked, so this gives those that the group has after all.
     *
     * @throws RunFailedException if one has been committed, and is gone
     */
    Map<TopicPartition, OffsetAndMetadata> committedAfterAll(Collection<TopicPartition> partitions) {
        List<TopicPartition> expected =
                partitions.stream().filter(committed::contains).toList();
        Map<TopicPartition, OffsetAndMetadata> found =
                expected.isEmpty() ? Map.of() : patiently(() -> group.settledOffsets(expected));
        expected.stream()
                .filter(partition -> !found.containsKey(partition))
                .findFirst()
                .ifPresent(partition -> {
                    patiently(topics::look);
                    throw RunFailedException.of(
                            "the run",
                            new TransientException("the group has lost its offset in " + partition
                                    + "; the next run restores it, or says how to go on"));
                });
        return found;
    }

    /** The offsets as they are to be committed. */
    Map<TopicPartition, OffsetAndMetadata> stamped(Map<TopicPartition, OffsetAndMetadata> offsets) {
        Map<TopicPartition, OffsetAndMetadata> stamped = new HashMap<>(offsets);
        stamped.replaceAll((partition, offset) ->
                patiently(() -> topics.stampOf(partition.topic())).putOn(offset));
        return stamped;
    }

    /** What keeps stamped offsets beyond the life of the group. */
    List<Message> copiesOf(Map<TopicPartition, OffsetAndMetadata> offsets) {
        return keeper == null ? List.of() : keeper.messagesFor(KeptOffsets.Kind.COMMIT, offsets);
    }

    void noteCommitted(Set<TopicPartition> partitions) {
        committed.addAll(partitions);
    }

    private <T> T patiently(Supplier<T> work) {
        return runtime.patiently("the run", work);
    }
}
