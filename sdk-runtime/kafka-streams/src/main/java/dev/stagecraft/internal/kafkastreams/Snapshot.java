package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.local.LocalChains;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.state.ByteStore;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * A pipeline as it was between two commits: its positions, its stores, and the events in its shuffles. Another host can go on
 * from there, while the pipeline itself runs on. It writes nothing.
 */
public final class Snapshot {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(20);

    /** In place of the number of a message's events that are done. */
    private static final int WATERMARK = -1;

    private final PipelineGroup group;
    private final Map<TopicPartition, OffsetAndMetadata> positions;
    private final ChainPartitions partitions;
    private final Map<TopicPartition, Long> ends = new HashMap<>();

    /**
     * @throws ProblemsException if the plan does not fit what is stored
     * @throws TransientException if the pipeline is never between two commits
     */
    public Snapshot(Plan plan, LiveSurroundings surroundings, RunOptions options) {
        this.group = PipelineGroup.of(plan, surroundings);
        Takeover takeover = new Takeover(group, options.discardable(), options.keepingRows());
        this.partitions = new ChainPartitions(takeover.partitions());
        Positions known = new Positions(group, takeover.ownInputs());
        if (known.areUnknown()) {
            EarlierRun.requireNone(group, takeover.ownTopics(), Optional.empty());
        }
        if (!options.acceptsGaps()) {
            known.requireNoGap();
        }
        this.positions = new HashMap<>(known.known());
        Set<String> existing = group.cluster().topics();
        List<TopicPartition> own = group.partitionsOf(takeover.ownTopics().stream()
                .filter(topic -> takeover.keeps(topic) && existing.contains(topic))
                .collect(toSet()));
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!own.isEmpty() && !cut(own)) {
            if (Instant.now().isAfter(deadline)) {
                throw new TransientException(
                        "the pipeline is so busy that a transaction is always open, so its state cannot be copied"
                                + " as of one moment; try again once it has caught up, stop it, or start with empty state by --from");
            }
            LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
        }
    }

    /** Says whether no transaction was open, and none committed, while it looked. */
    private boolean cut(List<TopicPartition> own) {
        List<TopicPartition> inputs = Stream.concat(
                        group.partitionsOf(Set.copyOf(group.sourceTopics())).stream(), own.stream())
                .toList();
        Map<TopicPartition, OffsetAndMetadata> before = group.settledOffsets(inputs);
        ends.putAll(group.offsetsAt(own, Start.End.LATEST));
        Map<TopicPartition, OffsetSpec> latest =
                own.stream().collect(toMap(partition -> partition, partition -> OffsetSpec.latest()));
        boolean isStill = group
                .cluster()
                .ask(admin -> admin.listOffsets(latest, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                        .all())
                .entrySet()
                .stream()
                .allMatch(stable -> Objects.equals(
                        ends.get(stable.getKey()), stable.getValue().offset()));
        positions.putAll(before);
        return isStill && before.equals(group.settledOffsets(inputs));
    }

    public ChainPartitions partitions() {
        return partitions;
    }

    /** Where a source goes on. Without any, it has never been read. */
    public Map<TopicPartition, Long> positionsOf(TopicSource source) {
        return positions.entrySet().stream()
                .filter(position -> source.topics().includes(position.getKey().topic()))
                .collect(
                        toMap(Map.Entry::getKey, position -> position.getValue().offset()));
    }

    /**
     * Copies the stores, and the shuffles before Kafka Streams purges them. Gives what passes the shuffles' events to the chains.
     *
     * @param room holds those until then
     */
    public Consumer<LocalChains> restore(LocalState state, ByteStore room) {
        try (TopicReader reader = new TopicReader(group.cluster().connection())) {
            List<PlannedStep> shuffles = group.plan().shuffles();
            for (int i = 0; i < shuffles.size(); i++) {
                // The last come first, since their events are the oldest.
                copyShuffle(shuffles.get(i), shuffles.size() - i, reader, room);
            }
            group.plan().steps().stream()
                    .filter(group.plan()::hasStore)
                    .forEach(step -> copyStore(step, reader, state));
        }
        positions.forEach((partition, offset) -> group.originOf(partition.topic())
                .ifPresent(
                        origin -> OffsetNotes.read(partition, offset, state.notesOf(origin, partition.partition()))));
        return chains -> room.forEach((key, message) -> {
            ByteBuffer place = ByteBuffer.wrap(key);
            List<PlannedStep> shuffles = group.plan().shuffles();
            int done = place.getInt(key.length - Integer.BYTES);
            chains.resume(
                    shuffles.get(shuffles.size() - place.getInt()).id(),
                    place.getInt(),
                    done == WATERMARK
                            ? chain -> chain.receiveWatermark(message)
                            : chain -> chain.receive(message, done, Integer.MAX_VALUE));
        });
    }

    private void copyShuffle(PlannedStep step, int turn, TopicReader reader, ByteStore room) {
        Map<TopicPartition, Long> until = endsOf(group.topics().shuffle(step.id()));
        if (until.isEmpty()) {
            return;
        }
        Map<TopicPartition, Long> starts = new HashMap<>(until);
        starts.replaceAll((partition, end) -> Optional.ofNullable(positions.get(partition))
                .map(OffsetAndMetadata::offset)
                .orElse(0L));
        reader.readBetween(starts, until, received -> {
            byte[] place = ByteBuffer.allocate(3 * Integer.BYTES + Long.BYTES)
                    .putInt(turn)
                    .putInt(received.partition())
                    .putLong(received.offset())
                    .putInt(received.message().key() == null ? WATERMARK : eventsDoneOf(received))
                    .array();
            room.put(place, received.message().value());
        });
        group.offsetsAt(List.copyOf(starts.keySet()), Start.End.EARLIEST).forEach((partition, first) -> {
            long start = requireNonNull(starts.get(partition));
            if (first > start && !Objects.equals(until.get(partition), start)) {
                throw new TransientException(
                        "the pipeline purged " + partition + " while it was being copied; try again");
            }
        });
    }

    private int eventsDoneOf(TopicReader.Received received) {
        TopicPartition partition = new TopicPartition(received.message().topic(), received.partition());
        TaskNotes notes = TaskNotes.empty();
        Optional.ofNullable(positions.get(partition)).ifPresent(offset -> OffsetNotes.read(partition, offset, notes));
        return notes.get(TaskNotes.WHOLE_TASK, Note.PARTLY_DONE.key()) == received.offset()
                ? (int) notes.get(TaskNotes.WHOLE_TASK, Note.EVENTS_DONE.key())
                : 0;
    }

    private void copyStore(PlannedStep step, TopicReader reader, LocalState state) {
        Map<TopicPartition, Long> until = endsOf(group.topics().changelog(step.id()));
        if (!until.isEmpty()) {

            reader.readBetween(
                    group.offsetsAt(List.copyOf(until.keySet()), Start.End.EARLIEST),
                    until,
                    change -> state.bytesOf(step.id(), change.partition())
                            .put(
                                    requireNonNull(change.message().key()),
                                    change.message().value()));
        }
    }

    private Map<TopicPartition, Long> endsOf(String topic) {
        Map<TopicPartition, Long> own = new HashMap<>(ends);
        own.keySet().removeIf(partition -> !partition.topic().equals(topic));
        return own;
    }
}
