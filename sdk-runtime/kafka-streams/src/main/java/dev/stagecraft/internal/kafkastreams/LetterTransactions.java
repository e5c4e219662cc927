package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.Causes;
import dev.stagecraft.internal.connections.ClientSettings;
import dev.stagecraft.internal.connections.KafkaFailures;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes replayed letters together with the notes of {@link SettledOffsets}. Every command that settles a pipeline's letters
 * has the same transactional id, so opening this aborts what an earlier one has open, and keeps it from committing again.
 */
final class LetterTransactions implements AutoCloseable {
    private final PipelineGroup group;
    private final KafkaProducer<byte[], byte[]> producer;
    private boolean isOpen;

    LetterTransactions(PipelineGroup group) {
        this.group = group;
        group.create(group.topics().replayed(), 1, LayoutTopic.COMPACTED);
        Map<String, Object> settings = ClientSettings.producing(group.cluster().connection());
        settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, group.topics().replayed());
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true");
        this.producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        try {
            producer.initTransactions();
        } catch (KafkaException e) {
            producer.close(Duration.ZERO);
            throw explain(e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A send that fails fails the commit.
    void send(ProducerRecord<byte[], byte[]> record) {
        try {
            if (!isOpen) {
                producer.beginTransaction();
                isOpen = true;
            }
            producer.send(record);
        } catch (KafkaException e) {
            throw explain(e);
        }
    }

    /** @param notes with null for a deletion */
    void commit(Map<String, @Nullable String> notes) {
        notes.forEach((key, value) -> send(new ProducerRecord<>(
                group.topics().replayed(), key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8))));
        if (isOpen) {
            try {
                producer.commitTransaction();
                isOpen = false;
            } catch (KafkaException e) {
                throw explain(e);
            }
        }
    }

    private RuntimeException explain(KafkaException failure) {
        if (Causes.include(failure, ProducerFencedException.class)
                || Causes.include(failure, InvalidProducerEpochException.class)) {
            return new TransientException(
                    "another replay or dismiss of this pipeline has taken over, or the transaction has timed out;"
                            + " the letters that this one has not committed still wait, so run it again",
                    failure);
        }
        return KafkaFailures.translate(group.cluster().connection(), failure);
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(5));
    }
}
