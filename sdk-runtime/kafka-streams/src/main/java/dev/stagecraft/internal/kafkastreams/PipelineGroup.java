package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.utils.Bytes;

/** A pipeline as its cluster knows it: the consumer group that its copies form, and the topics that they read. */
record PipelineGroup(KafkaCluster cluster, Plan plan) {
    static PipelineGroup of(Plan plan, LiveSurroundings surroundings) {
        KafkaConnection connection = plan.services().inputConnection();
        if (connection == null) {
            throw new ConfigurationException("this pipeline reads files, so it keeps nothing from one run to the next");
        }
        return new PipelineGroup(surroundings.cluster(connection), plan);
    }

    String name() {
        return plan.definition().name();
    }

    Settings settings() {
        return plan.definition().settings();
    }

    OwnTopics topics() {
        return OwnTopics.of(plan);
    }

    List<TopicSource> sources() {
        return plan.sources().stream().map(TopicSource.class::cast).toList();
    }

    /** The topics that the sources read now. */
    List<String> sourceTopics() {
        return sources().stream()
                .flatMap(source -> source.topics().in(cluster).stream())
                .toList();
    }

    /** Whether a copy runs, or was killed so lately that the cluster still counts it. */
    boolean hasMembers() {
        try {
            return cluster
                    .ask(admin -> admin.describeConsumerGroups(List.of(name())).all())
                    .values()
                    .stream()
                    .anyMatch(group -> !group.members().isEmpty());
        } catch (ConfigurationException e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return false;
            }
            throw e;
        }
    }

    /** @param purpose what cannot be done while a copy runs */
    void requireStopped(String purpose) {
        if (hasMembers()) {
            throw new TransientException(
                    "a copy of the pipeline \"" + name() + "\" is running; stop them all " + purpose);
        }
    }

    TopicDescription describe(String topic) {
        return requireNonNull(
                cluster.ask(admin -> admin.describeTopics(List.of(topic)).allTopicNames())
                        .get(topic));
    }

    List<TopicPartition> partitionsOf(String topic) {
        return partitionsOf(Set.of(topic));
    }

    List<TopicPartition> partitionsOf(Set<String> topics) {
        return cluster.ask(admin -> admin.describeTopics(topics).allTopicNames()).values().stream()
                .flatMap(topic ->
                        topic.partitions().stream().map(part -> new TopicPartition(topic.name(), part.partition())))
                .toList();
    }

    Map<TopicPartition, Long> committed() {
        return offsets().entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
    }

    /** Those that are committed, with their metadata. */
    Map<TopicPartition, OffsetAndMetadata> offsets() {
        return offsets(new ListConsumerGroupOffsetsSpec(), false);
    }

    /** Waits for a transaction that holds any of them to end, as the consumer does before it reads. */
    Map<TopicPartition, OffsetAndMetadata> settledOffsets(List<TopicPartition> partitions) {
        return offsets(new ListConsumerGroupOffsetsSpec().topicPartitions(partitions), true);
    }

    private Map<TopicPartition, OffsetAndMetadata> offsets(ListConsumerGroupOffsetsSpec wanted, boolean settled) {
        Map<TopicPartition, OffsetAndMetadata> offsets =
                new HashMap<>(cluster.ask(admin -> admin.listConsumerGroupOffsets(
                                Map.of(name(), wanted), new ListConsumerGroupOffsetsOptions().requireStable(settled))
                        .partitionsToOffsetAndMetadata(name())));
        offsets.values().removeIf(Objects::isNull);
        return offsets;
    }

    /** For a group without members. Changes the notes that its tasks have committed, and keeps their offsets. */
    void editNotes(Consumer<TaskNotes> edit) {
        Map<TopicPartition, OffsetAndMetadata> offsets = offsets();
        Set<String> existing = cluster.topics();
        offsets.keySet().removeIf(partition -> !existing.contains(partition.topic()));
        offsets.replaceAll((partition, offset) -> OffsetNotes.edited(partition, offset, edit));
        if (!offsets.isEmpty()) {
            cluster.ask(
                    admin -> admin.alterConsumerGroupOffsets(name(), offsets).all());
        }
    }

    /** Those of these topics on which the cluster says that we lack a right. */
    Set<String> denying(AclOperation right, Collection<String> topics) {
        DescribeTopicsOptions options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        return cluster.ask(admin -> admin.describeTopics(topics, options).allTopicNames()).values().stream()
                .filter(topic -> topic.authorizedOperations() != null
                        && !topic.authorizedOperations().contains(right))
                .map(TopicDescription::name)
                .collect(toSet());
    }

    /** The group must have no members. */
    void commit(Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, OffsetAndMetadata> wrapped = new HashMap<>();
        offsets.forEach((partition, offset) -> wrapped.put(partition, new OffsetAndMetadata(offset)));
        cluster.ask(admin -> admin.alterConsumerGroupOffsets(name(), wrapped).all());
    }

    /** Where each of a topic's partitions is read from. The latest offset is the high watermark. */
    Map<TopicPartition, Long> offsetsAt(String topic, Start start) {
        return offsetsAt(partitionsOf(topic), start);
    }

    Map<TopicPartition, Long> offsetsAt(List<TopicPartition> partitions, Start start) {
        OffsetSpec spec = start instanceof Start.At at
                ? OffsetSpec.forTimestamp(at.time().toEpochMilli())
                : start == Start.End.EARLIEST ? OffsetSpec.earliest() : OffsetSpec.latest();
        // Taken first, so that a message which arrives in between is not passed over.
        Map<TopicPartition, Long> offsets =
                start instanceof Start.At ? offsetsAt(partitions, Start.End.LATEST) : new HashMap<>();
        Map<TopicPartition, OffsetSpec> request =
                partitions.stream().collect(toMap(partition -> partition, partition -> spec));
        Map<TopicPartition, ListOffsetsResultInfo> answer =
                cluster.ask(admin -> admin.listOffsets(request).all());
        answer.forEach((partition, found) -> {
            if (found.offset() >= 0) {
                offsets.put(partition, found.offset());
            }
        });
        return offsets;
    }

    /** Creates one of the pipeline's own topics, unless it exists. */
    TopicLimits create(String topic, int partitions, Map<String, String> config) {
        return cluster.create(new TopicRequest(
                TopicRequest.checkName(topic),
                partitions,
                settings().newTopics().replicationFactor(),
                config));
    }

    /** Deletes those of these topics that exist. */
    void delete(Collection<String> topics) {
        List<String> existing =
                topics.stream().filter(cluster.topics()::contains).toList();
        cluster.askAbout(
                Set.copyOf(existing), admin -> admin.deleteTopics(existing).all());
    }

    /** The last value of each key in a topic; none if it does not exist. */
    Map<Bytes, byte[]> latestValues(String topic) {
        Map<Bytes, byte[]> latest = new HashMap<>();
        if (cluster.topics().contains(topic)) {
            try (TopicReader reader = new TopicReader(cluster.connection())) {
                reader.read(
                        topic,
                        false,
                        () -> true,
                        received -> latest.compute(
                                Bytes.wrap(received.message().key()),
                                (key, old) -> received.message().value()));
            }
        }
        return latest;
    }
}
