package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * Notices what happens to the topics that a run reads or keeps state in. A consumer would go on at its old offset in a topic
 * that was made again, and wait in silence for a partition that has no leader. Safe for several threads.
 */
final class TopicWatch {
    /** One broker can be behind the others with a topic that is new. */
    private static final Duration MISSING_FOR = Duration.ofSeconds(3);

    private final PipelineGroup group;
    private final Map<String, Integer> partitions;
    private final Map<String, TopicStamp> stamps;
    private final Map<String, Long> missingSince = new ConcurrentHashMap<>();
    private volatile long lookedAt = System.nanoTime();

    /**
     * @param partitions of each chain
     * @param stamps of the topics that were looked at before the start
     */
    TopicWatch(PipelineGroup group, Map<String, Integer> partitions, Map<String, TopicStamp> stamps) {
        this.group = group;
        this.partitions = partitions;
        this.stamps = new ConcurrentHashMap<>(stamps);
    }

    /** As the topic was first seen. From then on it is watched. */
    TopicStamp stampOf(String topic) {
        return stamps.computeIfAbsent(topic, name -> group.stampOf(group.describe(name)));
    }

    Duration sinceLastLook() {
        return Duration.ofNanos(System.nanoTime() - lookedAt);
    }

    /**
     * Gives the partitions that have no leader.
     *
     * @throws RunFailedException if the run cannot go on with the topics as they are now
     */
    List<TopicPartition> look() {
        long now = System.nanoTime();
        Set<String> watched = Set.copyOf(stamps.keySet());
        Map<String, TopicDescription> found = group.describeExisting(watched);
        missingSince.keySet().removeAll(found.keySet());
        List<TopicPartition> offline = new ArrayList<>();
        for (String name : watched) {
            TopicDescription topic = found.get(name);
            if (topic == null) {
                checkMissing(name, now);
            } else {
                check(topic);
                topic.partitions().stream()
                        .filter(partition -> partition.leader() == null)
                        .forEach(partition -> offline.add(new TopicPartition(name, partition.partition())));
            }
        }
        lookedAt = now;
        return offline;
    }

    /** As of the last look. */
    Set<String> missing() {
        return new TreeSet<>(missingSince.keySet());
    }

    private void checkMissing(String topic, long now) {
        boolean mayGo = group.plan()
                .sourceOf(topic)
                .filter(source -> source.topics().pattern() != null)
                .isPresent();
        if (now - missingSince.computeIfAbsent(topic, unused -> now) > MISSING_FOR.toNanos() && !mayGo) {
            throw stop(new ConfigurationException("the topic " + topic + " was deleted"));
        }
    }

    private void check(TopicDescription topic) {
        if (stampOf(topic.name()).isReplacedBy(group.stampOf(topic))) {
            String what = "the topic " + topic.name() + " was deleted and made again";
            throw stop(
                    group.plan().tables().containsKey(topic.name())
                            ? new TransientException(what + "; the next run loads the table anew")
                            : new ConfigurationException(what + "; the next run says what is lost, and how to go on"));
        }
        group.plan().sourceOf(topic.name()).ifPresent(source -> checkWidth(source, topic));
    }

    private void checkWidth(TopicSource source, TopicDescription topic) {
        int before = requireNonNull(partitions.get(source.id()));
        if (topic.partitions().size() <= before) {
            return;
        }
        String what = "the topic %s now has %s partitions, and the run began with %s"
                .formatted(topic.name(), topic.partitions().size(), before);
        Plan plan = group.plan();
        plan.stepsIn(source.id()).stream().filter(plan::hasStore).findFirst().ifPresent(step -> {
            throw stop(new ConfigurationException(what + ". Step \"" + step.id()
                    + "\" keeps its state by those partitions, and keys have moved between them; rebuild the state with"
                    + " stagecraft reset, or run once with --discard-state "
                    + Edge.parse(step.id()).step()));
        });
        if (plan.time().isUsed()) {
            throw stop(new TransientException(what + "; event time waits for the new ones after a restart"));
        }
    }

    private static RunFailedException stop(RuntimeException reason) {
        return RunFailedException.of("the run", reason);
    }
}
