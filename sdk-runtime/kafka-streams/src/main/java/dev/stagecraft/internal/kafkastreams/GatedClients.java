package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.BoundedConsumer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.KafkaClientSupplier;

/** The clients of Kafka Streams. */
final class GatedClients implements KafkaClientSupplier {
    private final Deployment deployment;
    private final String identity;
    private final Map<String, GatedProducer> producersByThread = new ConcurrentHashMap<>();

    /** @param identity of this copy, and the same after a restart */
    GatedClients(Deployment deployment, String identity) {
        this.deployment = deployment;
        this.identity = identity;
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        Map<String, Object> settings = new HashMap<>(config);
        // Streams makes the id anew for each run of a pipeline without state. With the dead process's id, its open
        // transaction ends at once, and not when it times out.
        settings.computeIfPresent(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                (name, id) -> deployment.group().name() + "-" + identity
                        + id.toString().substring(id.toString().lastIndexOf('-')));
        GatedProducer producer = new GatedProducer(settings, deployment);
        producersByThread.put(String.valueOf(settings.get(ProducerConfig.CLIENT_ID_CONFIG)), producer);
        return producer;
    }

    /** Wakes the threads that wait for messages which will never arrive. */
    void abandonSends() {
        producersByThread.values().forEach(producer -> producer.close(Duration.ZERO));
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new GatedConsumer(config, deployment);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return new BoundedConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return new TableConsumer(config, deployment.plan());
    }
}
