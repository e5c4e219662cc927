package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.layout.Conflict;
import dev.stagecraft.internal.core.layout.Layout;
import dev.stagecraft.internal.core.layout.TableEdit;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.state.WaitingEvents;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.sql.steps.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a plan can go on from what the pipeline has stored, and records that it does. */
final class Takeover {
    private static final Logger LOG = LoggerFactory.getLogger(Takeover.class);

    private static final String BEFORE_CHANGE = "before starting one that stores other data";

    private final PipelineGroup group;
    private final Ownership ownership;
    private final Layout stored;
    private final Layout planned;
    private final Map<String, Integer> partitions;
    private final Set<String> storesToDrop = new TreeSet<>();
    private final Set<String> shufflesToDrop = new TreeSet<>();

    /**
     * Looks, and writes nothing.
     *
     * @param discardable the steps whose data may be dropped if it does not fit
     * @throws ProblemsException if other data does not fit
     */
    Takeover(PipelineGroup group, Set<String> discardable, Set<String> keepingRows) {
        this.group = group;
        this.ownership = new Ownership(group);
        this.stored = ownership.layout();
        if (stored.resetting()) {
            throw new ConfigurationException("a reset or a removal of the pipeline \"" + group.name()
                    + "\" was cut short; run stagecraft reset again, or stagecraft remove");
        }
        this.partitions = ChainPartitions.of(group, stored).byOrigin();
        this.planned = Layout.of(group.plan(), partitions);
        Problems problems = new Problems();
        checkNames(ownership, problems);
        for (Conflict loss : losses()) {
            if (planned.tables().containsKey(loss.wholeStep())) {
                report(problems, loss.wholeStep(), loss.explanationForTable());
            } else if (isNamed(loss.wholeStep(), discardable)) {
                drop(loss);
            } else {
                report(problems, loss.wholeStep(), loss.explanationOfLoss());
            }
        }
        for (Conflict conflict : stored.conflictsWith(group.plan(), planned)) {
            boolean isOnTable = planned.tables().containsKey(conflict.wholeStep());
            if (isOnTable
                    && conflict.holder() == Conflict.Holder.STATE
                    && !planned.steps().containsKey(conflict.step())) {
                // The step still stands, and no reader needs these rows any more.
                storesToDrop.add(conflict.step());
            } else if ((isNamed(conflict.wholeStep(), discardable) && !isOnTable) || holdsNothing(conflict)) {
                drop(conflict);
            } else if (isOnTable) {
                report(problems, conflict.wholeStep(), conflict.explanationForTable());
            } else {
                report(problems, conflict.wholeStep(), conflict.explanation());
            }
        }
        Map<String, Boolean> read = new HashMap<>();
        for (TableEdit edit : TableEdit.between(stored, group.plan())) {
            if (!(edit.mayKeepRows() && isNamed(edit.step(), keepingRows))
                    && edit.sources().stream().anyMatch(source -> read.computeIfAbsent(source, this::hasGivenRows))) {
                report(problems, edit.step(), edit.explanation());
            }
        }
        problems.throwIfAny();
    }

    /** A query's id stands for all its steps, those that it had too. */
    private boolean isNamed(String step, Set<String> names) {
        return names.contains(step)
                || group.plan().definition().steps().stream()
                        .anyMatch(query -> query.partOf() != null
                                && names.contains(query.id())
                                && step.startsWith(query.id() + Step.SEPARATOR));
    }

    private boolean hasGivenRows(String source) {
        if (stored.tables().containsKey(source)) {
            String rows = source + "." + PlannedStep.ROWS;
            return group.hasHeldMessages(
                    List.of(group.topics().changelog(rows), group.topics().shuffle(rows)));
        }
        Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>(new Positions(group, List.of()).known());
        positions
                .keySet()
                .removeIf(partition -> group.plan()
                        .sourceOf(partition.topic())
                        .filter(read -> read.id().equals(source))
                        .isEmpty());
        return !stored.followsAReset()
                && group.offsetsAt(List.copyOf(positions.keySet()), Start.End.EARLIEST).entrySet().stream()
                        .anyMatch(first ->
                                requireNonNull(positions.get(first.getKey())).offset() > first.getValue());
    }

    /** How many partitions each chain has. */
    Map<String, Integer> partitions() {
        return partitions;
    }

    /** The pipeline's own topics that it has used so far, or would replay from. */
    Set<String> ownTopics() {
        Set<String> topics =
                new TreeSet<>(Ownership.topicsOf(stored, group.topics()).keySet());
        topics.addAll(ReplayTopics.namesFor(group).values());
        return topics;
    }

    /** Those of them that it reads. */
    Set<String> ownInputs() {
        Set<String> topics = ownTopics();
        stored.steps().keySet().forEach(step -> topics.remove(group.topics().changelog(step)));
        return topics;
    }

