package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.connections.BoundedConsumer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The consumer of one thread of Kafka Streams. It moves no position unasked, and commits only through the gate. */
final class GatedConsumer extends BoundedConsumer {
    private static final Duration WAIT_FOR_PERMIT = Duration.ofMillis(20);

    private final CommitGate gate;
    private final PositionGuard positions;
    private final @Nullable ReadPermits permits;

    private final Pace pace;

    GatedConsumer(Map<String, Object> settings, Deployment deployment) {
        super(withoutReset(settings));
        this.gate = deployment.gate();
        this.positions = deployment.positions();

        this.pace = new Pace(deployment.shuffles());
        this.permits = deployment.plan().readOrder().heldBack().isEmpty() ? null : deployment.permits();
    }

    /** A missing offset then reaches Kafka Streams as an exception, and one that is out of range reaches {@link #poll}. */
    private static Map<String, Object> withoutReset(Map<String, Object> settings) {
        Map<String, Object> strict = new HashMap<>(settings);
        strict.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        return strict;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration longest) {
        CommitGate.ThreadWork work = gate.ofThisThread();
        work.consumer = this;
        Duration timeout = work.beforePoll(longest);
        try {
            ConsumerRecords<byte[], byte[]> records =
                    permits == null ? super.poll(timeout) : pollWithin(permits, timeout);
            if (!records.isEmpty()) {
                gate.guard(positions::admitRecords);
            }
            work.noteBacklog(nanosBehind(records));
            return inChunks(records);
        } catch (OffsetOutOfRangeException e) {
            gate.guard(
                    () -> positions.beyondGaps(e.offsetOutOfRangePartitions()).forEach(this::seek));
            return ConsumerRecords.empty();
        }
    }

    /** For the partitions that gave these, whose ends the fetch has just told. */
    private long nanosBehind(ConsumerRecords<byte[], byte[]> records) {
        long nanos = 0;
        for (TopicPartition partition : records.partitions()) {
            nanos += pace.nanosFor(partition.topic(), currentLag(partition).orElse(0));
        }
        return nanos;
    }

    Pace pace() {
        return pace;
    }

    /** Kafka Streams resumes partitions as it likes, so ours are paused only for the call. */
    private ConsumerRecords<byte[], byte[]> pollWithin(ReadPermits limits, Duration timeout) {
        Set<TopicPartition> waiting = new HashSet<>(limits.waiting());
        waiting.retainAll(assignment());
        waiting.removeAll(paused());
        pause(waiting);
        try {
            return super.poll(waiting.isEmpty() ? timeout : Collections.min(List.of(timeout, WAIT_FOR_PERMIT)));
        } finally {
            waiting.retainAll(assignment());
            resume(waiting);
        }
    }

    /** Puts back what may not be read yet, and what would take too long. */
    private ConsumerRecords<byte[], byte[]> inChunks(ConsumerRecords<byte[], byte[]> fetched) {
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> admitted = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>(fetched.nextOffsets());

        for (TopicPartition partition : fetched.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> all = fetched.records(partition);
            List<ConsumerRecord<byte[], byte[]>> chunks = new ArrayList<>();
            int taken = 0;
            for (Chunk chunk : pace.chunksOf(
                    permitted(partition, all), fetched.partitions().size())) {
                chunks.add(chunk.toRecord());
                taken += chunk.endedMessages();
            }
            if (taken < all.size()) {
                ConsumerRecord<byte[], byte[]> first = all.get(taken);
                OffsetAndMetadata position = new OffsetAndMetadata(first.offset(), first.leaderEpoch(), "");
                seek(partition, position);
                next.put(partition, position);
            }
            if (taken > 0) {
                admitted.put(partition, chunks);
            }
        }
        return new ConsumerRecords<>(admitted, next);
    }

    private List<ConsumerRecord<byte[], byte[]>> permitted(
            TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> all) {
        if (permits == null) {
            return all;
        }
        long limit = permits.limitOf(partition);
        List<ConsumerRecord<byte[], byte[]>> early =
                all.stream().takeWhile(record -> record.offset() < limit).toList();
        if (early.size() < all.size()) {
            permits.ask(partition, all.get(early.size()).offset());
        }
        return early;
    }

    /** Kafka Streams does this wherever it finds no offset. */
    @Override
    public void seekToBeginning(Collection<TopicPartition> partitions) {
        gate.guard(() -> {
            Map<TopicPartition, OffsetAndMetadata> committed = positions.committedAfterAll(partitions);
            super.seekToBeginning(partitions);
            committed.forEach(this::seek);
        });
    }

    /** Under at-least-once, Kafka Streams commits here. The kept offsets follow, so they are never ahead. */
    @Override
    public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
        gate.requireFlushed();
        CommitGate.ThreadWork work = gate.ofThisThread();
        Map<TopicPartition, OffsetAndMetadata> stamped = positions.stamped(offsets);
        work.waiting().during(() -> super.commitSync(stamped));
        positions.noteCommitted(offsets.keySet());
        work.noteCommitted();
        requireNonNull(work.producer).sendAll(positions.copiesOf(stamped));
    }
}
