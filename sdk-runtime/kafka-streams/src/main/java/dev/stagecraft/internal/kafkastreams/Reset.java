package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.layout.Layout;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.Plan;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Rewinds a stopped pipeline, and drops all that it has stored. */
public final class Reset {
    private static final String PURPOSE = "before a reset";

    private final PipelineGroup group;
    private final Ownership ownership;
    private final Set<String> topics;
    private final Positions positions;
    private final Map<TopicPartition, Long> offsets =
            new TreeMap<>(Comparator.comparing(TopicPartition::topic).thenComparing(TopicPartition::partition));

    /** Works out what is to be done, and changes nothing. */
    public Reset(Plan plan, LiveSurroundings surroundings, Start start) {
        this.group = PipelineGroup.of(plan, surroundings);
        group.requireStopped(PURPOSE);
        // It fails if we may not see the topic. A list would leave it out, and the state would outlive the reset.
        group.cluster().describe(group.topics().layout());
        this.ownership = new Ownership(group);
        this.topics = Ownership.topicsOf(ownership.layout(), group.topics()).keySet();
        Set<String> existing = group.cluster().topics();
        List<String> replays = ReplayTopics.namesFor(group).values().stream()
                .filter(topic ->
                        existing.contains(topic) && ownership.obstacleTo(topic).isEmpty())
                .toList();
        this.positions = new Positions(group, replays);
        group.sourceTopics().forEach(topic -> offsets.putAll(group.offsetsAt(topic, start)));
        if (positions.areUnknown()) {
            // Otherwise every letter that was ever replayed would be delivered again.
            replays.forEach(topic -> offsets.putAll(group.offsetsAt(topic, Start.End.LATEST)));
        }
    }

    /** What {@link #apply} will do, a line for each change. */
    public List<String> describe() {
        Map<TopicPartition, OffsetAndMetadata> known = positions.known();
        return Stream.concat(
                        offsets.entrySet().stream()
                                .map(to -> "move %s, partition %s, from %s to offset %s"
                                        .formatted(
                                                to.getKey().topic(),
                                                to.getKey().partition(),
                                                Optional.ofNullable(known.get(to.getKey()))
                                                        .map(from -> "offset " + from.offset())
                                                        .orElse("nowhere"),
                                                to.getValue())),
                        topics.stream()
                                .filter(group.cluster().topics()::contains)
                                .map(topic -> ownership.isOwn(topic)
                                        ? "delete the topic " + topic
                                        : "leave the topic " + topic + " to the other pipeline that uses it"))
                .toList();
    }

    /** Marks the layout first, so that no copy starts from a reset that was cut short. */
    public void apply() {
        group.requireStopped(PURPOSE);
        LayoutTopic layoutTopic = new LayoutTopic(group);
        Layout layout = ownership.layout();
        // For a table, the layout says that its offsets were chosen, and are not those of an earlier reading as a
        // stream.
        boolean stores =
                !layout.equals(Layout.NONE) || !group.plan().sourceTables().isEmpty();
        if (stores) {
            layoutTopic.write(layout.duringReset());
        }
        // The offsets on a replay topic stay, without their notes.
        Map<TopicPartition, OffsetAndMetadata> next =
                positions.withNotes(notes -> notes.byChannel().clear());
        offsets.forEach((partition, offset) -> next.put(partition, new OffsetAndMetadata(offset)));
        positions.move(next, PURPOSE);
        ownership.delete(topics);
        if (stores) {
            layoutTopic.write(layout.afterReset());
        }
    }
}
