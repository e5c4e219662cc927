package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.host.Channels;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.host.Membership;
import dev.stagecraft.internal.core.host.Shuffle;
import dev.stagecraft.internal.core.host.Tables;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.state.SortedStepStore;
import dev.stagecraft.internal.core.state.StateBackend;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.errors.TaskMigratedException;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A task of Kafka Streams as the host of one chain. All that it writes is in the task's transaction. */
final class TaskHost implements Host, Shuffle, Channels, Membership {
    /** A task sends a watermark to each partition, so a wide shuffle gets them less often. */
    private static final long MILLIS_FOR_A_WATERMARK = 2;

    private final TaskNotes restored;
    private final Deployment deployment;
    private final ProcessorContext<byte[], Message> context;
    private final CommitGate.ThreadWork work;
    private final String outputSink;
    private final String shuffleSink;
    private final Map<String, SizeCheck> shuffles = new HashMap<>();

    TaskHost(
            Deployment deployment,
            String origin,
            ProcessorContext<byte[], Message> context,
            CommitGate.ThreadWork work,
            TaskNotes restored) {
        this.restored = restored;
        this.deployment = deployment;
        this.context = context;
        this.work = work;
        this.outputSink = Topologies.outputSink(origin);
        this.shuffleSink = Topologies.shuffleSink(origin);
    }

    @Override
    public int partition() {
        return context.taskId().partition();
    }

    @Override
    public Optional<StateBackend> state() {
        PipelineGroup group = deployment.group();
        return Optional.of((step, states) -> new SortedStepStore(new StreamsStore(
                context.getStateStore(OwnTopics.store(step)),
                SizeCheck.of(group.cluster(), group.topics().changelog(step)))));
    }

    @Override
    public Optional<Shuffle> shuffle() {
        return Optional.of(this);
    }

    @Override
    public Optional<Sender> sender() {
        return Optional.of(message -> {
            if (!work.holdIfFlushing(message)) {
                forward(message, outputSink);
            }
        });
    }

    @Override
    public Optional<Tables> tables() {
        return Optional.of(topic -> {
            KeyValueStore<Bytes, byte[]> store = context.getStateStore(OwnTopics.tableStore(topic));
            return key -> StreamsStore.read(store, key);
        });
    }

    @Override
    public Optional<Channels> channels() {
        return Optional.of(this);
    }

    @Override
    public Optional<Membership> membership() {
        return Optional.of(this);
    }

    @Override
    public String group() {
        return deployment.group().cluster().id() + "/" + deployment.group().name();
    }

    /** As of the thread's last poll, which is also when it last gave up tasks. */
    @Override
    public String member() {
        return requireNonNull(work.consumer).groupMetadata().memberId();
    }

    @Override
    public Set<String> confirm() {
        Set<String> members = deployment.group().members().stream()
                .map(MemberDescription::consumerId)
                .collect(toSet());
        if (!members.contains(member())) {
            // Kafka Streams then drops what the thread has not committed, and joins again.
            throw new HostError(new TaskMigratedException("Another copy has taken over this thread's partitions"));
        }
        return members;
    }

    @Override
    public int instancesOf(String origin) {
        return deployment.partitionsOf(origin);
    }

    @Override
    public TaskNotes restoredNotes() {
        return restored;
    }

    @Override
    public void broadcast(String step, byte[] watermark) {
        forward(step, null, watermark);
    }

    /** Nobody sees one before its commit. */
    @Override
    public long watermarkInterval(String step) {
        return Math.max(
                deployment.group().settings().commitInterval().toMillis(),
                MILLIS_FOR_A_WATERMARK * deployment.partitionsOf(step));
    }

    @Override
    public boolean hasTimeLeft() {
        return work.hasTime();
    }

    @Override
    public void checkSize(String step, byte[] key, byte[] event) {
        shuffleOf(step).check(key, event);
    }

    @Override
    public void send(String step, byte[] key, byte[] event) {
        forward(step, key, event);
    }

    private void forward(String step, byte @Nullable [] key, byte[] value) {
        forward(
                new Message(
                        shuffleOf(step).topic(),
                        key,
                        value,
                        List.of(),
                        deployment.runtime().clock().millis()),
                shuffleSink);
    }

    private SizeCheck shuffleOf(String step) {
        PipelineGroup group = deployment.group();
        return shuffles.computeIfAbsent(
                step, id -> SizeCheck.of(group.cluster(), group.topics().shuffle(id)));
    }

    private void forward(Message message, String sink) {
        context.forward(
                new Record<>(message.key(), message, message.timestamp(), KafkaMessages.toKafka(message.headers())),
                sink);
    }
}
