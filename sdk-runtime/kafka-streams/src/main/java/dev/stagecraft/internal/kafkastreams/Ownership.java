package dev.stagecraft.internal.kafkastreams;

import static java.util.stream.Collectors.toMap;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.layout.Layout;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which topics are provably a pipeline's. A name does not say: the step {@code eu-count} of {@code sales} and the step
 * {@code count} of {@code sales-eu} give the same. A topic is the pipeline's if its layout topic claims it and no other's does.
 */
final class Ownership {
    private static final Logger LOG = LoggerFactory.getLogger(Ownership.class);
    private static final String NOT_MADE_YET = "";

    private final PipelineGroup group;
    private final LayoutTopic layoutTopic;
    private final Set<String> existing;
    private final LayoutTopic.Contents stored;
    private final Map<String, Set<String>> claimsOfOthers = new HashMap<>();

    /** Looks, and writes nothing. */
    Ownership(PipelineGroup group) {
        this.group = group;
        this.layoutTopic = new LayoutTopic(group);
        // Listed first: a copy that starts beside this one claims each topic before it makes it.
        this.existing = group.cluster().topics();
        this.stored = layoutTopic.read();
    }

    Layout layout() {
        return stored.layout();
    }

    /** The changelogs and shuffles of a layout, each with its step. */
    static Map<String, String> topicsOf(Layout layout, OwnTopics names) {
        Map<String, String> steps = new TreeMap<>();
        layout.steps().forEach((id, step) -> {
            steps.put(names.changelog(id), id);
            if (step.shuffled() != null) {
                steps.put(names.shuffle(id), id);
            }
        });
        return steps;
    }

    /** Why the pipeline may not use a topic of this name, if it may not. */
    Optional<String> obstacleTo(String topic) {
        if (stored.isForeign() && !isReplayTopic(topic)) {
            return Optional.of("the pipeline needs the topic " + layoutTopic.name()
                    + ", which holds another program's messages; rename the pipeline");
        }
        return rivalFor(topic)
                .map(rival -> isClaimed(topic)
                        ? ("the pipeline \"%s\" uses its topic %s too, so what both have stored there is mixed;"
                                        + " give the step another id, and run stagecraft reset for this pipeline and then for that one")
                                .formatted(rival, topic)
                        : "it needs the topic %s, which is the pipeline \"%s\"'s; give the step another id"
                                .formatted(topic, rival))
                .or(() -> existing.contains(topic) && !isClaimed(topic) && !holdsOnlyOwnLetters(topic)
                        ? Optional.of(("it needs the topic %s, which exists and is not recorded as this pipeline's;"
                                        + " give the step another id, or delete the topic if nobody uses it")
                                .formatted(topic))
                        : Optional.empty());
    }

    /** Those that the layout topic claims, whether or not they exist. */
    Set<String> claimed() {
        return claimsIn(stored, group.topics());
    }

    /** For a replay topic that has no claim. */
    boolean holdsOwnLetters(String topic) {
        return rivalFor(topic).isEmpty()
                && group.firstMessageOf(topic).filter(this::isOwnLetter).isPresent();
    }

    boolean isOwn(String topic) {
        return isClaimed(topic) && rivalFor(topic).isEmpty();
    }

    /** Whether it was deleted behind the pipeline's back. Kafka Streams would make an empty one and go on. */
    boolean isLost(String topic) {
        String claim = stored.claims().getOrDefault(topic, NOT_MADE_YET);
        // The claims in a layout topic that was copied from elsewhere have the original's id.
        return !claim.equals(NOT_MADE_YET)
                && claim.startsWith(idOf(layoutTopic.name()) + " ")
                && (!group.cluster().topics().contains(topic) || !claim.equals(claimTo(topic)));
    }

    /** Deletes those of these topics that are the pipeline's. Any other it only stops claiming. */
    void delete(Collection<String> topics) {
        layoutTopic.giveUp(topics.stream().filter(stored.claims()::containsKey).toList());
        group.delete(topics.stream().filter(this::isOwn).toList());
    }

    /** For replay topics, which no layout lists. Where the pipeline cannot have a layout topic, they go unclaimed. */
    void claim(Collection<String> topics) {
        if (!stored.isForeign() && (group.mayCreateOwnTopics() || existing.contains(layoutTopic.name()))) {
            layoutTopic.claim(topics.stream()
                    .filter(topic -> !isClaimed(topic))
                    .collect(toMap(topic -> topic, topic -> NOT_MADE_YET)));
        }
    }

    /** Records which topics stand behind the layout's names, once Kafka Streams has made them. */
    void recordIds() {
        Map<String, String> claims = new HashMap<>();
        topicsOf(layout(), group.topics()).keySet().stream()
                .filter(existing::contains)
                .forEach(topic -> claims.put(topic, claimTo(topic)));
        claims.entrySet().removeAll(stored.claims().entrySet());
        layoutTopic.claim(claims);
    }

    private boolean isClaimed(String topic) {
        return claimed().contains(topic);
    }

    /** Another pipeline's name would be the topic's, up to some hyphen. */
    private Optional<String> rivalFor(String topic) {
        return IntStream.range(1, topic.length())
                .filter(end -> topic.charAt(end) == '-')
                .mapToObj(end -> topic.substring(0, end))
                .filter(other -> !other.equals(group.name()) && existing.contains(new OwnTopics(other).layout()))
                .filter(other ->
                        claimsOfOthers.computeIfAbsent(other, this::claimsOf).contains(topic))
                .findFirst();
    }

    private Set<String> claimsOf(String pipeline) {
        OwnTopics names = new OwnTopics(pipeline);
        try {
            return claimsIn(new LayoutTopic(group, names).read(), names);
        } catch (ConfigurationException e) {
            // What that pipeline has made still exists without a claim of ours, and is refused for that.
            LOG.debug("Could not read the claims of the pipeline {}", pipeline, e);
            return Set.of();
        }
    }

    private static Set<String> claimsIn(LayoutTopic.Contents contents, OwnTopics names) {
        Set<String> claims = new HashSet<>(contents.claims().keySet());
        claims.addAll(topicsOf(contents.layout(), names).keySet());
        return claims;
    }

    /** An operator may make a replay topic, and the first release made them without a claim. */
    private boolean holdsOnlyOwnLetters(String topic) {
        return isReplayTopic(topic) && group.firstMessageOf(topic).stream().allMatch(this::isOwnLetter);
    }

    private boolean isOwnLetter(Message message) {
        return Letter.of(message)
                .filter(letter -> letter.pipeline().equals(group.name()))
                .isPresent();
    }

    private boolean isReplayTopic(String topic) {
        return group.plan().origins().stream().map(group.topics()::replay).anyMatch(topic::equals);
    }

    private String claimTo(String topic) {
        return idOf(layoutTopic.name()) + " " + idOf(topic);
    }

    private String idOf(String topic) {
        return String.valueOf(group.describe(topic).topicId());
    }
}
