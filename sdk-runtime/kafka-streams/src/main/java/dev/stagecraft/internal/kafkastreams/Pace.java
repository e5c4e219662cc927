package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.core.stored.ShuffleMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * How long one thread has lately taken for an event of each topic. Kafka Streams counts records to decide when to look at its
 * clock and commit, and one of ours can hold many events, so we count time.
 */
final class Pace {
    private static final long NANOS_FOR_A_CHUNK = TimeUnit.MILLISECONDS.toNanos(1);

    /** A message that takes longer is cut up, so that a commit can come between its events. */
    private static final long NANOS_FOR_A_MESSAGE = TimeUnit.MILLISECONDS.toNanos(20);

    /** Far below a transaction's limit. */
    private static final long NANOS_FOR_A_POLL = TimeUnit.SECONDS.toNanos(1);

    /** A poll then takes as many events as Kafka Streams would take records. */
    private static final double UNKNOWN = NANOS_FOR_A_POLL / 1000.0;

    private static final long NANOS_FOR_EVER = TimeUnit.DAYS.toNanos(30);

    /** The weight that the past keeps with each chunk. */
    private static final double MEMORY = 0.9;

    private record Work(double nanos, double events, double messages) {}

    private final Map<String, Work> byTopic = new HashMap<>();
    private final Set<String> shuffles;

    /** @param shuffles the topics whose messages can hold several events */
    Pace(Set<String> shuffles) {
        this.shuffles = shuffles;
    }

    void note(Chunk chunk, long nanos) {
        Chunk.Part part = chunk.part();
        int events = part != null
                ? part.until() - part.from()
                : chunk.messages().stream().mapToInt(this::eventsIn).sum();
        byTopic.merge(
                chunk.messages().get(0).topic(),
                new Work(nanos, events, chunk.endedMessages()),
                (past, last) -> new Work(
                        MEMORY * past.nanos() + last.nanos(),
                        MEMORY * past.events() + last.events(),
                        MEMORY * past.messages() + last.messages()));
    }

    /**
     * Cuts what one partition gave into chunks. A shuffle's messages that would overrun their share of the poll's time are left
     * out, but for the first.
     *
     * @param partitions how many share the poll
     */
    List<Chunk> chunksOf(List<ConsumerRecord<byte[], byte[]>> messages, int partitions) {
        List<Chunk> chunks = new ArrayList<>();
        if (messages.isEmpty()) {
            return chunks;
        }
        String topic = messages.get(0).topic();
        Work past = byTopic.get(topic);
        double nanosEach = past == null ? UNKNOWN : past.nanos() / past.events();
        double left = shuffles.contains(topic) ? (double) NANOS_FOR_A_POLL / partitions : Double.MAX_VALUE;
        for (int start = 0, end = 0; end < messages.size() && left > 0; start = end) {
            double nanos = nanosEach * eventsIn(messages.get(end++));
            if (nanos > NANOS_FOR_A_MESSAGE && eventsIn(messages.get(start)) > 1) {
                addParts(chunks, messages.get(start), nanosEach);
            } else {
                while (end < messages.size()
                        && nanos < NANOS_FOR_A_CHUNK
                        && nanosEach * eventsIn(messages.get(end)) <= NANOS_FOR_A_MESSAGE) {
                    nanos += nanosEach * eventsIn(messages.get(end++));
                }
                chunks.add(new Chunk(messages.subList(start, end)));
            }
            left -= nanos;
        }
        return chunks;
    }

    private void addParts(List<Chunk> chunks, ConsumerRecord<byte[], byte[]> message, double nanosEach) {
        int events = eventsIn(message);
        int size = (int) Math.ceil(NANOS_FOR_A_CHUNK / nanosEach);
        for (int from = 0; from < events; from += size) {
            chunks.add(new Chunk(
                    List.of(message), new Chunk.Part(from, Math.min(events, from + size), from + size >= events)));
        }
    }

    /** 0 for a topic of which nothing is known yet. */
    long nanosFor(String topic, long messages) {
        Work past = byTopic.get(topic);
        return past == null
                ? 0
                : (long) Math.min((double) NANOS_FOR_EVER, messages * past.nanos() / Math.max(1, past.messages()));
    }

    private int eventsIn(ConsumerRecord<byte[], byte[]> message) {
        return shuffles.contains(message.topic()) ? ShuffleMessage.sizeOf(message.value()) : 1;
    }
}