    /**
     * Drops what is to be dropped, and stores the plan's layout.
     *
     * @return a text that changes whenever local files of an earlier run must not be used
     */
    String complete() {
        ownership.claim(ReplayTopics.namesFor(group).values());
        if (stored.equals(Layout.NONE) && planned.steps().isEmpty()) {
            return "";
        }
        LayoutTopic topic = new LayoutTopic(group);
        Layout next = stored.followedBy(planned, storesToDrop);
        if (!next.equals(stored) || !shufflesToDrop.isEmpty()) {
            group.requireStopped(BEFORE_CHANGE);
            storesToDrop.forEach(step -> LOG.warn("Dropping what step \"{}\" has stored", step));
            if (!storesToDrop.isEmpty()) {
                // A task with no input commits nothing, so it would never take back a note on work that is gone.
                Positions positions = new Positions(group, ownInputs());
                positions.move(positions.withNotes(TaskNotes::forgetOwedWork), BEFORE_CHANGE);
            }
            // A shuffled step that keeps nothing else may still have a store, for its watermarks.
            Stream<String> ofWatermarks = shufflesToDrop.stream()
                    .filter(step -> !requireNonNull(stored.steps().get(step)).hasStore());
            ownership.delete(Stream.concat(
                            Stream.concat(storesToDrop.stream(), ofWatermarks).map(group.topics()::changelog),
                            shufflesToDrop.stream().map(group.topics()::shuffle))
                    .toList());
            topic.write(next);
            // Another pipeline may have claimed the same names at the same moment.
            Problems problems = new Problems();
            checkNames(new Ownership(group), problems);
            problems.throwIfAny();
        }
        return group.describe(topic.name()).topicId() + " " + next.generation();
    }

    private void checkNames(Ownership owned, Problems problems) {
        Map<String, String> steps = Ownership.topicsOf(planned, group.topics());
        ReplayTopics.namesFor(group).forEach((origin, topic) -> steps.put(topic, origin));
        Set<String> reported = new HashSet<>();
        steps.forEach((topic, id) -> owned.obstacleTo(topic)
                .filter(obstacle -> reported.add(id))
                .ifPresent(obstacle -> report(problems, Edge.parse(id).step(), obstacle)));
    }

    /** A store that holds only watermarks is no loss, as every sender gives its own again when it starts. */
    private List<Conflict> losses() {
        List<Conflict> losses = new ArrayList<>();
        Ownership.topicsOf(stored, group.topics()).forEach((topic, id) -> {
            boolean isShuffle = topic.equals(group.topics().shuffle(id));
            if (planned.steps().containsKey(id)
                    && (isShuffle || requireNonNull(stored.steps().get(id)).hasStore())
                    && ownership.isLost(topic)) {
                losses.add(new Conflict(
                        id,
                        isShuffle ? Conflict.Holder.SHUFFLE : Conflict.Holder.STATE,
                        "its topic " + topic + " was deleted, with "
                                + (isShuffle ? "any events that waited there" : "its state")));
            }
        });
        return losses;
    }

    private boolean holdsNothing(Conflict conflict) {
        return switch (conflict.holder()) {
            // Reading all of a changelog to find out could take hours.
            case STATE -> !group.hasHeldMessages(List.of(group.topics().changelog(conflict.step())));
            case WAITING_EVENTS ->
                group.latestValues(group.topics().changelog(conflict.step())).keySet().stream()
                        .noneMatch(key -> WaitingEvents.isKey(key.get()));
            case SHUFFLE -> isConsumed(group.topics().shuffle(conflict.step()));
        };
    }

    private boolean isConsumed(String shuffle) {
        if (!group.cluster().topics().contains(shuffle)) {
            return true;
        }
        try (TopicReader reader = new TopicReader(group.cluster().connection())) {
            return new Backlog(group, reader, List.of(shuffle)).isDoneNow();
        }
    }

    private void drop(Conflict conflict) {
        if (conflict.holder() == Conflict.Holder.SHUFFLE) {
            shufflesToDrop.add(conflict.step());
            return;
        }
        if (planned.tables().containsKey(conflict.wholeStep())) {
            // It holds nothing, but the step's other parts may.
            storesToDrop.add(conflict.step());
            return;
        }
        // The parts of a step keep state that only makes sense together.
        stored.steps().forEach((id, step) -> {
            if (step.hasStore() && Edge.parse(id).step().equals(conflict.wholeStep())) {
                storesToDrop.add(id);
            }
        });
    }

    private void report(Problems problems, String step, String message) {
        problems.about("step", step).add(locationOf(step), message);
    }

    private Location locationOf(String id) {
        PipelineDefinition pipeline = group.plan().definition();
        return pipeline.steps().stream()
                .filter(step -> step.id().equals(id))
                .map(StepDefinition::typeLocation)
                .findFirst()
                .orElse(pipeline.node().locate("steps"));
    }

    /** Whether the plan goes on from what one of the pipeline's changelogs or shuffles holds. */
    boolean keeps(String topic) {
        return Ownership.topicsOf(stored, group.topics()).containsKey(topic)
                && storesToDrop.stream().map(group.topics()::changelog).noneMatch(topic::equals)
                && shufflesToDrop.stream().map(group.topics()::shuffle).noneMatch(topic::equals);
    }
}
