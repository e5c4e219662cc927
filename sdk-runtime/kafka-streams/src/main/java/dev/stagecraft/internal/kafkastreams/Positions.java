package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a pipeline stands in each partition that it reads, before a copy starts. Kafka's consumer takes a position that is
 * missing or out of range for a first run. Here it is restored, or the run is refused.
 */
final class Positions {
    private static final Logger LOG = LoggerFactory.getLogger(Positions.class);

    private final PipelineGroup group;
    private final KeptOffsets keeper;
    private final Map<String, TopicStamp> stamps;
    private final List<TopicPartition> partitions;
    private final Map<TopicPartition, Long> firsts;
    private final Map<TopicPartition, OffsetAndMetadata> committed;
    private final Map<TopicPartition, Long> ends;
    private final Map<TopicPartition, OffsetAndMetadata> kept;
    private final boolean wasStopped;

    /** Those that the pipeline has had, whether or not the group still has them. */
    private final Map<TopicPartition, OffsetAndMetadata> known = new HashMap<>();

    /** Looks, and writes nothing. */
    Positions(PipelineGroup group, Collection<String> ownInputs) {
        this.group = group;
        this.keeper = new KeptOffsets(group);
        Set<String> topics = new HashSet<>(ownInputs);
        topics.retainAll(group.cluster().topics());
        topics.addAll(group.sourceTopics());
        Map<String, TopicDescription> described = group.describe(topics);
        this.stamps = described.values().stream().collect(toMap(TopicDescription::name, group::stampOf));
        this.partitions = PipelineGroup.partitionsIn(described.values());
        // In this order, the progress of a running copy never looks like a gap, or like a position that was set back.
        this.wasStopped = !group.hasMembers();
        Map<TopicPartition, OffsetAndMetadata> keptBefore = wasStopped ? keeper.read() : Map.of();
        this.firsts = group.offsetsAt(partitions, Start.End.EARLIEST);
        this.committed = group.offsets();
        this.ends = group.offsetsAt(partitions, Start.End.LATEST);
        boolean lacksAny = partitions.stream()
                .anyMatch(partition ->
                        !committed.containsKey(partition) && (isSource(partition) || endOf(partition) > 0));
        this.kept = lacksAny && !wasStopped ? keeper.read() : keptBefore;
        known.putAll(kept);
        known.putAll(committed);
        // The pipeline deletes its own topics when it drops what they hold.
        known.entrySet()
                .removeIf(had -> !ends.containsKey(had.getKey())
                        || (!isSource(had.getKey()) && isOfEarlierTopic(had.getKey(), had.getValue())));
    }

    /** Whether there is input, and no word of how far any was read: as before a first run, or after all was lost. */
    boolean areUnknown() {
        return committed.isEmpty()
                && kept.isEmpty()
                && partitions.stream().anyMatch(partition -> isSource(partition) && endOf(partition) > 0);
    }

    Map<TopicPartition, OffsetAndMetadata> known() {
        return known;
    }

    /** @throws ConfigurationException if a topic no longer holds all that the pipeline has yet to read */
    void requireNoGap() {
        List<Gap> gaps = gaps();
        if (!gaps.isEmpty()) {
            throw Gap.refusal(gaps);
        }
    }

    /**
     * Gives every partition a committed position, beyond its gap if it has one.
     *
     * @return whether the offsets are kept in a topic too
     */
    boolean settle() {
        Start start = Start.parse(group.settings().start());
        Map<TopicPartition, OffsetAndMetadata> all = new HashMap<>(known);
        for (TopicSource source : group.sources()) {
            // A topic that has come to match a pattern since is read from its beginning.
            boolean isBegun = Stream.concat(committed.keySet().stream(), kept.keySet().stream())
                    .anyMatch(partition -> source.topics().includes(partition.topic()));
            if (!isBegun && start != Start.End.EARLIEST) {
                List<TopicPartition> own = partitions.stream()
                        .filter(partition -> source.topics().includes(partition.topic()))
                        .toList();
                group.offsetsAt(own, start).forEach((partition, at) -> all.put(partition, new OffsetAndMetadata(at)));
            }
        }
        // Without an offset, a partition is read from its beginning anyway.
        Set<TopicPartition> unset = new HashSet<>(all.keySet());
        unset.removeIf(partition -> committed.containsKey(partition)
                || Objects.equals(
                        firsts.get(partition),
                        requireNonNull(all.get(partition)).offset()));
        if (unset.stream().anyMatch(known::containsKey)) {
            LOG.info("The group lacks offsets; going on from those in the topic {}", keeper.name());
        }
        if (wasStopped) {
            followRewinds();
            forgetDeletedTopics();
        }
        Map<TopicPartition, OffsetAndMetadata> beyondGaps = new HashMap<>();
        for (Gap gap : gaps()) {
            gap.logAsAccepted();
            OffsetAndMetadata had = known.get(gap.partition());
            beyondGaps.put(gap.partition(), new OffsetAndMetadata(gap.next(), had == null ? "" : had.metadata()));
        }
        if (!beyondGaps.isEmpty()) {
            move(beyondGaps, "before accepting a gap");
        }
        all.putAll(beyondGaps);
        firsts.forEach((partition, first) -> all.putIfAbsent(partition, new OffsetAndMetadata(first)));

        Map<TopicPartition, OffsetAndMetadata> missing = stamped(all);
        boolean areKept = keeper.write(KeptOffsets.Kind.START, missing);
        missing.keySet().removeIf(partition -> committed.containsKey(partition) || beyondGaps.containsKey(partition));
        if (!group.commit(missing) && !unset.isEmpty()) {
            throw group.stillRunning("before starting one that has to set its positions");
        }
        return areKept;
    }

