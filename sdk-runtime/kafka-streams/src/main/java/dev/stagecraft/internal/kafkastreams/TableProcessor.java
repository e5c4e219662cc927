package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.sources.TopicTable;
import dev.stagecraft.internal.core.surroundings.Message;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Keeps a global store from a table's topic. Kafka Streams brings it up to date before any task starts. */
final class TableProcessor implements Processor<byte[], byte[], Void, Void> {
    private final Deployment deployment;
    private final TopicSource table;
    private @Nullable ProcessorContext<Void, Void> context;
    private @Nullable KeyValueStore<Bytes, byte[]> store;

    TableProcessor(Deployment deployment, TopicSource table) {
        this.deployment = deployment;
        this.table = table;
    }

    @Override
    public void init(ProcessorContext<Void, Void> context) {
        this.context = context;
        this.store = context.getStateStore(OwnTopics.tableStore(table.topic()));
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata place = requireNonNull(context).recordMetadata().orElseThrow();
        RecordPosition position =
                new RecordPosition(table.topic(), place.partition(), place.offset(), record.timestamp(), false);
        Message message = new Message(
                table.topic(),
                TableConsumer.keyOf(record.key()),
                record.value(),
                KafkaMessages.fromKafka(record.headers()),
                record.timestamp());
        try {
            deployment
                    .runtime()
                    .updateTable(
                            new TopicTable.Copy(key -> requireNonNull(store).get(Bytes.wrap(key)), (key, value) -> {
                                requireNonNull(store).put(Bytes.wrap(key), value);
                                deployment.tables().changed(table.topic(), key);
                            }),
                            table,
                            message,
                            position);
        } catch (RunFailedException e) {
            throw deployment.gate().fail(e);
        }
    }
}
