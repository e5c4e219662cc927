package dev.stagecraft.internal.kafkastreams;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TableCache;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * What a run finds on its cluster before it starts, and what it sets up there.
 *
 * @param fingerprint changes whenever local files of an earlier run must not be used
 * @param localFilesLast for how long they can be caught up: compaction removes a deletion that they have not seen
 */
record Preparation(Deployment deployment, String fingerprint, Duration localFilesLast, boolean keepsOffsets) {
    /** Finds what would keep a plan from starting, and writes nothing. */
    static void check(PipelineGroup group) {
        // Without such a topic it has never run.
        if (group.plan().fedTopics().stream()
                .anyMatch(topic ->
                        group.cluster().describe(topic.request().topic()).isEmpty())) {
            return;
        }
        positionsOf(group, new Takeover(group, Set.of(), Set.of()), Optional.empty())
                .requireNoGap();
    }

    static Preparation complete(PipelineRuntime runtime, PipelineGroup group, CommitGate gate, RunOptions options) {
        group.plan()
                .fedTopics()
                .forEach(topic -> group.plan()
                        .services()
                        .openTopic(group.cluster().connection(), topic.request(), topic.isCreated()));
        // Before the offsets are read, since a copy that starts beside this one commits them first.
        Optional<Path> usedStateFolder = StateFolder.usedWithoutKeptOffsets(options.stateDir(), group.name());
        Takeover takeover = new Takeover(group, options.discardable(), options.keepingRows());
        new RunningCopies(group).awaitNoStranger(runtime::isStopping);
        Positions positions = positionsOf(group, takeover, usedStateFolder);
        if (!options.acceptsGaps()) {
            positions.requireNoGap();
        }
        boolean keepsOffsets = positions.settle();
        String layout = takeover.complete();

        Map<String, TopicStamp> stamps = new HashMap<>(positions.stamps());
        stamps.keySet().removeIf(topic -> group.plan().sourceOf(topic).isEmpty());
        TopicWatch topics = new TopicWatch(group, takeover.partitions(), stamps);
        Deployment deployment = new Deployment(
                runtime,
                group,
                takeover.partitions(),
                ReplayTopics.open(group, takeover.partitions()),
                gate,
                topics,
                new PositionGuard(
                        runtime, group, topics, keepsOffsets ? new KeptOffsets(group) : null, options.acceptsGaps()),
                new ReadPermits(group.plan()),
                new TableCache(),
                new AtomicReference<>());
        String tables = group.plan().tables().values().stream()
                .map(table -> group.describe(table.topic()).topicId() + " " + table.keyForm())
                .collect(joining(" "));
        Set<String> compacted = new HashSet<>(deployment.changelogs());
        compacted.addAll(group.plan().tables().keySet());
        compacted.retainAll(group.cluster().topics());
        return new Preparation(
                deployment,
                layout + " " + tables + deployment.outline(),
                group.tombstonesKeptIn(compacted),
                keepsOffsets);
    }

    private static Positions positionsOf(PipelineGroup group, Takeover takeover, Optional<Path> usedStateFolder) {
        Positions positions = new Positions(group, takeover.ownInputs());
        if (positions.areUnknown()) {
            EarlierRun.requireNone(group, takeover.ownTopics(), usedStateFolder);
        }
        return positions;
    }

    /** Once Kafka Streams has made its topics, has them all watched and records which they are. */
    void watchOwnTopics() {
        PipelineGroup group = deployment.group();
        Stream.of(
                        group.plan().origins().stream().flatMap(origin -> deployment.topicsOf(origin).stream()),
                        deployment.changelogs().stream(),
                        group.plan().tables().keySet().stream(),
                        Stream.of(group.topics().keptOffsets()).filter(topic -> keepsOffsets))
                .flatMap(topics -> topics)
                .forEach(deployment.topics()::stampOf);
        if (!deployment.changelogs().isEmpty() || !group.plan().shuffles().isEmpty()) {
            new Ownership(group).recordIds();
        }
    }
}
