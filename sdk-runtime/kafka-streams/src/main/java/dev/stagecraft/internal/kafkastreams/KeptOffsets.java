package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A copy of the group's offsets in a compacted topic, since Kafka drops those of a stopped group after a week. Every commit
 * writes it, in its transaction. The group's own offsets count wherever it has them.
 *
 * <p>A key is {@code KIND:TOPIC:PARTITION}, and a value {@code 1 OFFSET METADATA}.
 */
record KeptOffsets(PipelineGroup group) {
    private static final Logger LOG = LoggerFactory.getLogger(KeptOffsets.class);
    static final Pattern KEY = Pattern.compile("(start|commit):(.+):(\\d+)");
    private static final String FORMAT = "1";

    /** Only whole segments are compacted, and some services allow none smaller. */
    private static final Map<String, String> CONFIG =
            Map.of("cleanup.policy", "compact", "segment.bytes", Integer.toString(50 << 20));

    /** When an offset was seen. */
    enum Kind {
        /** As a copy started. Other copies may be past it by the time it is written, so the later of the two counts. */
        START,
        COMMIT
    }

    String name() {
        return group.topics().keptOffsets();
    }

    boolean wasWritten() {
        return group.hasHeldMessages(List.of(name()));
    }

    Map<TopicPartition, OffsetAndMetadata> read() {
        if (!wasWritten()) {
            return Map.of();
        }
        requireOwn();
        return parse(name(), group.latestValues(name()), group.cluster().id());
    }

    /**
     * Without those that were copied from another cluster, where offsets count differently.
     *
     * @param latest the last value of each key in the topic
     */
    static Map<TopicPartition, OffsetAndMetadata> parse(String topic, Map<Bytes, byte[]> latest, String clusterId) {
        Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
        latest.forEach((bytes, value) -> {
            Matcher key = KEY.matcher(new String(bytes.get(), UTF_8));
            String[] words = new String(value, UTF_8).split(" ", 3);
            if (!key.matches() || words.length < 3 || !words[0].equals(FORMAT)) {
                throw new ConfigurationException("the topic " + topic
                        + " holds a message that this Stagecraft cannot read; was it written by a later release?");
            }
            (key.group(1).equals("start") ? starts : commits)
                    .put(
                            new TopicPartition(key.group(2), Integer.parseInt(key.group(3))),
                            new OffsetAndMetadata(Long.parseLong(words[1]), words[2]));
        });
        long cluster = clusterId.hashCode();
        Stream.of(starts, commits)
                .forEach(kind ->
                        kind.values().removeIf(kept -> TopicStamp.on(kept).cluster() != cluster));
        commits.forEach((partition, commit) ->
                starts.merge(partition, commit, (start, unused) -> start.offset() > commit.offset() ? start : commit));
        return starts;
    }

    /** For a stopped pipeline, whose offsets may go back. */
    void replace(Map<TopicPartition, OffsetAndMetadata> offsets) {
        if (!offsets.isEmpty() && write(Kind.START, offsets)) {
            write(Kind.COMMIT, offsets);
        }
    }

    void forget(Collection<TopicPartition> partitions) {
        group.send(partitions.stream()
                .flatMap(partition -> Stream.of(Kind.values()).map(kind -> message(kind, partition, null)))
                .toList());
    }

    /**
     * Writes offsets outside any transaction, and says whether the pipeline keeps them. One that stores nothing else may lack
     * the rights for a topic of its own, and then runs without.
     */
    boolean write(Kind kind, Map<TopicPartition, OffsetAndMetadata> offsets) {
        boolean wasWritten = wasWritten();
        try {
            if (wasWritten) {
                requireOwn();
            } else if (group.mayCreateOwnTopics()) {
                group.create(name(), 1, CONFIG);
            } else if (!group.cluster().topics().contains(name())) {
                throw new ConfigurationException(
                        "createTopics is false, so create it, compacted and with one partition");
            }
            group.send(messagesFor(kind, offsets));
            return true;
        } catch (ConfigurationException | RunFailedException e) {
            if (wasWritten || Failure.of(e).kind() != Failure.Kind.CONFIGURATION) {
                throw e;
            }
            LOG.warn(
                    "The pipeline will lose its positions if it is stopped for longer than Kafka keeps offsets, 7 days by default. It cannot keep them in the topic {}: {}",
                    name(),
                    e.getMessage());
            return false;
        }
    }

    List<Message> messagesFor(Kind kind, Map<TopicPartition, OffsetAndMetadata> offsets) {
        return offsets.entrySet().stream()
                .map(entry -> message(
                        kind,
                        entry.getKey(),
                        (FORMAT + " " + entry.getValue().offset() + " "
                                        + entry.getValue().metadata())
                                .getBytes(UTF_8)))
                .toList();
    }

    private Message message(Kind kind, TopicPartition partition, byte @Nullable [] value) {
        String key = kind.name().toLowerCase(Locale.ROOT) + ":" + partition.topic() + ":" + partition.partition();
        return new Message(name(), key.getBytes(UTF_8), value, List.of(), System.currentTimeMillis());
    }

    private void requireOwn() {
        group.requireOwn(name(), KEY);
    }
}
