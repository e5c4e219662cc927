package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.core.stored.ShuffleMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends one task's events through one step's shuffle. Those for a partition wait for the commit, or until they are many, and
 * then travel as one message: the clients and the broker work for each message, and nobody sees one before its commit.
 */
final class ShuffleSender {
    /** The receiver decodes a message whole, and a poll takes at least one. */
    private static final int MOST_EVENTS = 100;

    private static final int MOST_BYTES = 32 * 1024;

    /** For all partitions together. */
    private static final int MOST_WAITING_BYTES = 256 * 1024;

    /** The events for one partition. A message needs some key, as a watermark has none, and takes that of the first. */
    private static final class Waiting {
        final List<byte[]> events = new ArrayList<>();
        byte[] key = new byte[0];
        int bytes;
    }

    private final SizeCheck topic;
    private final TaskWriter writer;
    private final List<Waiting> partitions;
    private final int room;
    private int waitingBytes;

    ShuffleSender(SizeCheck topic, int partitions, TaskWriter writer) {
        this.topic = topic;
        this.writer = writer;
        this.partitions = Stream.generate(Waiting::new).limit(partitions).toList();
        this.room = Math.min(MOST_BYTES, topic.room()) - ShuffleMessage.OVERHEAD;
    }

    void checkSize(byte[] key, byte[] event) {
        topic.check(key, event);
    }

    void send(byte[] key, byte[] event) {
        int partition = ChainPartitions.partitionOf(key, partitions.size());
        Waiting waiting = partitions.get(partition);
        int bytes = event.length + ShuffleMessage.OVERHEAD;
        if (waiting.events.size() == MOST_EVENTS || waiting.key.length + waiting.bytes + bytes > room) {
            flush(partition);
        }
        if (waiting.events.isEmpty()) {
            waiting.key = key;
        }
        waiting.events.add(event);
        waiting.bytes += bytes;
        waitingBytes += bytes;
        if (waitingBytes > MOST_WAITING_BYTES) {
            flush();
        }
    }

    /** To every partition, behind the events so far. */
    void broadcast(byte[] watermark) {
        flush();
        for (int partition = 0; partition < partitions.size(); partition++) {
            writer.send(new ProducerRecord<>(topic.topic(), partition, null, watermark));
        }
    }

    void flush() {
        for (int partition = 0; waitingBytes > 0; partition++) {
            flush(partition);
        }
    }

    private void flush(int partition) {
        Waiting waiting = partitions.get(partition);
        if (!waiting.events.isEmpty()) {
            writer.send(
                    new ProducerRecord<>(topic.topic(), partition, waiting.key, ShuffleMessage.write(waiting.events)));
            waiting.events.clear();
            waitingBytes -= waiting.bytes;
            waiting.bytes = 0;
        }
    }
}
