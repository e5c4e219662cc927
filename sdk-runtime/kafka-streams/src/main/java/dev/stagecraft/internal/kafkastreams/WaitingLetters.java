package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The chosen ones of a pipeline's waiting dead letters. Those that arrive after it was made are not among them, so a letter
 * that fails again at once does not come round again, and none is dismissed unseen.
 */
public final class WaitingLetters {
    private static final Logger LOG = LoggerFactory.getLogger(WaitingLetters.class);

    private final PipelineGroup group;
    private final LetterChoice choice;
    private final List<Stretch> stretches = new ArrayList<>();
    private final Set<Stretch> warnedOf = new HashSet<>();

    /** What one partition of a dead-letter topic holds. */
    private record Stretch(TopicPartition partition, String noteKey, long first, long end) {}

    /**
     * Looks, and writes nothing.
     *
     * @throws ConfigurationException if the choice names a step, a cause or a letter that is not there
     */
    public WaitingLetters(Plan plan, LiveSurroundings surroundings, LetterChoice choice) {
        this(PipelineGroup.of(plan, surroundings), choice);
    }

    WaitingLetters(PipelineGroup group, LetterChoice choice) {
        this.group = group;
        this.choice = choice.withQueriesOf(group.plan());
        List<ErrorPolicy.DeadLetter> policies = ReplayTopics.sourcesOf(group);
        if (policies.isEmpty()) {
            throw new ConfigurationException("the pipeline has no dead-letter topic on the connection that it reads");
        }
        if (policies.size() < group.plan().deadLetters().size()) {
            LOG.warn("The dead letters on other connections are left out");
        }
        // It fails if we may not see the topic. A list would leave it out, and every letter would seem to wait.
        if (group.cluster().describe(group.topics().replayed()).isPresent()) {
            group.requireOwn(group.topics().replayed(), SettledOffsets.KEY);
        }
        policies.stream()
                .map(ErrorPolicy.DeadLetter::topic)
                .distinct()
                .filter(topic -> group.cluster().describe(topic).isPresent())
                .forEachOrdered(this::addStretchesOf);
        checkChoice();
    }

    /** Partition by partition, and in the order of their offsets. */
    public void forEach(Consumer<WaitingLetter> receiver) {
        look(letter -> {
            if (choice.includes(letter)) {
                receiver.accept(letter);
            }
        });
    }

    /** Has them wait no more, and gives their number. */
    public long dismiss() {
        AtomicLong dismissed = new AtomicLong();
        settle((letter, transactions) -> dismissed.incrementAndGet());
        return dismissed.get();
    }

    /**
     * Hands each over, and records that it is settled in one transaction with what the action sends. If the action throws a
     * {@link ConfigurationException}, the letters before that one are still committed.
     *
     * @return how many messages were no letters of this pipeline
     */
    long settle(BiConsumer<WaitingLetter, LetterTransactions> action) {
        // Opened before any note is read, since that ends the transaction of a command that came earlier.
        try (LetterTransactions transactions = new LetterTransactions(group)) {
            return walk(
                    letter -> {
                        boolean isChosen = choice.includes(letter);
                        if (isChosen) {
                            action.accept(letter, transactions);
                        }
                        return isChosen;
                    },
                    transactions::commit);
        }
    }

    private void look(Consumer<WaitingLetter> receiver) {
        walk(
                letter -> {
                    receiver.accept(letter);
                    return false;
                },
                unwritten -> {});
    }

    private long walk(Predicate<WaitingLetter> settles, Consumer<Map<String, @Nullable String>> commit) {
        long passedOver = 0;
        try (TopicReader letters = new TopicReader(group.cluster().connection());
                TopicReader notes = new TopicReader(group.cluster().connection())) {
            for (Stretch stretch : stretches) {
                SettledOffsets settled = new SettledOffsets(stretch.noteKey(), receiver -> readNotes(notes, receiver));
                warnOfDeleted(stretch, settled.mark());
                settled.addAllBefore(stretch.first());
                LetterWalk walk = new LetterWalk(group.name(), settled, settles, commit);
                letters.readBetween(
                        Map.of(stretch.partition(), settled.mark()),
                        Map.of(stretch.partition(), stretch.end()),
                        walk::take);
                walk.endAt(stretch.end());
                passedOver += walk.passedOver();
            }
        }
        return passedOver;
    }

    private void readNotes(TopicReader reader, BiConsumer<String, @Nullable String> receiver) {
        String topic = group.topics().replayed();
        if (group.cluster().describe(topic).isPresent()) {
            reader.read(topic, false, () -> true, received -> {
                byte[] key = received.message().key();
                byte[] value = received.message().value();
                receiver.accept(
                        key == null ? "" : new String(key, UTF_8), value == null ? null : new String(value, UTF_8));
            });
        }
    }

    private void addStretchesOf(String topic) {
        TopicDescription description = group.describe(topic);
        List<TopicPartition> partitions = PipelineGroup.partitionsIn(List.of(description));
        Map<TopicPartition, Long> firsts = group.offsetsAt(partitions, Start.End.EARLIEST);
        Map<TopicPartition, Long> ends = group.offsetsAt(partitions, Start.End.LATEST);
        partitions.stream()
                .map(partition -> new Stretch(
                        partition,
                        topic + ":" + description.topicId() + ":" + partition.partition(),
                        requireNonNull(firsts.get(partition)),
                        requireNonNull(ends.get(partition))))
                .filter(stretch -> stretch.end() > 0)
                .forEachOrdered(stretches::add);
    }

    /** A step that the pipeline has lost may still have letters. */
    private void checkChoice() {
        List<String> known =
                group.plan().definitions().stream().map(StepDefinition::id).toList();
        Set<String> steps = new TreeSet<>(choice.steps());
        known.forEach(steps::remove);
        Set<String> addresses = new TreeSet<>(choice.addresses());
        Set<String> causes = new TreeSet<>(choice.causes());
        if (!steps.isEmpty() || !addresses.isEmpty() || !causes.isEmpty()) {
            look(letter -> {
                steps.remove(letter.step());
                causes.remove(letter.cause());
                addresses.remove(letter.position().address());
            });
        }
        if (!steps.isEmpty()) {
            throw new ConfigurationException(
                    "--step: " + Names.unknown("step", steps.iterator().next(), known));
        }
        if (!causes.isEmpty()) {
            throw new ConfigurationException("--cause: no dead letter of this pipeline waits with the cause "
                    + String.join(" or ", causes) + "; stagecraft dead-letters shows those that do");
        }
        if (!addresses.isEmpty()) {
            throw new ConfigurationException("--letter: no dead letter of this pipeline waits at "
                    + String.join(" or ", addresses)
                    + "; stagecraft dead-letters --each shows the TOPIC:PARTITION:OFFSET of those that do");
        }
    }

    private void warnOfDeleted(Stretch stretch, long mark) {
        if (mark < stretch.first() && warnedOf.add(stretch)) {
            LOG.warn(
                    "Any dead letters that waited at offsets {} to {} of {}, partition {}, have been deleted; raise its retention.ms",
                    mark,
                    stretch.first() - 1,
                    stretch.partition().topic(),
                    stretch.partition().partition());
        }
    }
}
