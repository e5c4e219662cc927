package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.runtime.ServerWait;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
 * transaction may be open for them yet, so they are sent here. Every call that can block is timed.
 */
final class GatedProducer extends KafkaProducer<byte[], byte[]> {
    private final CommitGate gate;
    private final PositionGuard positions;
    private final Set<String> changelogs;
    private final boolean transactional;
    private Set<TopicPartition> committing = Set.of();
    private boolean sentInTransaction;

    GatedProducer(Map<String, Object> settings, Deployment deployment) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.gate = deployment.gate();
        this.positions = deployment.positions();
        this.changelogs = deployment.changelogs();
        this.transactional = settings.containsKey(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    }

    @Override
    public void flush() {
        gate.ofThisThread().producer = this;
        gate.beforeCommit(() -> waiting().during(super::flush));
        if (!transactional) {
            List<Future<RecordMetadata>> letters = sendAll(gate.ofThisThread().takeLateLetters());
            waiting().during(() -> letters.forEach(this::await));
        }
    }

    @Override
    public void initTransactions() {
        waiting().during(super::initTransactions);
    }

    @Override
    public void beginTransaction() {
        super.beginTransaction();
        committing = Set.of();
        sentInTransaction = false;
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, @Nullable Callback callback) {
        sentInTransaction = true;
        ServerWait waiting = waiting();
        waiting.begin();
        try {
            return super.send(changelogs.contains(record.topic()) ? withPresentTime(record) : record, callback);
        } finally {
            waiting.end();
        }
    }

    /** Kafka Streams gives a change of state its record's time, which a source's topic may allow and a changelog refuse. */
    private static ProducerRecord<byte[], byte[]> withPresentTime(ProducerRecord<byte[], byte[]> change) {
        return new ProducerRecord<>(
                change.topic(), change.partition(), null, change.key(), change.value(), change.headers());
    }

    /**
     * A letter that fails to arrive fails the transaction. One that holds nothing new never reaches the broker, so a task can
     * look at its clock without writing. One that holds messages has offsets too, since those fence a copy that was replaced.
     */
    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        gate.requireFlushed();
        sendAll(gate.ofThisThread().takeLateLetters());
        Map<TopicPartition, OffsetAndMetadata> news =
                positions.stamped(gate.ofThisThread().completed(offsets, sentInTransaction));
        if (!news.isEmpty()) {
            sendAll(positions.copiesOf(news));
            waiting().during(() -> super.sendOffsetsToTransaction(news, group));
            committing = news.keySet();
        }
    }

    @Override
    public void commitTransaction() {
        gate.requireFlushed();
        waiting().during(super::commitTransaction);
        positions.noteCommitted(committing);
        gate.ofThisThread().noteCommitted();
    }

    @Override
    public void abortTransaction() {
        waiting().during(super::abortTransaction);
    }

    List<Future<RecordMetadata>> sendAll(List<Message> messages) {
        return messages.stream()
                .map(message -> send(KafkaMessages.toRecord(message)))
                .toList();
    }

    private ServerWait waiting() {
        return gate.ofThisThread().waiting();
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
