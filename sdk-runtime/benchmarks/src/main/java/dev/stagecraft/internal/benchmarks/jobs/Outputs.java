package dev.stagecraft.internal.benchmarks.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads what a contender has committed, and sums it up so that it can be compared with another's. */
final class Outputs implements AutoCloseable {
    /** @param hash of what the messages mean, in any order */
    record Digest(long messages, long hash) {}

    private final Bench bench;
    private final Job job;
    private final UnaryOperator<String> topicOf;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Meanings meanings;
    private final Map<String, Digest> streams = new HashMap<>();
    private final Map<String, Map<ByteBuffer, byte[]>> tables = new HashMap<>();

    Outputs(Bench bench, Job job, UnaryOperator<String> topicOf) {
        this.bench = bench;
        this.job = job;
        this.topicOf = topicOf;
        this.consumer = bench.consumerOf(job.outputs().stream().map(topicOf).toList());
        this.meanings = new Meanings(bench.servers.registry().url());
        job.tables().forEach(topic -> tables.put(topicOf.apply(topic), new HashMap<>()));
    }

    /**
     * Reads all that has been written, once it is committed, and gives the time at which the last of it reached the broker.
     *
     * @param checksValues false to count the messages of a stream without decoding them
     */
    long readOn(boolean checksValues, Runnable whileWaiting) throws Exception {
        Map<TopicPartition, ListOffsetsResultInfo> ends = bench.admin
                .listOffsets(consumer.assignment().stream()
                        .collect(toMap(partition -> partition, partition -> OffsetSpec.latest())))
                .all()
                .get();
        long latest = 0;
        while (ends.entrySet().stream()
                .anyMatch(
                        end -> consumer.position(end.getKey()) < end.getValue().offset())) {
            whileWaiting.run();
            for (ConsumerRecord<byte[], byte[]> message : consumer.poll(Duration.ofMillis(100))) {
                latest = Math.max(latest, message.timestamp());
                take(message, checksValues);
            }
        }
        return latest;
    }

    /** By output. A table's keys are left out, since each contender spells them in its own way. */
    Map<String, Digest> digests() {
        Map<String, Digest> all = new TreeMap<>();
        job.streams().forEach(topic -> all.put(topic, streams.getOrDefault(topicOf.apply(topic), new Digest(0, 0))));
        job.tables().forEach(topic -> {
            Collection<byte[]> rows =
                    requireNonNull(tables.get(topicOf.apply(topic))).values();
            all.put(
                    topic,
                    new Digest(
                            rows.size(),
                            rows.stream().mapToLong(meanings::hashOf).sum()));
        });
        return all;
    }

    private void take(ConsumerRecord<byte[], byte[]> message, boolean checksValues) {
        Map<ByteBuffer, byte[]> table = tables.get(message.topic());
        if (table != null) {
            table.compute(ByteBuffer.wrap(message.key()), (key, earlier) -> message.value());
            return;
        }
        long hash = checksValues ? (1 + 2L * Arrays.hashCode(message.key())) * meanings.hashOf(message.value()) : 0;
        streams.merge(
                message.topic(), new Digest(1, hash), (sum, one) -> new Digest(sum.messages() + 1, sum.hash() + hash));
    }

    @Override
    public void close() {
        consumer.close();
    }
}
