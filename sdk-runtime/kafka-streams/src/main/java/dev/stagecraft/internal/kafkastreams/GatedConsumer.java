package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.connections.BoundedConsumer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** The consumer of one thread of Kafka Streams. It moves no position unasked, and commits only through the gate. */
final class GatedConsumer extends BoundedConsumer {
    private final CommitGate gate;
    private final PositionGuard positions;

    GatedConsumer(Map<String, Object> settings, Deployment deployment) {
        super(withoutReset(settings));
        this.gate = deployment.gate();
        this.positions = deployment.positions();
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
            ConsumerRecords<byte[], byte[]> records = super.poll(timeout);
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
