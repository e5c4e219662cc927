package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.layout.Layout;
import dev.stagecraft.internal.core.layout.StepLayout;
import dev.stagecraft.internal.core.local.Partitioner;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;

/** How many partitions each chain of a pipeline has, and which one a key of a shuffle belongs to. */
public record ChainPartitions(Map<String, Integer> byOrigin) implements Partitioner {
    /** For a pipeline that has stored nothing. */
    public static ChainPartitions of(Plan plan, LiveSurroundings surroundings) {
        return of(PipelineGroup.of(plan, surroundings), Layout.NONE);
    }

    /** A shuffle that exists keeps its number. */
    static ChainPartitions of(PipelineGroup group, Layout stored) {
        Map<String, Integer> partitions = new LinkedHashMap<>();
        group.sources()
                .forEach(source -> partitions.put(
                        source.id(),
                        source.topics().in(group.cluster()).stream()
                                .mapToInt(name -> group.partitionsOf(name).size())
                                .max()
                                .orElseThrow()));
        for (PlannedStep step : group.plan().shuffles()) {
            StepLayout before = stored.steps().get(step.id());
            int widest = step.feeders().stream()
                    .mapToInt(feeder -> requireNonNull(partitions.get(feeder)))
                    .max()
                    .orElseThrow();
            partitions.put(
                    step.id(),
                    before != null && before.shuffled() != null
                            ? before.partitions()
                            : requireNonNullElse(group.settings().shufflePartitions(), widest));
        }
        return new ChainPartitions(partitions);
    }

    /** Stored state depends on this choice, so it never changes, and no producer setting can replace it. */
    static int partitionOf(byte[] key, int partitions) {
        return Utils.toPositive(Utils.murmur2(key)) % partitions;
    }

    @Override
    public int partitionsOf(String origin) {
        return requireNonNull(byOrigin.get(origin));
    }

    @Override
    public int partitionOf(String step, byte[] key) {
        return partitionOf(key, partitionsOf(step));
    }
}
