package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.host.Channels;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.host.Membership;
import dev.stagecraft.internal.core.host.Shuffle;
import dev.stagecraft.internal.core.host.Tables;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.state.CachedStepStore;
import dev.stagecraft.internal.core.state.StateBackend;
import dev.stagecraft.internal.core.surroundings.Sender;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.errors.TaskMigratedException;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;

/** A task of Kafka Streams as the host of one chain. All that it writes is in the task's transaction. */
final class TaskHost implements Host, Shuffle, Channels, Membership {
    /** A task sends a watermark to each partition, so a wide shuffle gets them less often. */
    private static final long MILLIS_FOR_A_WATERMARK = 2;

    private final TaskNotes restored;
    private final Deployment deployment;
    private final ProcessorContext<byte[], byte[]> context;
    private final CommitGate.ThreadWork work;
    private final TaskWriter writer;
    private final Map<String, ShuffleSender> shuffles = new HashMap<>();
    private final Map<String, CachedStepStore> stores = new HashMap<>();
    private final List<KeyFilter> filters = new ArrayList<>();
    private final List<StoreGauge> gauges = new ArrayList<>();

    TaskHost(
            Deployment deployment,
            ProcessorContext<byte[], byte[]> context,
            CommitGate.ThreadWork work,
            TaskWriter writer,
            TaskNotes restored) {
        this.restored = restored;
        this.deployment = deployment;
        this.context = context;
        this.work = work;
        this.writer = writer;
    }

    @Override
    public int partition() {
        return context.taskId().partition();
    }

    @Override
    public Optional<StateBackend> state() {
        return Optional.of((step, states) -> stores.computeIfAbsent(step, this::openStore));
    }

    private CachedStepStore openStore(String step) {
        PipelineGroup group = deployment.group();
        KeyValueStore<Bytes, byte[]> store = context.getStateStore(OwnTopics.store(step));
        KeyFilter keys = new KeyFilter(from -> store.range(from, null), store::approximateNumEntries);
        filters.add(keys);
        gauges.add(StoreGauge.open(
                store, context.stateDir(), deployment.runtime().metricsOf(step).stateSize()));
        return work.cache()
                .over(new StreamsStore(
                        store,
                        keys,
                        SizeCheck.of(group.cluster(), group.topics().changelog(step)),
                        writer));
    }

    @Override
    public Optional<Shuffle> shuffle() {
        return Optional.of(this);
    }

    @Override
    public Optional<Sender> sender() {
        return Optional.of(writer);
    }

    @Override
    public Optional<Tables> tables() {
        return Optional.of(topic -> {
            KeyValueStore<Bytes, byte[]> store = context.getStateStore(OwnTopics.tableStore(topic));
            return deployment.tables().reading(topic, key -> StreamsStore.read(store, key));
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
        shuffleOf(step).broadcast(watermark);
    }

    /** Nobody sees one before its commit. */
    @Override
    public long watermarkInterval(String step) {
        return Math.max(
                deployment.group().settings().commitInterval().toMillis(),
                MILLIS_FOR_A_WATERMARK * deployment.partitionsOf(step));
    }

    @Override
    public boolean mergesChanges() {
        return true;
    }

    @Override
    public boolean hasTimeLeft() {
        return work.hasTime();
    }

    @Override
    public void checkSize(String step, byte[] key, byte[] event) {
        shuffleOf(step).checkSize(key, event);
    }

    @Override
    public void send(String step, byte[] key, byte[] event) {
        shuffleOf(step).send(key, event);
    }

    /** Puts what has waited for the commit into its transaction. */
    void flush() {
        shuffles.values().forEach(ShuffleSender::flush);
        stores.values().forEach(CachedStepStore::writeBack);
    }

    void close() {
        gauges.forEach(StoreGauge::close);
        work.cache().forget(stores.values());
        filters.forEach(KeyFilter::close);
    }

    private ShuffleSender shuffleOf(String step) {
        ShuffleSender known = shuffles.get(step);
        if (known == null) {
            PipelineGroup group = deployment.group();
            known = new ShuffleSender(
                    SizeCheck.of(group.cluster(), group.topics().shuffle(step)), deployment.partitionsOf(step), writer);
            shuffles.put(step, known);
        }
        return known;
    }
}
