package dev.stagecraft.internal.kafkastreams;

import static java.util.stream.Collectors.toSet;

import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * How far the sources that {@linkplain ReadOrder wait for tables} may be read. When a consumer meets a message beyond that,
 * a round begins: it takes the source's end, waits until the tables have caught up, and then permits that much.
 */
final class ReadPermits {
    private record Round(Map<TopicPartition, Long> ends, CatchUp tables) {}

    private final Plan plan;
    private final Map<TopicPartition, Long> permits = new ConcurrentHashMap<>();
    private final Map<String, Optional<String>> sourcesByTopic = new ConcurrentHashMap<>();

    /** The message that each partition's consumer last had to put back. */
    private final Map<TopicPartition, Long> wanted = new ConcurrentHashMap<>();

    /** By source. Only the thread that runs the host uses it. */
    private final Map<String, Round> rounds = new HashMap<>();

    ReadPermits(Plan plan) {
        this.plan = plan;
    }

    /** The first offset that must not be read yet. */
    long limitOf(TopicPartition partition) {
        return sourceOf(partition).isEmpty() ? Long.MAX_VALUE : permits.getOrDefault(partition, 0L);
    }

    void ask(TopicPartition partition, long offset) {
        wanted.put(partition, offset);
    }

    /** The partitions that it is no use to fetch now. */
    Set<TopicPartition> waiting() {
        return wanted.entrySet().stream()
                .filter(asked -> asked.getValue() >= limitOf(asked.getKey()))
                .map(Map.Entry::getKey)
                .collect(toSet());
    }

    /** Call only while every task of this copy is open. */
    void look(Deployment deployment, TopicReader reader) {
        waiting()
                .forEach(partition -> rounds.computeIfAbsent(sourceOf(partition).orElseThrow(), source -> {
                    Map<TopicPartition, Long> ends = new HashMap<>();
                    // The topic may be new to a pattern, and not listed yet.
                    Stream.concat(deployment.topicsOf(source).stream(), Stream.of(partition.topic()))
                            .distinct()
                            .forEach(topic -> ends.putAll(deployment.group().offsetsAt(topic, Start.End.LATEST)));
                    return new Round(
                            ends,
                            CatchUp.of(deployment, reader, plan.readOrder().chainsBefore(source, plan)));
                }));
        rounds.values().removeIf(round -> {
            boolean isDone = round.tables().isDone();
            if (isDone) {
                permits.putAll(round.ends());
            }
            return isDone;
        });
    }

    /** Empty unless the partition's source is held back. */
    private Optional<String> sourceOf(TopicPartition partition) {
        return sourcesByTopic.computeIfAbsent(
                partition.topic(),
                topic -> plan.sourceOf(topic)
                        .map(TopicSource::id)
                        .filter(plan.readOrder().heldBack()::contains));
    }
}
