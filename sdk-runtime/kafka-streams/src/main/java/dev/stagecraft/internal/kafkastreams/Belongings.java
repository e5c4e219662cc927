package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/**
 * What a cluster holds that is provably one pipeline's. Finding it takes no plan.
 *
 * @param doubtful topics that have a name of the pipeline's, and no proof
 * @param named the inputs, outputs and dead-letter topics that its file names
 */
record Belongings(Set<String> topics, Set<String> doubtful, Set<String> named, ConsumerGroup consumerGroup) {
    enum ConsumerGroup {
        NONE,
        OWN,
        DOUBTFUL
    }

    static Belongings of(PipelineGroup group) {
        OwnTopics names = group.topics();
        // It fails if we may not see the topic. A list would leave it out, and all would seem to be gone.
        group.cluster().describe(names.layout());
        Ownership ownership = new Ownership(group);
        Set<String> named = namedIn(group.definition());
        List<String> steps = Stream.concat(
                        group.definition().steps().stream().map(StepDefinition::id),
                        ownership.layout().steps().keySet().stream())
                .toList();
        Set<String> candidates = new TreeSet<>(ownership.claimed());
        names.all(steps.stream()).forEach(candidates::add);
        candidates.retainAll(group.cluster().topics());
        candidates.removeAll(named);

        Set<String> topics = new TreeSet<>();
        Set<String> empty = new TreeSet<>();
        Set<String> replays = steps.stream().map(names::replay).collect(toSet());
        Map<String, Pattern> ownKeys = Map.of(
                names.layout(), LayoutTopic.KEY,
                names.replayed(), SettledOffsets.KEY,
                names.keptOffsets(), KeptOffsets.KEY);
        for (String topic : candidates) {
            Pattern keys = ownKeys.get(topic);
            if (keys != null) {
                Optional<Message> first = group.firstMessageOf(topic);
                if (first.isEmpty() && isAsCreated(group, topic)) {
                    empty.add(topic);
                } else if (first.map(Message::key)
                        .filter(key -> keys.matcher(new String(key, UTF_8)).matches())
                        .isPresent()) {
                    topics.add(topic);
                }
            } else if (ownership.isOwn(topic)
                    ? !ownership.isLost(topic)
                    : replays.contains(topic) && ownership.holdsOwnLetters(topic)) {
                topics.add(topic);
            }
        }
        ConsumerGroup consumerGroup = consumerGroupOf(group, topics, named);
        // An empty topic tells nothing, so it counts only beside other traces of the pipeline.
        if (!topics.isEmpty() || consumerGroup == ConsumerGroup.OWN) {
            topics.addAll(empty);
        }
        candidates.removeAll(topics);
        return new Belongings(topics, candidates, named, consumerGroup);
    }

    private static boolean isAsCreated(PipelineGroup group, String topic) {
        return group.partitionsOf(topic).size() == 1
                && group.cluster()
                        .setting(topic, TopicConfig.CLEANUP_POLICY_CONFIG)
                        .filter(TopicConfig.CLEANUP_POLICY_COMPACT::equals)
                        .isPresent();
    }

    /** Another program's group of this name has offsets that no pipeline has stamped, on topics that this one does not read. */
    private static ConsumerGroup consumerGroupOf(PipelineGroup group, Set<String> own, Set<String> named) {
        if (!group.exists()) {
            return ConsumerGroup.NONE;
        }
        long cluster = group.cluster().id().hashCode();
        Map<TopicPartition, OffsetAndMetadata> offsets = group.offsets();
        List<String> read = offsets.keySet().stream().map(TopicPartition::topic).toList();
        boolean isOwn = offsets.values().stream()
                        .anyMatch(offset -> TopicStamp.on(offset).cluster() == cluster)
                || read.stream().anyMatch(own::contains)
                || named.containsAll(read);
        return isOwn ? ConsumerGroup.OWN : ConsumerGroup.DOUBTFUL;
    }

    private static Set<String> namedIn(PipelineDefinition pipeline) {
        Set<String> named = new TreeSet<>();
        for (StepDefinition step : pipeline.steps()) {
            Optional.ofNullable(step.with().flatten().get("topic")).ifPresent(named::add);
            if (step.onError() instanceof ErrorPolicy.DeadLetter letters) {
                named.add(letters.topic());
            }
        }
        return named;
    }
}
