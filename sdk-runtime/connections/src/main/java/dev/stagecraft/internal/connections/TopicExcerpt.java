package dev.stagecraft.internal.connections;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A part of a topic's committed messages.
 *
 * @param partition null for all
 * @param offset where to begin in that partition, in place of {@code start}
 * @param last how many of the wanted messages to take from the end; null for all
 */
public record TopicExcerpt(
        String topic,
        @Nullable Integer partition,
        Start start,
        @Nullable Long offset,
        @Nullable Integer last,
        Predicate<Message> wanted) {
    private static final Logger LOG = LoggerFactory.getLogger(TopicExcerpt.class);

    /**
     * Hands the messages over, for as long as {@code going} holds.
     *
     * @param follow whether to wait for more at the end that the topic has now
     * @throws ConfigurationException if the topic has no such partition or offset
     */
    public void read(
            KafkaConnection connection,
            boolean follow,
            BooleanSupplier going,
            Consumer<TopicReader.Received> receiver) {
        Consumer<TopicReader.Received> filtering = received -> {
            if (wanted.test(received.message())) {
                receiver.accept(received);
            }
        };
        try (TopicReader reader = new TopicReader(connection)) {
            List<TopicPartition> partitions = chosenOf(reader.begin(List.of(topic)));
            reader.skipTo(start);
            Map<TopicPartition, Long> starts = new HashMap<>(reader.positions());
            Map<TopicPartition, Long> ends = new HashMap<>(reader.ends());
            starts.keySet().retainAll(partitions);
            ends.keySet().retainAll(partitions);
            starts.replaceAll((where, first) -> firstIn(where, first, requireNonNull(ends.get(where))));
            if (last == null) {
                reader.readBetween(starts, ends, going, filtering);
            } else {
                new LastMessages(reader, wanted, going).read(starts, ends, last, receiver);
            }
            if (follow) {
                reader.turnTo(ends);
                reader.readOn(going, filtering);
            }
        }
    }

    private List<TopicPartition> chosenOf(List<TopicPartition> all) {
        String has = "the topic " + topic + " has "
                + (all.size() == 1 ? "only the partition 0" : "the partitions 0 to " + (all.size() - 1));
        if (partition == null) {
            if (offset != null && all.size() > 1) {
                throw new ConfigurationException("--offset needs --partition, since " + has);
            }
            return all;
        }
        if (partition < 0 || partition >= all.size()) {
            throw new ConfigurationException("--partition: " + has + ", and no " + partition);
        }
        return List.of(new TopicPartition(topic, partition));
    }

    /** Kafka's consumer would go back to the beginning from an offset that is out of range. */
    private long firstIn(TopicPartition where, long first, long end) {
        if (offset == null) {
            return first;
        }
        if (offset < 0 || offset > end) {
            throw new ConfigurationException("--offset: partition %s of %s runs from %s to its end at %s, and has no %s"
                    .formatted(where.partition(), topic, first, end, offset));
        }
        if (offset < first) {
            LOG.warn("The messages before offset {} have been deleted", first);
        }
        return Math.max(first, offset);
    }
}
