package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import java.util.Set;
import java.util.function.Consumer;

/** Reads what a pipeline's steps have committed to their stores, also while it runs. It writes nothing. */
public final class Changelogs {
    private final PipelineGroup group;

    /** @throws ProblemsException if the plan does not fit what is stored, and so could not decode it */
    public Changelogs(Plan plan, LiveSurroundings surroundings) {
        this.group = PipelineGroup.of(plan, surroundings);
        new Takeover(group, Set.of(), Set.of());
    }

    /** Hands over each change of a step's store, in each partition's order. A message without a value deletes its key. */
    public void read(PlannedStep step, Consumer<TopicReader.Received> receiver) {
        String topic = group.topics().changelog(step.id());
        if (group.cluster().topics().contains(topic)) {
            try (TopicReader reader = new TopicReader(group.cluster().connection())) {
                reader.read(topic, false, () -> true, receiver);
            }
        }
    }
}
