package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.core.progress.TaskNotes;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.internals.ProcessorMetadata;
import org.apache.kafka.streams.processor.internals.TopicPartitionMetadata;

/**
 * {@link TaskNotes} as the metadata of committed offsets, where they commit with the transaction and every copy can read
 * them. They take the place of the processor metadata in the form that Kafka Streams writes, since it reads that back. A
 * partition holds the notes on itself as a channel, and a task's first partition also those on the whole task.
 */
final class OffsetNotes {
    private static final String OF_CHANNEL = "/";

    /** Beside the notes stands the {@link TopicStamp}. */
    private static final String OF_STAMP = "@";

    /** No step goes by the stream time of Kafka Streams. */
    private static final long NO_STREAM_TIME = -1;

    private OffsetNotes() {}

    static String channelOf(TopicPartition partition) {
        return partition.toString();
    }

    static String write(TaskNotes notes, TopicPartition partition, boolean isFirst) {
        Map<String, Long> entries = new TreeMap<>(isFirst ? notes.of(TaskNotes.WHOLE_TASK) : Map.of());
        notes.of(channelOf(partition)).forEach((key, value) -> entries.put(OF_CHANNEL + key, value));
        return encode(entries);
    }

    /** {@link Long#MIN_VALUE} if the offset has no such part of a stamp. */
    static long stampPart(OffsetAndMetadata offset, String name) {
        return entriesOf(offset).getOrDefault(OF_STAMP + name, Long.MIN_VALUE);
    }

    static OffsetAndMetadata stamped(OffsetAndMetadata offset, Map<String, Long> parts) {
        Map<String, Long> entries = entriesOf(offset);
        parts.forEach((name, value) -> entries.put(OF_STAMP + name, value));
        return new OffsetAndMetadata(offset.offset(), offset.leaderEpoch(), encode(entries));
    }

    /** Adds one partition's to its task's. */
    static void read(TopicPartition partition, OffsetAndMetadata offset, TaskNotes into) {
        entriesOf(offset).forEach((key, value) -> {
            if (key.startsWith(OF_CHANNEL)) {
                into.put(channelOf(partition), key.substring(OF_CHANNEL.length()), value);
            } else if (!key.startsWith(OF_STAMP)) {
                into.put(TaskNotes.WHOLE_TASK, key, value);
            }
        });
    }

    private static String encode(Map<String, Long> entries) {
        return new TopicPartitionMetadata(NO_STREAM_TIME, new ProcessorMetadata(entries)).encode();
    }

    private static Map<String, Long> entriesOf(OffsetAndMetadata offset) {
        Map<String, Long> found = new TreeMap<>();
        // The class cannot list its keys, so they are read from its bytes: a count, and then each length, key and
        // value.
        ByteBuffer entries = ByteBuffer.wrap(TopicPartitionMetadata.decode(offset.metadata())
                .processorMetadata()
                .serialize());
        for (int left = entries.hasRemaining() ? entries.getInt() : 0; left > 0; left--) {
            byte[] name = new byte[entries.getInt()];
            entries.get(name);
            found.put(new String(name, UTF_8), entries.getLong());
        }
        return found;
    }

    static OffsetAndMetadata edited(TopicPartition partition, OffsetAndMetadata offset, Consumer<TaskNotes> edit) {
        TaskNotes notes = TaskNotes.empty();
        read(partition, offset, notes);
        edit.accept(notes);
        return new OffsetAndMetadata(offset.offset(), offset.leaderEpoch(), write(notes, partition, true));
    }
}
