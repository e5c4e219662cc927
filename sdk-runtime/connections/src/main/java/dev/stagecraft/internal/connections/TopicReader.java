package dev.stagecraft.internal.connections;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Looks at the committed messages of topics, outside any consumer group. For one thread. */
public final class TopicReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    /** A message and where it stands. */
    public record Received(int partition, long offset, Message message) {}

    private final KafkaConnection connection;
    private final KafkaConsumer<byte[], byte[]> consumer;

    public TopicReader(KafkaConnection connection) {
        Map<String, Object> settings = ClientSettings.common(connection);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        settings.putIfAbsent(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000);
        settings.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
        this.connection = connection;
        this.consumer = translating(() -> new BoundedConsumer(settings));
    }

    /**
     * Hands over a topic's messages from its beginning, for as long as {@code going} holds.
     *
     * @param follow whether to wait for more at the end that the topic has now
     */
    public void read(String topic, boolean follow, BooleanSupplier going, Consumer<Received> receiver) {
        begin(List.of(topic));
        poll(ends(), follow, going, receiver);
    }

    /** Turns to the beginning of some topics, and gives their partitions. */
    public List<TopicPartition> begin(List<String> topics) {
        return translating(() -> {
            List<TopicPartition> partitions = topics.stream()
                    .flatMap(topic -> consumer.partitionsFor(topic).stream())
                    .map(info -> new TopicPartition(info.topic(), info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            return partitions;
        });
    }

    /** Passes over what its partitions hold from before a start. */
    public void skipTo(Start start) {
        if (start == Start.End.EARLIEST) {
            return;
        }
        Map<TopicPartition, Long> offsets = new HashMap<>(ends());
        if (start instanceof Start.At at) {
            Map<TopicPartition, Long> times = new HashMap<>(offsets);
            times.replaceAll((partition, end) -> at.time().toEpochMilli());
            translating(() -> consumer.offsetsForTimes(times)).forEach((partition, first) -> {
                if (first != null) {
                    offsets.put(partition, first.offset());
                }
            });
        }
        offsets.forEach(consumer::seek);
    }

    /** Goes on from these offsets, in those partitions that it reads. */
    public void skipTo(Map<TopicPartition, Long> offsets) {
        consumer.assignment().stream()
                .filter(offsets::containsKey)
                .forEach(partition -> consumer.seek(partition, requireNonNull(offsets.get(partition))));
    }

    /** Where the partitions that it reads end now. */
    public Map<TopicPartition, Long> ends() {
        return translating(() -> consumer.endOffsets(consumer.assignment()));
    }

    /** Hands over what one poll gives from before these ends. Says false, and does nothing, once it has reached them all. */
    public boolean readSome(Map<TopicPartition, Long> ends, Consumer<Received> receiver) {
        if (translating(() -> hasReached(ends))) {
            return false;
        }
        Map<TopicPartition, Long> beyond = new HashMap<>();
        pollOnce(ends, () -> true, received -> {
            TopicPartition partition = new TopicPartition(received.message().topic(), received.partition());
            if (received.offset() < requireNonNull(ends.get(partition))) {
                receiver.accept(received);
            } else {
                beyond.putIfAbsent(partition, received.offset());
            }
        });
        beyond.forEach(consumer::seek);
        return true;
    }

    /** The first committed message of a topic, if it has any. */
    public Optional<Message> first(String topic) {
        List<Message> found = new ArrayList<>();
        read(topic, false, found::isEmpty, received -> found.add(received.message()));
        return found.stream().findFirst();
    }

    /** Goes on where {@link #read} has ended, and waits for more. */
    public void readOn(BooleanSupplier going, Consumer<Received> receiver) {
        poll(ends(), true, going, receiver);
    }

    /** Where it would read on in each of its partitions. */
    Map<TopicPartition, Long> positions() {
        return translating(
                () -> consumer.assignment().stream().collect(toMap(partition -> partition, consumer::position)));
    }

    /** Reads only these partitions from here on, from these offsets. */
    void turnTo(Map<TopicPartition, Long> offsets) {
        consumer.assign(offsets.keySet());
        skipTo(offsets);
    }

    /** Hands over the messages of some partitions from one offset up to, and without, another. */
    public void readBetween(
            Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends, Consumer<Received> receiver) {
        readBetween(starts, ends, () -> true, receiver);
    }

    void readBetween(
            Map<TopicPartition, Long> starts,
            Map<TopicPartition, Long> ends,
            BooleanSupplier going,
            Consumer<Received> receiver) {
        turnTo(starts);
        poll(ends, false, going, received -> {
            if (received.offset()
                    < requireNonNull(
                            ends.get(new TopicPartition(received.message().topic(), received.partition())))) {
                receiver.accept(received);
            }
        });
    }

    private void poll(
            Map<TopicPartition, Long> ends, boolean follow, BooleanSupplier going, Consumer<Received> receiver) {
        while (going.getAsBoolean() && (follow || !translating(() -> hasReached(ends)))) {
            pollOnce(ends, going, receiver);
        }
    }

    private void pollOnce(Map<TopicPartition, Long> ends, BooleanSupplier going, Consumer<Received> receiver) {
        var records = translating(() -> consumer.poll(POLL));
        if (records.isEmpty()) {
            // Polling waits out an outage in silence, while this call reports it.
            translating(() -> consumer.endOffsets(ends.keySet()));
        }
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (going.getAsBoolean()) {
                Message message = new Message(
                        record.topic(),
                        record.key(),
                        record.value(),
                        KafkaMessages.fromKafka(record.headers()),
                        record.timestamp());
                receiver.accept(new Received(record.partition(), record.offset(), message));
            }
        }
    }

    /**
     * The first offset, from the given one, that is not known to be free of committed messages. Transaction markers and
     * aborted messages take offsets too.
     */
    public long skipToMessage(TopicPartition partition, long from) {
        return translating(() -> {
            turnTo(Map.of(partition, from));
            var records = consumer.poll(POLL).records(partition);
            return records.isEmpty()
                    ? consumer.position(partition)
                    : records.get(0).offset();
        });
    }

    private boolean hasReached(Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    private <T> T translating(Supplier<T> call) {
        try {
            return call.get();
        } catch (KafkaException e) {
            throw KafkaFailures.translate(connection, e);
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
