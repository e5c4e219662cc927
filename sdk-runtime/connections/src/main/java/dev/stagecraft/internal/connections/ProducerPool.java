package dev.stagecraft.internal.connections;

import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.surroundings.SharedObjects;
import java.io.Closeable;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** One producer for each distinct configuration, made for its first user and closed with its last. */
final class ProducerPool {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

    private final SharedObjects<Map<String, Object>> producers = new SharedObjects<>();

    private record Pooled(KafkaProducer<byte[], byte[]> producer) implements Closeable {
        @Override
        public void close() {
            // What was to be committed has been flushed, so nothing is worth a longer wait.
            producer.close(CLOSE_TIMEOUT);
        }
    }

    /** @param patience for how long a message is tried, at least */
    Sender open(KafkaConnection connection, Duration patience) {
        Map<String, Object> settings = ClientSettings.producing(connection);
        settings.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, Long.toString(Math.max(20_000, patience.toMillis())));
        if (!settings.containsKey(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG)) {
            settings.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, "10000");
            settings.putIfAbsent(
                    ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Long.toString(Math.max(25_000, patience.toMillis())));
        }
        try {
            return new Share(
                    connection,
                    HostClassLoader.call(() -> producers.acquire(
                            settings,
                            Pooled.class,
                            () -> new Pooled(new KafkaProducer<>(
                                    settings, new ByteArraySerializer(), new ByteArraySerializer())))));
        } catch (Exception e) {
            throw KafkaFailures.translate(connection, e);
        }
    }

    /** One user's view of a producer. Its first failure is final: a later commit would cover the lost message. */
    private static final class Share implements Sender {
        private final KafkaConnection connection;
        private final SharedObjects.Lease<Pooled> lease;
        private final AtomicReference<@Nullable RunFailedException> failure = new AtomicReference<>();

        Share(KafkaConnection connection, SharedObjects.Lease<Pooled> lease) {
            this.connection = connection;
            this.lease = lease;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
        public void send(Message message) {
            throwIfFailed();
            String topic = message.topic();
            try {
                lease.value().producer().send(KafkaMessages.toRecord(message), (sent, problem) -> {
                    if (problem != null) {
                        fail(topic, problem);
                    }
                });
            } catch (RuntimeException e) {
                fail(topic, e);
                throwIfFailed();
            }
        }

        @Override
        public void flush() {
            throwIfFailed();
            lease.value().producer().flush();
            throwIfFailed();
        }

        @Override
        public void close() {
            try {
                lease.release();
            } catch (Exception e) {
                throw KafkaFailures.translate(connection, e);
            }
        }

        private void fail(String topic, Exception problem) {
            failure.compareAndSet(
                    null,
                    RunFailedException.of(
                            "a message to " + topic + " did not arrive", KafkaFailures.translate(connection, problem)));
        }

        private void throwIfFailed() {
            RunFailedException failed = failure.get();
            if (failed != null) {
                throw failed;
            }
        }
    }
}
