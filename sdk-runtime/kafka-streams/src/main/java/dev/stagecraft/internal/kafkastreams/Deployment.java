package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One run of a plan on its cluster: what all its tasks share.
 *
 * @param partitions of each chain
 * @param replayTopics by chain, for those that have one
 */
record Deployment(
        PipelineRuntime runtime,
        PipelineGroup group,
        Map<String, Integer> partitions,
        Map<String, String> replayTopics,
        CommitGate gate) {
    Plan plan() {
        return runtime.plan();
    }

    int partitionsOf(String origin) {
        return requireNonNull(partitions.get(origin));
    }

    /** The topics that a chain reads now. */
    List<String> topicsOf(String origin) {
        List<String> inputs = sourceOf(origin)
                .map(source -> source.topics().in(group.cluster()))
                .orElse(List.of(group.topics().shuffle(origin)));
        return Stream.concat(inputs.stream(), Stream.ofNullable(replayTopics.get(origin)))
                .toList();
    }

    /** A text that changes when the tasks of Kafka Streams, or what they read and store, would. */
    String outline() {
        return plan().origins().stream()
                .map(origin -> List.of(
                        origin,
                        sourceOf(origin).map(TopicSource::topic).orElse(""),
                        replayTopics.containsKey(origin),
                        plan().stepsIn(origin).stream()
                                .filter(step -> step.state().needsStore())
                                .map(PlannedStep::id)
                                .toList()))
                .toList()
                .toString();
    }

    /** Empty for a chain that starts at a shuffle. */
    Optional<TopicSource> sourceOf(String origin) {
        return group.sources().stream()
                .filter(source -> source.id().equals(origin))
                .findFirst();
    }
}
