package dev.stagecraft.internal.connections;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * A consumer whose polls are bounded by what their messages unpack to. Kafka bounds a fetch by its compressed bytes and a
 * poll by its count of messages, so a megabyte of zstd can fill the heap.
 */
public class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final long POLL_BYTES = Math.min(HEAP / 64, 32 << 20);
    private static final long FETCH_BYTES = Math.min(HEAP / 32, ConsumerConfig.DEFAULT_FETCH_MAX_BYTES);

    private final Allowance allowance;

    public BoundedConsumer(Map<String, Object> settings) {
        this(new HashMap<>(settings), new Allowance());
    }

    private BoundedConsumer(Map<String, Object> settings, Allowance allowance) {
        super(withFetchLimit(settings), new ByteArrayDeserializer(), allowance);
        this.allowance = allowance;
    }

    private static Map<String, Object> withFetchLimit(Map<String, Object> settings) {
        settings.putIfAbsent(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, Long.toString(FETCH_BYTES));
        return settings;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        allowance.left = POLL_BYTES;
        return super.poll(timeout);
    }

    /**
     * The consumer unpacks one message at a time. When a deserializer refuses one, the poll returns those before it, and the
     * next poll begins with that message.
     */
    private static final class Allowance implements Deserializer<byte[]> {
        long left;

        @Override
        public byte @Nullable [] deserialize(String topic, byte @Nullable [] value) {
            if (left <= 0) {
                throw new SerializationException("no fault: this poll is full, and the next one takes the message");
            }
            left -= value == null ? 0 : value.length;
            return value;
        }
    }
}
