package dev.stagecraft.internal.kafkastreams;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive messages of one partition, which pass through Kafka Streams as one record, so that its queues, clocks and
 * sensors are paid for once. They ride in that record's only header. It has the offset of the first, which is what Kafka
 * Streams commits while it waits.
 *
 * @param part null unless it is only some events of one message of a shuffle
 */
record Chunk(
        List<ConsumerRecord<byte[], byte[]>> messages,
        @Nullable Part part) implements org.apache.kafka.common.header.Header {
    private static final String NAME = "chunk";

    /** From one position up to, and without, another. */
    record Part(int from, int until, boolean isLast) {}

    Chunk(List<ConsumerRecord<byte[], byte[]>> messages) {
        this(messages, null);
    }

    int endedMessages() {
        return part == null || part.isLast() ? messages.size() : 0;
    }

    static Chunk in(Record<?, ?> record) {
        return (Chunk) record.headers().lastHeader(NAME);
    }

    ConsumerRecord<byte[], byte[]> toRecord() {
        ConsumerRecord<byte[], byte[]> first = messages.get(0);
        return new ConsumerRecord<>(
                first.topic(),
                first.partition(),
                first.offset(),
                first.timestamp(),
                first.timestampType(),
                0,
                0,
                null,
                null,
                new RecordHeaders().add(this),
                first.leaderEpoch());
    }

    @Override
    public String key() {
        return NAME;
    }

    @Override
    public byte @Nullable [] value() {
        return null;
    }
}
