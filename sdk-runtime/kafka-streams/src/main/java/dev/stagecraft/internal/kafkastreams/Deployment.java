package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TableCache;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan on its cluster: what all its tasks share.
 *
 * @param partitions of each chain
 * @param replayTopics by chain, for those that have one
 * @param survey the latest, for the tasks to hear
 */
record Deployment(
        PipelineRuntime runtime,
        PipelineGroup group,
        Map<String, Integer> partitions,
        Map<String, String> replayTopics,
        CommitGate gate,
        TopicWatch topics,
        PositionGuard positions,
        ReadPermits permits,
        TableCache tables,
        AtomicReference<@Nullable Survey> survey) {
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

    Set<String> changelogs() {
        return plan().steps().stream()
                .filter(plan()::hasStore)
                .map(step -> group.topics().changelog(step.id()))
                .collect(toSet());
    }

    Set<String> shuffles() {
        return plan().shuffles().stream()
                .map(step -> group.topics().shuffle(step.id()))
                .collect(toSet());
    }

    /** The chain that reads a topic. */
    Optional<String> originOf(String topic) {
        return plan().origins().stream()
                .filter(origin -> topic.equals(replayTopics.get(origin)))
                .findFirst()
                .or(() -> group.originOf(topic));
    }

    /** Whether the tasks have anything to tell each other. Only steps with a store do work between records. */
    boolean takesNotes() {
        return plan().steps().stream().anyMatch(plan()::hasStore);
    }

    /** Of every task. Those of this copy count before their first commit, as a task that has just opened may owe work. */
    Map<TaskName, TaskNotes> notes() {
        Map<TaskName, TaskNotes> notes = new HashMap<>();
        group.offsets()
                .forEach((partition, offset) -> originOf(partition.topic())
                        .ifPresent(origin -> OffsetNotes.read(
                                partition,
                                offset,
                                notes.computeIfAbsent(
                                        new TaskName(origin, partition.partition()), unused -> TaskNotes.empty()))));
        gate.tasks().forEach(task -> notes.put(task.name(), task.notes()));
        return notes;
    }

    /** A text that changes when the tasks of Kafka Streams, or what they read and store, would. */
    String outline() {
        return plan().origins().stream()
                .map(origin -> List.of(
                        origin,
                        sourceOf(origin).map(TopicSource::topic).orElse(""),
                        replayTopics.containsKey(origin),
                        plan().stepsIn(origin).stream()
                                .filter(plan()::hasStore)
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
