package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.internal.connections.BoundedConsumer;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the topics of tables. Kafka Streams loads no message without a key into one, and a truncate has none. */
final class TableConsumer extends BoundedConsumer {
    /** No feed has such a key. */
    private static final byte[] NO_KEY = "\0no key".getBytes(UTF_8);

    private final Set<String> changeTopics;

    TableConsumer(Map<String, Object> settings, Plan plan) {
        super(settings);
        this.changeTopics = plan.tables().values().stream()
                .filter(table -> table.shape().changeData())
                .map(TopicSource::topic)
                .collect(toSet());
    }

    /** The key as the topic has it. */
    static byte @Nullable [] keyOf(byte @Nullable [] given) {
        return Arrays.equals(given, NO_KEY) ? null : given;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        ConsumerRecords<byte[], byte[]> fetched = super.poll(timeout);
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> keyed = new HashMap<>();
        fetched.partitions()
                .forEach(partition -> keyed.put(
                        partition,
                        changeTopics.contains(partition.topic())
                                ? fetched.records(partition).stream()
                                        .map(TableConsumer::withKey)
                                        .toList()
                                : fetched.records(partition)));
        return new ConsumerRecords<>(keyed, fetched.nextOffsets());
    }

    private static ConsumerRecord<byte[], byte[]> withKey(ConsumerRecord<byte[], byte[]> change) {
        return change.key() != null
                ? change
                : new ConsumerRecord<>(
                        change.topic(),
                        change.partition(),
                        change.offset(),
                        change.timestamp(),
                        change.timestampType(),
                        NO_KEY.length,
                        change.serializedValueSize(),
                        NO_KEY,
                        change.value(),
                        change.headers(),
                        change.leaderEpoch());
    }
}
