package dev.stagecraft.internal.connections;

import dev.stagecraft.api.Header;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** Turns our messages and headers into Kafka's, and back. */
public final class KafkaMessages {
    private KafkaMessages() {}

    public static Headers toKafka(List<Header> headers) {
        Headers converted = new RecordHeaders();
        for (Header header : headers) {
            converted.add(header.getName(), header.getValue());
        }
        return converted;
    }

    public static List<Header> fromKafka(Headers headers) {
        var all = headers.toArray();
        return all.length == 0
                ? List.of()
                : Arrays.stream(all)
                        .map(header -> Header.of(header.key(), header.value()))
                        .toList();
    }

    public static ProducerRecord<byte[], byte[]> toRecord(Message message) {
        return new ProducerRecord<>(
                message.topic(),
                null,
                message.timestamp(),
                message.key(),
                message.value(),
                message.headers().isEmpty() ? null : toKafka(message.headers()));
    }
}
