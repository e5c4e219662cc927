package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.connections.BoundedConsumer;
import java.time.Duration;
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

    GatedConsumer(Map<String, Object> settings, Deployment deployment) {
        super(withoutReset(settings));
        this.gate = deployment.gate();
        this.positions = deployment.positions();
        this.permits = deployment.plan().readOrder().heldBack().isEmpty() ? null : deployment.permits();
    }

    /** A missing offset then reaches Kafka Streams as an exception, and one that is out of range reaches {@link #poll}. */
    private static Map<String, Object> withoutReset(Map<String, Object> settings) {
        Map<String, Object> strict = new HashMap<>(settings);
        strict.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        return strict;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        gate.ofThisThread().consumer = this;
        try {
            ConsumerRecords<byte[], byte[]> records =
                    permits == null ? super.poll(timeout) : pollWithin(permits, timeout);
            if (!records.isEmpty()) {
                gate.guard(positions::admitRecords);
            }
            return records;
        } catch (OffsetOutOfRangeException e) {
            gate.guard(
                    () -> positions.beyondGaps(e.offsetOutOfRangePartitions()).forEach(this::seek));
            return ConsumerRecords.empty();
        }
    }

    /** Kafka Streams resumes partitions as it likes, so ours are paused only for the call. */
    private ConsumerRecords<byte[], byte[]> pollWithin(ReadPermits limits, Duration timeout) {
        Set<TopicPartition> waiting = new HashSet<>(limits.waiting());
        waiting.retainAll(assignment());
        waiting.removeAll(paused());
        pause(waiting);
        try {
            return putBack(
                    super.poll(waiting.isEmpty() ? timeout : Collections.min(List.of(timeout, WAIT_FOR_PERMIT))),
                    limits);
        } finally {
            waiting.retainAll(assignment());
            resume(waiting);
        }
    }

    private ConsumerRecords<byte[], byte[]> putBack(ConsumerRecords<byte[], byte[]> fetched, ReadPermits limits) {
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> admitted = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>(fetched.nextOffsets());
        for (TopicPartition partition : fetched.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> all = fetched.records(partition);
            long limit = limits.limitOf(partition);
            List<ConsumerRecord<byte[], byte[]>> early =
                    all.stream().takeWhile(record -> record.offset() < limit).toList();
            if (early.size() < all.size()) {
                ConsumerRecord<byte[], byte[]> first = all.get(early.size());
                OffsetAndMetadata position = new OffsetAndMetadata(first.offset(), first.leaderEpoch(), "");
                seek(partition, position);
                next.put(partition, position);
                limits.ask(partition, first.offset());
            }
            if (!early.isEmpty()) {
                admitted.put(partition, early);
            }
        }
        return new ConsumerRecords<>(admitted, next);
    }

    /** Kafka Streams does this wherever it finds no offset. */
    @Override
    public void seekToBeginning(Collection<TopicPartition> partitions) {
        gate.guard(() -> positions.requireNeverRead(partitions));
        super.seekToBeginning(partitions);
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
