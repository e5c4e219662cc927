package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.WrittenTopic;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.ClassicGroupDescription;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ClassicGroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline as its cluster knows it: the consumer group that its copies form, and the topics that they read.
 *
 * @param planned null for a pipeline that is being removed, which need not plan any more
 */
record PipelineGroup(
        KafkaCluster cluster,
        PipelineDefinition definition,
        @Nullable Plan planned) {
    static PipelineGroup of(Plan plan, LiveSurroundings surroundings) {
        KafkaConnection connection = plan.services().inputConnection();
        if (connection == null) {
            throw new ConfigurationException("this pipeline reads files, so it keeps nothing from one run to the next");
        }
        return new PipelineGroup(surroundings.cluster(connection), plan.definition(), plan);
    }

    Plan plan() {
        return requireNonNull(planned);
    }

    String name() {
        return definition.name();
    }

    Settings settings() {
        return definition.settings();
    }

    OwnTopics topics() {
        return new OwnTopics(name());
    }

    List<TopicSource> sources() {
        return plan().sources().stream().map(TopicSource.class::cast).toList();
    }

    /** The topics that the sources read now. */
    List<String> sourceTopics() {
        return sources().stream()
                .flatMap(source -> source.topics().in(cluster).stream())
                .toList();
    }

    /** The chain that reads a source's topic or a shuffle. */
    Optional<String> originOf(String topic) {
        return plan().sourceOf(topic)
                .map(TopicSource::id)
                .or(() -> plan().shuffles().stream()
                        .map(PlannedStep::id)
                        .filter(step -> topics().shuffle(step).equals(topic))
                        .findFirst());
    }

    /** The topics of its outputs and dead letters on this cluster. */
    List<String> outputTopics() {
        return plan().writtenTopics()
                .filter(WrittenTopic::isOnInputConnection)
                .map(WrittenTopic::name)
                .toList();
    }

    /** One that stores anything has to, whatever it may do for its outputs. */
    boolean mayCreateOwnTopics() {
        return settings().createTopics()
                || plan().steps().stream().anyMatch(step -> step.isShuffled() || plan().hasStore(step));
    }

    /** One for each thread of a copy that runs, or was killed so lately that the cluster still counts it. */
    Collection<MemberDescription> members() {
        return description().map(ClassicGroupDescription::members).orElse(List.of());
    }

    /** Older brokers call a group dead that they do not have. */
    boolean exists() {
        return description()
                .filter(group -> group.state() != ClassicGroupState.DEAD)
                .isPresent();
    }

    private Optional<ClassicGroupDescription> description() {
        try {
            // Asking for any consumer group tries the newer protocol first, and backs off for 200 ms.
            return Optional.ofNullable(cluster.ask(admin ->
                            admin.describeClassicGroups(List.of(name())).all())
                    .get(name()));
        } catch (ConfigurationException e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    boolean hasMembers() {
        return !members().isEmpty();
    }

    /** @param purpose what cannot be done while a copy runs */
    void requireStopped(String purpose) {
        if (hasMembers()) {
            throw stillRunning(purpose);
        }
    }

    TransientException stillRunning(String purpose) {
        return new TransientException("a copy of the pipeline \"" + name() + "\" is running; stop them all " + purpose);
    }

    TopicDescription describe(String topic) {
        return requireNonNull(describe(Set.of(topic)).get(topic));
    }

    Map<String, TopicDescription> describe(Set<String> topics) {
        return cluster.ask(admin -> admin.describeTopics(topics).allTopicNames());
    }

    /** Leaves out those that do not exist. */
    Map<String, TopicDescription> describeExisting(Set<String> topics) {
        try {
            return describe(topics);
        } catch (TransientException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
            return describe(topics.stream().filter(cluster.topics()::contains).collect(toSet()));
        }
    }

    /** For how long all of these compacted topics keep a deletion. */
    Duration tombstonesKeptIn(Collection<String> topics) {
        return topics.stream()
                .flatMap(topic -> cluster.setting(topic, TopicConfig.DELETE_RETENTION_MS_CONFIG).stream())
                .map(millis -> Duration.ofMillis(Long.parseLong(millis)))
                .min(Comparator.naturalOrder())
                .orElse(Duration.ofDays(1));
    }

    TopicStamp stampOf(TopicDescription topic) {
        return TopicStamp.of(cluster.id(), topic);
    }

    List<TopicPartition> partitionsOf(String topic) {
        return partitionsOf(Set.of(topic));
    }

    List<TopicPartition> partitionsOf(Set<String> topics) {
        return partitionsIn(describe(topics).values());
    }

    static List<TopicPartition> partitionsIn(Collection<TopicDescription> topics) {
        return topics.stream()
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

    /** Those of these topics on which the cluster says that we lack a right. */
    Set<String> denying(AclOperation right, Collection<String> topics) {
        DescribeTopicsOptions options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        return cluster.ask(admin -> admin.describeTopics(topics, options).allTopicNames()).values().stream()
                .filter(topic -> topic.authorizedOperations() != null
                        && !topic.authorizedOperations().contains(right))
                .map(TopicDescription::name)
                .collect(toSet());
    }

    /** Sets offsets, and says whether it could: a group with members refuses. */
    boolean commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
        try {
            if (!offsets.isEmpty()) {
                cluster.askAbout(
                        offsets.keySet().stream().map(TopicPartition::topic).collect(toSet()),
                        admin ->
                                admin.alterConsumerGroupOffsets(name(), offsets).all());
            }
            return true;
        } catch (ConfigurationException e) {
            if (e.getCause() instanceof UnknownMemberIdException) {
                return false;
            }
            throw e;
        }
    }

    /** Whether any of these topics exists and has ever been written to. */
    boolean hasHeldMessages(Collection<String> topics) {
        Set<String> existing =
                topics.stream().filter(cluster.topics()::contains).collect(toSet());
        return !existing.isEmpty()
                && offsetsAt(partitionsOf(existing), Start.End.LATEST).values().stream()
                        .anyMatch(end -> end > 0);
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
        return cluster.createIfGone(new TopicRequest(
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

    /** Returns once the messages have arrived. */
    void send(List<Message> messages) {
        try (Sender sender = cluster.openSender()) {
            messages.forEach(sender::send);
            sender.flush();
        }
    }

    Optional<Message> firstMessageOf(String topic) {
        try (TopicReader reader = new TopicReader(cluster.connection())) {
            return reader.first(topic);
        }
    }

    /** For a topic whose name no other pipeline can have, though any other program can. */
    void requireOwn(String topic, Pattern ownKeys) {
        boolean isForeign = firstMessageOf(topic).stream()
                .map(Message::key)
                .anyMatch(key ->
                        key == null || !ownKeys.matcher(new String(key, UTF_8)).matches());
        if (isForeign) {
            throw new ConfigurationException("the pipeline needs the topic " + topic
                    + ", which holds another program's messages; rename the pipeline");
        }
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
