package dev.stagecraft.internal.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.stagecraft.internal.sandbox.KafkaBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes and reads a broker's topics with Kafka's own clients, and none of the product's code. */
public final class Topics implements AutoCloseable {
    private final String bootstrapServers;
    private final Admin admin;
    private final KafkaProducer<byte[], byte[]> producer;

    public Topics(KafkaBroker broker) {
        this(broker.bootstrapServers());
    }

    public Topics(String bootstrapServers) {
        this.bootstrapServers = bootstrapServers;
        this.admin = Admin.create(settings(Map.of()));
        this.producer = newProducer(Map.of());
    }

    /** Creates a topic with one partition, and returns its unique name. */
    public String create(String prefix) {
        return create(prefix, 1);
    }

    /** Creates a topic, and returns its unique name. */
    public String create(String prefix, int partitions) {
        return create(new NewTopic(Unique.name(prefix), partitions, (short) 1));
    }

    /** Creates exactly this topic, and returns its name once every partition has a leader. */
    public String create(NewTopic topic) {
        answer(admin.createTopics(List.of(topic)).all());
        await().dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(RunningCommand.PATIENCE)
                .until(() -> names().contains(topic.name()));
        answer(admin.listOffsets(IntStream.range(0, topic.numPartitions())
                        .boxed()
                        .collect(toMap(
                                number -> new TopicPartition(topic.name(), number), unused -> OffsetSpec.latest())))
                .all());
        return topic.name();
    }

    public int partitions(String topic) {
        return answer(admin.describeTopics(List.of(topic)).allTopicNames())
                .get(topic)
                .partitions()
                .size();
    }

    /** How many of a pipeline's transactions have begun and not ended. */
    public long openTransactions(String pipeline) {
        return answer(admin.listTransactions().all()).stream()
                .filter(listing -> listing.transactionalId().startsWith(pipeline + "-")
                        && listing.state() == TransactionState.ONGOING)
                .count();
    }

    public Set<String> names() {
        return answer(admin.listTopics().names());
    }

    /** Sends each text as the value of a message without a key. */
    public void send(String topic, String... values) {
        send(Stream.of(values).map(value -> message(topic, null, value)).toList());
    }

    /** Sends messages in order, and returns when the broker has them. */
    public void send(List<ProducerRecord<byte[], byte[]>> messages) {
        List<Future<RecordMetadata>> sent =
                messages.stream().map(producer::send).toList();
        sent.forEach(Topics::answer);
    }

    /** A message of UTF-8 text. Key and value may be null. */
    public static ProducerRecord<byte[], byte[]> message(String topic, String key, String value) {
        return new ProducerRecord<>(
                topic, key == null ? null : key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8));
    }

    /** Every committed message, by partition and then offset. It stops at a transaction that is still open. */
    public List<Received> read(String topic) {
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                settings(Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", "20")),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            assertThat(partitions).as("the partitions of %s", topic).isNotEmpty();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(20)).forEach(records::add);
            }
            records.sort(Comparator.comparingInt(ConsumerRecord::partition));
            return records.stream().map(Received::new).toList();
        }
    }

    /** The values of {@link #read} as text, with null for a tombstone. */
    public List<String> values(String topic) {
        return read(topic).stream().map(Received::value).toList();
    }

    /** The next offset that a group would read, for each partition in which it has committed. */
    public Map<Integer, Long> committedOffsets(String group, String topic) {
        return answer(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()).entrySet().stream()
                .filter(entry -> entry.getKey().topic().equals(topic) && entry.getValue() != null)
                .collect(toMap(
                        entry -> entry.getKey().partition(),
                        entry -> entry.getValue().offset()));
    }

    public boolean hasCommittedARecord(String group, String topic) {
        return committedOffsets(group, topic).values().stream().anyMatch(offset -> offset > 0);
    }

    /** A producer with more settings, such as a {@code transactional.id}. The caller closes it. */
    public KafkaProducer<byte[], byte[]> newProducer(Map<String, String> more) {
        return new KafkaProducer<>(settings(more), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** For what the other methods do not cover. It stays open. */
    public Admin admin() {
        return admin;
    }

    @Override
    public void close() {
        // No waiting, since the broker may be down.
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }

    /** The result of a call to the broker. */
    public static <T> T answer(Future<T> call) {
        try {
            return call.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private Map<String, Object> settings(Map<String, String> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", bootstrapServers);
        return settings;
    }
}
