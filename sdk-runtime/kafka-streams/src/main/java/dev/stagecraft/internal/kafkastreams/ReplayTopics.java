package dev.stagecraft.internal.kafkastreams;

import static java.util.stream.Collectors.toMap;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.errors.DeadLetters;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.kafka.clients.admin.NewPartitions;

/**
 * The topics through which dead letters go back in. Each chain has one, with as many partitions as its input, so that a
 * letter reaches the task that holds its state.
 */
final class ReplayTopics {
    private ReplayTopics() {}

    /** The dead-letter topics that can be replayed: a transaction covers only one cluster. */
    static List<ErrorPolicy.DeadLetter> sourcesOf(PipelineGroup group) {
        PipelineServices services = group.plan().services();
        return group.plan().deadLetters().stream()
                .filter(policy -> services.outputConnection(policy.connection()).equals(services.inputConnection()))
                .toList();
    }

    /** The names by chain; none for a pipeline that has nothing to replay. */
    static Map<String, String> namesFor(PipelineGroup group) {
        return sourcesOf(group).isEmpty()
                ? Map.of()
                : group.plan().origins().stream().collect(toMap(origin -> origin, group.topics()::replay));
    }

    /** The topics by chain. Where the pipeline may not create topics, only those that somebody has. */
    static Map<String, String> open(PipelineGroup group, Map<String, Integer> partitions) {
        Map<String, String> topics = new HashMap<>();
        OptionalInt largestLetter = sourcesOf(group).stream()
                .mapToInt(policy -> DeadLetters.openTopic(policy, group.plan()).maxBytes())
                .max();
        if (largestLetter.isEmpty()) {
            return topics;
        }
        Set<String> existing = group.cluster().topics();
        partitions.forEach((origin, count) -> {
            String topic = group.topics().replay(origin);
            if (existing.contains(topic)) {
                match(group, topic, count);
                topics.put(origin, topic);
            } else if (group.settings().createTopics()) {
                // A letter must wait for a stopped pipeline however long.
                group.create(
                        topic,
                        count,
                        Map.of("max.message.bytes", Integer.toString(largestLetter.getAsInt()), "retention.ms", "-1"));
                topics.put(origin, topic);
            }
        });
        return topics;
    }

    private static void match(PipelineGroup group, String topic, int wanted) {
        int count = group.partitionsOf(topic).size();
        if (count < wanted) {
            group.cluster()
                    .askAbout(
                            Set.of(topic),
                            admin -> admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(wanted)))
                                    .all());
        } else if (count > wanted) {
            throw new ConfigurationException(
                    "the topic %s has %s partitions, and its chain now has %s; delete it once its letters are done"
                            .formatted(topic, count, wanted));
        }
    }
}