    /** Someone has set the group's offsets back by hand. */
    private void followRewinds() {
        Map<TopicPartition, OffsetAndMetadata> rewound = new HashMap<>(known);
        rewound.entrySet()
                .removeIf(now -> now.getValue().offset()
                        >= kept.getOrDefault(now.getKey(), now.getValue()).offset());
        keeper.replace(rewound);
    }

    /** Topics come and go under a pattern, so that is no reason to stop. */
    private void forgetDeletedTopics() {
        List<TopicPartition> gone = kept.keySet().stream()
                .filter(partition -> isSource(partition) && !stamps.containsKey(partition.topic()))
                .toList();
        if (!gone.isEmpty()) {
            LOG.warn(
                    "Source topics were deleted while the pipeline was stopped, with anything that it had not read in them: {}",
                    gone.stream().map(TopicPartition::topic).distinct().sorted().toList());
            keeper.forget(gone);
        }
    }

    /** Sets the positions of a stopped pipeline. */
    void move(Map<TopicPartition, OffsetAndMetadata> offsets, String purpose) {
        group.requireStopped(purpose);
        Map<TopicPartition, OffsetAndMetadata> stamped = stamped(offsets);
        keeper.replace(stamped);
        if (!group.commit(stamped)) {
            throw group.stillRunning(purpose);
        }
    }

    /** The known positions, with changes to the notes that their tasks have committed. */
    Map<TopicPartition, OffsetAndMetadata> withNotes(Consumer<TaskNotes> edit) {
        Map<TopicPartition, OffsetAndMetadata> edited = new HashMap<>(known);
        edited.replaceAll((partition, offset) -> OffsetNotes.edited(partition, offset, edit));
        return edited;
    }

    private List<Gap> gaps() {
        Set<String> keptTopics =
                kept.keySet().stream().map(TopicPartition::topic).collect(toSet());
        List<Gap> gaps = new ArrayList<>();
        for (TopicPartition partition : partitions) {
            OffsetAndMetadata had = known.get(partition);
            long first = requireNonNull(firsts.get(partition));
            if (had != null && isOfEarlierTopic(partition, had)) {
                gaps.add(Gap.ofReplacedTopic(partition, had.offset(), first));
            } else if (had != null) {
                boolean isSameTopic = TopicStamp.on(had).isKnownToBe(stampOf(partition));
                Gap.between(partition, had.offset(), first, endOf(partition), isSameTopic)
                        .ifPresent(gaps::add);
            } else if (isSource(partition) && keptTopics.contains(partition.topic())) {
                // It was added after the last start, so all that it has ever held is unread.
                Gap.between(partition, 0, first, endOf(partition), true).ifPresent(gaps::add);
            }
        }
        return gaps;
    }

    private Map<TopicPartition, OffsetAndMetadata> stamped(Map<TopicPartition, OffsetAndMetadata> offsets) {
        Map<TopicPartition, OffsetAndMetadata> stamped = new HashMap<>(offsets);
        stamped.replaceAll((partition, offset) -> stampOf(partition).putOn(offset));
        return stamped;
    }

    private boolean isOfEarlierTopic(TopicPartition partition, OffsetAndMetadata offset) {
        return TopicStamp.on(offset).isReplacedBy(stampOf(partition));
    }

    /** As of this look. */
    Map<String, TopicStamp> stamps() {
        return stamps;
    }

    private TopicStamp stampOf(TopicPartition partition) {
        return requireNonNull(stamps.get(partition.topic()));
    }

    private boolean isSource(TopicPartition partition) {
        return group.plan().sourceOf(partition.topic()).isPresent();
    }

    private long endOf(TopicPartition partition) {
        return requireNonNull(ends.get(partition));
    }
}
