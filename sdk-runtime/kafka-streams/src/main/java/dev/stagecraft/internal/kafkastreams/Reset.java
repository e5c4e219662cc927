package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.layout.Layout;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.Plan;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** Rewinds a stopped pipeline, and drops all that it has stored. */
public final class Reset {
    private final PipelineGroup group;
    private final LayoutTopic layoutTopic;
    private final Layout layout;
    private final Map<TopicPartition, Long> offsets =
            new TreeMap<>(Comparator.comparing(TopicPartition::topic).thenComparing(TopicPartition::partition));
    private final Set<String> topics = new TreeSet<>();

    /** Works out what is to be done, and changes nothing. */
    public Reset(Plan plan, LiveSurroundings surroundings, Start start) {
        this.group = PipelineGroup.of(plan, surroundings);
        group.requireStopped("before a reset");
        this.layoutTopic = new LayoutTopic(group);
        // A list of topics leaves out those that we may not see, so their state would silently outlive the reset.
        this.layout = group.cluster().describe(layoutTopic.name()).isPresent() ? layoutTopic.read() : Layout.NONE;
        group.sourceTopics().forEach(topic -> offsets.putAll(group.offsetsAt(topic, start)));
        layout.steps().forEach((id, step) -> {
            topics.add(group.topics().changelog(id));
            if (step.shuffled() != null) {
                topics.add(group.topics().shuffle(id));
            }
        });
        topics.removeIf(topic -> group.cluster().describe(topic).isEmpty());
    }

    /** What {@link #apply} will do, a line for each change. */
    public List<String> describe() {
        Map<TopicPartition, Long> committed = group.committed();
        return Stream.concat(
                        offsets.entrySet().stream()
                                .map(to -> "move %s, partition %s, from %s to offset %s"
                                        .formatted(
                                                to.getKey().topic(),
                                                to.getKey().partition(),
                                                committed.containsKey(to.getKey())
                                                        ? "offset " + committed.get(to.getKey())
                                                        : "nowhere",
                                                to.getValue())),
                        topics.stream().map(topic -> "delete the topic " + topic))
                .toList();
    }

    /** Marks the layout first, so that no copy starts from a reset that was cut short. */
    public void apply() {
        group.requireStopped("before a reset");
        boolean stores = !layout.equals(Layout.NONE);
        if (stores) {
            layoutTopic.write(layout.duringReset());
        }
        if (stores) {
            // Also those on a replay topic, whose offsets stay.
            group.editNotes(notes -> notes.byChannel().clear());
        }
        group.commit(offsets);
        group.delete(topics);
        if (stores) {
            layoutTopic.write(layout.afterReset());
        }
    }
}
