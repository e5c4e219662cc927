package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Gives each start of a task a fresh {@link ChainTask}, since Kafka Streams reuses a processor after a failed commit. */
final class ChainProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private final Deployment deployment;
    private final String origin;
    private @Nullable ChainTask task;

    ChainProcessor(Deployment deployment, String origin) {
        this.deployment = deployment;
        this.origin = origin;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        deployment.gate().guard(() -> task = ChainTask.open(deployment, origin, context));
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        deployment.gate().guard(() -> requireNonNull(task).process(Chunk.in(record)));
    }

    @Override
    public void close() {
        ChainTask closing = task;
        task = null;
        if (closing != null) {
            deployment.gate().guard(closing::close);
        }
    }
}
