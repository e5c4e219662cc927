package dev.stagecraft.internal.kafkastreams;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/**
 * The clients of Kafka Streams.
 *
 * @param identity of this copy, and the same after a restart
 */
record GatedClients(CommitGate gate, String identity) implements KafkaClientSupplier {
    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        Map<String, Object> settings = new HashMap<>(config);
        // Streams makes the id anew for each run of a pipeline without state. With the dead process's id, its open
        // transaction ends at once, and not when it times out.
        settings.computeIfPresent(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                (name, id) -> identity + id.toString().substring(id.toString().lastIndexOf('-')));
        return new GatedProducer(settings, gate);
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            /** Under at-least-once, Kafka Streams commits here. */
            @Override
            public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
                gate.requireFlushed();
                super.commitSync(offsets);
            }
        };
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return getConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return getConsumer(config);
    }
}
