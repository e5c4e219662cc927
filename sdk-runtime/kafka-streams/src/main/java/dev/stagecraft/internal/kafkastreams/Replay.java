package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Hands a pipeline its dead letters back. Each is copied to the replay topic of its chain, in one transaction with the note
 * that it is settled. A consumer group's offsets would not do, as they expire.
 */
public final class Replay {
    private final PipelineGroup group;
    private final WaitingLetters letters;
    private final Set<String> skipped;
    private final Map<String, Integer> partitions;
    private final Map<String, String> replayTopics;
    private long queued;
    private long passedOver;

    /**
     * @param skipped the addresses of letters to dismiss instead
     * @param keepingRows as in {@link RunOptions}
     */
    public Replay(
            Plan plan,
            LiveSurroundings surroundings,
            LetterChoice choice,
            Set<String> skipped,
            Set<String> keepingRows) {
        this.group = PipelineGroup.of(plan, surroundings);
        this.letters = new WaitingLetters(group, choice);
        this.skipped = skipped;
        this.partitions = new Takeover(group, Set.of(), keepingRows).partitions();
        new Ownership(group).claim(ReplayTopics.namesFor(group).values());
        this.replayTopics = ReplayTopics.open(group, partitions);
    }

    /** The topics that a plan's dead letters pass through. */
    public static List<String> topicsOf(Plan plan) {
        return Stream.concat(
                        plan.deadLetters().stream().map(ErrorPolicy.DeadLetter::topic),
                        plan.origins().stream().map(OwnTopics.of(plan)::replay))
                .toList();
    }

    /** Queues the chosen letters that still wait. */
    public void queueLetters() {
        long others = letters.settle((letter, transactions) -> {
            if (skipped.contains(letter.position().address())) {
                passedOver++;
            } else {
                transactions.send(copyOf(letter));
                queued++;
            }
        });
        passedOver += others;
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

    private ProducerRecord<byte[], byte[]> copyOf(WaitingLetter waiting) {
        try {
            Letter letter = waiting.letter();
            if (letter == null) {
                throw new ConfigurationException(waiting.error());
            }
            Place place = Place.of(letter, group.plan());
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
            Message message = waiting.message();
            return new ProducerRecord<>(
                    topic, place.partition(), message.key(), message.value(), KafkaMessages.toKafka(message.headers()));
        } catch (ConfigurationException e) {
            throw new ConfigurationException(
                    "cannot replay the letter at %s: %s\n  %s before it are queued; to dismiss it, add --skip %s"
                            .formatted(
                                    waiting.position(),
                                    e.getMessage(),
                                    queued,
                                    waiting.position().address()),
                    e);
        }
    }
}
