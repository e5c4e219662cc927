package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.core.failures.RunFailedException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Kafka Streams has no hook before a commit, but under both guarantees it flushes its producer first, on the committing
 * thread. This producer passes that flush through the gate. Dead letters that arise in it cannot be forwarded, and no
 * transaction may be open for them yet, so they are sent here.
 */
final class GatedProducer extends KafkaProducer<byte[], byte[]> {
    private final CommitGate gate;
    private final boolean transactional;
    private boolean sentInTransaction;

    GatedProducer(Map<String, Object> settings, CommitGate gate) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.gate = gate;
        this.transactional = settings.containsKey(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    }

    @Override
    public void flush() {
        gate.beforeCommit(super::flush);
        if (!transactional) {
            sendLateLetters().forEach(this::await);
        }
    }

    @Override
    public void beginTransaction() {
        super.beginTransaction();
        sentInTransaction = false;
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, @Nullable Callback callback) {
        sentInTransaction = true;
        return super.send(record, callback);
    }

    /**
     * A letter that fails to arrive fails the transaction. One that holds nothing new never reaches the broker, so a task can
     * look at its clock without writing. One that holds messages has offsets too, since those fence a copy that was replaced.
     */
    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        gate.requireFlushed();
        sendLateLetters();
        Map<TopicPartition, OffsetAndMetadata> news = gate.ofThisThread().completed(offsets, sentInTransaction);
        if (!news.isEmpty()) {
            super.sendOffsetsToTransaction(news, group);
        }
    }

    @Override
    public void commitTransaction() {
        gate.requireFlushed();
        super.commitTransaction();
    }

    private List<Future<RecordMetadata>> sendLateLetters() {
        return gate.ofThisThread().takeLateLetters().stream()
                .map(letter -> send(KafkaMessages.toRecord(letter)))
                .toList();
    }

    private void await(Future<RecordMetadata> sent) {
        try {
            sent.get();
        } catch (ExecutionException | InterruptedException e) {
            throw gate.fail(RunFailedException.of(
                    "a dead letter did not arrive", new TransientException(String.valueOf(e.getMessage()), e)));
        }
    }
}
