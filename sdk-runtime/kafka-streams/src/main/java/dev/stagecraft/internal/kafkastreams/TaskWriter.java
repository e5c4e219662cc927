package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorNode;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.processor.internals.RecordCollector;

/**
 * Writes a task's messages into its transaction. It goes straight to the collector of Kafka Streams, since a processor cannot
 * forward while it is flushed for a commit.
 */
final class TaskWriter implements Sender {
    private static final String NODE = "output";

    private final InternalProcessorContext<?, ?> context;
    private final RecordCollector collector;
    private final ProcessorNode<?, ?, ?, ?> processor;
    private final Headers noHeaders = new RecordHeaders();

    TaskWriter(ProcessorContext<?, ?> context) {
        this.context = (InternalProcessorContext<?, ?>) context;
        this.processor = this.context.currentNode();
        this.collector = ((RecordCollector.Supplier) context).recordCollector();
    }

    /**
     * Readies Kafka Streams for a change of state, which it stamps after the record in hand. That may be none, or have a time
     * that a changelog refuses. Without a topic, the store is also spared noting the record's position.
     */
    void beforeChange() {
        context.setRecordContext(new ProcessorRecordContext(context.currentSystemTimeMs(), -1, -1, null, noHeaders));
    }

    /** For a call during a flush that Kafka Streams takes only from a processor at work. */
    void asProcessor(Runnable call) {
        ProcessorNode<?, ?, ?, ?> before = context.currentNode();
        context.setCurrentNode(processor);
        try {
            call.run();
        } finally {
            context.setCurrentNode(before);
        }
    }

    @Override
    public void send(Message message) {
        send(KafkaMessages.toRecord(message));
    }

    void send(ProducerRecord<byte[], byte[]> record) {
        try {
            collector.send(record.key(), record.value(), NODE, context, record);
        } catch (RuntimeException e) {
            throw new HostError(e);
        }
    }
}
