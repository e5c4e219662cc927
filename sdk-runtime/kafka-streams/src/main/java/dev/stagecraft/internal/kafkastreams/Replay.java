package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.ClientSettings;
import dev.stagecraft.internal.connections.KafkaFailures;
import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.surroundings.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands a pipeline its dead letters back. Each is copied to the replay topic of its chain, in one transaction with a
 * note of how far the copying has come. A consumer group's offsets would not do, as they expire.
 */
public final class Replay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replay.class);
    private static final int LETTERS_IN_A_TRANSACTION = 1000;

    /** A dead-letter topic, its id and a partition. */
    private static final Pattern NOTE_KEY = Pattern.compile("[^:]+:[^:]+:\\d+");

    private final PipelineGroup group;
    private final Set<String> skipped;
    private final Map<String, Integer> partitions;
    private final Map<String, String> replayTopics;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Map<String, Long> unnoted = new HashMap<>();
    private int inTransaction;
    private long queued;
    private long passedOver;

    /**
     * @param skipped the addresses of letters to leave out
     * @param keepingRows as in {@link RunOptions}
     */
    public Replay(Plan plan, LiveSurroundings surroundings, Set<String> skipped, Set<String> keepingRows) {
        this.group = PipelineGroup.of(plan, surroundings);
        if (ReplayTopics.sourcesOf(group).isEmpty()) {
            throw new ConfigurationException("the pipeline has no dead-letter topic on the connection that it reads");
        }
        this.skipped = skipped;
        this.partitions = new Takeover(group, Set.of(), keepingRows).partitions();
        new Ownership(group).claim(ReplayTopics.namesFor(group).values());
        this.replayTopics = ReplayTopics.open(group, partitions);
        if (group.cluster().topics().contains(group.topics().replayed())) {
            group.requireOwn(group.topics().replayed(), NOTE_KEY);
        }
        group.create(group.topics().replayed(), 1, LayoutTopic.COMPACTED);
        Map<String, Object> settings = ClientSettings.producing(group.cluster().connection());
        // The same for every replay of this pipeline, so that a second one fences the first.
        settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, group.topics().replayed());
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true");
        this.producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** The topics that a plan's dead letters pass through. */
    public static List<String> topicsOf(Plan plan) {
        return Stream.concat(
                        plan.deadLetters().stream().map(ErrorPolicy.DeadLetter::topic),
                        plan.origins().stream().map(OwnTopics.of(plan)::replay))
                .toList();
    }

    /** Queues the letters that the topics hold now and that no replay has queued before. */
    public void queueLetters() {
        try (TopicReader reader = new TopicReader(group.cluster().connection())) {
            producer.initTransactions();
            Map<Bytes, byte[]> notes = group.latestValues(group.topics().replayed());
            // All ends are taken first, or a letter that fails again at once would come round again.
            Map<String, Map<TopicPartition, Long>> ends = new LinkedHashMap<>();
            ReplayTopics.sourcesOf(group)
                    .forEach(policy -> ends.put(policy.topic(), group.offsetsAt(policy.topic(), Start.End.LATEST)));
            ends.forEach((topic, end) -> queue(reader, topic, end, notes));
        } catch (KafkaException e) {
            throw KafkaFailures.translate(group.cluster().connection(), e);
        }
    }

    public long queued() {
        return queued;
    }

    /** Messages that are no letters of this pipeline, or were to be skipped. */
    public long passedOver() {
        return passedOver;
    }

    public boolean isPipelineRunning() {
        return group.hasMembers();
    }

    private void queue(TopicReader reader, String topic, Map<TopicPartition, Long> ends, Map<Bytes, byte[]> notes) {
        // With the topic's id, so that one which was made anew is read from its beginning.
        String prefix = topic + ":" + group.describe(topic).topicId() + ":";
        Map<TopicPartition, Long> starts = new HashMap<>();
        for (TopicPartition partition : ends.keySet()) {
            byte[] note = notes.get(Bytes.wrap((prefix + partition.partition()).getBytes(UTF_8)));
            starts.put(partition, note == null ? 0 : Long.parseLong(new String(note, UTF_8)));
        }
        group.offsetsAt(topic, Start.End.EARLIEST).forEach((partition, first) -> {
            long next = starts.getOrDefault(partition, first);
            if (next < first) {
                LOG.warn(
                        "The dead letters at offsets {} to {} of {}, partition {}, were deleted before any replay; raise its retention.ms",
                        next,
                        first - 1,
                        topic,
                        partition.partition());
            }
        });
        reader.readBetween(starts, ends, received -> {
            ProducerRecord<byte[], byte[]> copy = copyOf(received);
            if (inTransaction++ == 0) {
                producer.beginTransaction();
            }
            if (copy == null) {
                passedOver++;
            } else {
                send(copy);
                queued++;
            }
            unnoted.put(prefix + received.partition(), received.offset() + 1);
            if (inTransaction == LETTERS_IN_A_TRANSACTION) {
                commit();
            }
        });
        commit();
    }

    private @Nullable ProducerRecord<byte[], byte[]> copyOf(TopicReader.Received received) {
        Message message = received.message();
        RecordPosition position = new RecordPosition(
                message.topic(), received.partition(), received.offset(), message.timestamp(), false);
        try {
            Optional<Letter> letter = skipped.contains(position.address()) ? Optional.empty() : Letter.of(message);
            if (letter.isEmpty() || !letter.get().pipeline().equals(group.name())) {
                return null;
            }
            Place place = Place.of(letter.get(), group.plan());
            String topic = replayTopics.get(place.chain());
            if (topic == null) {
                throw new ConfigurationException(
                        "the pipeline may not create topics; create %s with %s partitions, and restart it"
                                .formatted(group.topics().replay(place.chain()), partitions.get(place.chain())));
            }
            if (place.partition() < 0 || place.partition() >= requireNonNull(partitions.get(place.chain()))) {
                throw new ConfigurationException("it belongs in partition " + place.partition() + ", which \""
                        + place.chain() + "\" no longer has");
            }
            return new ProducerRecord<>(
                    topic, place.partition(), message.key(), message.value(), KafkaMessages.toKafka(message.headers()));
        } catch (ConfigurationException e) {
            commit();
            throw new ConfigurationException(
                    "cannot replay the letter at %s: %s\n  %s before it are queued; to leave it out, add --skip %s"
                            .formatted(position, e.getMessage(), queued, position.address()),
                    e);
        }
    }

    private void commit() {
        if (inTransaction > 0) {
            unnoted.forEach((key, next) -> send(new ProducerRecord<>(
                    group.topics().replayed(),
                    key.getBytes(UTF_8),
                    next.toString().getBytes(UTF_8))));
            producer.commitTransaction();
            unnoted.clear();
            inTransaction = 0;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A send that fails fails the commit.
    private void send(ProducerRecord<byte[], byte[]> record) {
        producer.send(record);
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(5));
    }
}
