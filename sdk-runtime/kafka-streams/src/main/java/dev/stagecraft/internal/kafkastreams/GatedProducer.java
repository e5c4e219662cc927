package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.core.runtime.ServerWait;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Kafka Streams has no hook before a commit, but under both guarantees it flushes its producer first, on the committing
 * thread. This producer passes that flush through the gate. Every call that can block is timed.
 */
final class GatedProducer extends KafkaProducer<byte[], byte[]> {
    private final CommitGate gate;
    private final PositionGuard positions;

    private Set<TopicPartition> committing = Set.of();
    private boolean sentInTransaction;

    GatedProducer(Map<String, Object> settings, Deployment deployment) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.gate = deployment.gate();
        this.positions = deployment.positions();
    }

    @Override
    public void flush() {
        gate.ofThisThread().producer = this;
        gate.beforeCommit(() -> waiting().during(super::flush));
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
            return super.send(record, callback);
        } finally {
            waiting.end();
        }
    }

    /**
     * A transaction that holds nothing new never reaches the broker, so a task can
     * look at its clock without writing. One that holds messages has offsets too, since those fence a copy that was replaced.
     */
    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        gate.requireFlushed();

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

    @SuppressWarnings(
            "FutureReturnValueIgnored") // One that is lost fails its transaction, or leaves a kept offset behind.
    void sendAll(List<Message> messages) {
        messages.forEach(message -> send(KafkaMessages.toRecord(message)));
    }

    private ServerWait waiting() {
        return gate.ofThisThread().waiting();
    }
}
