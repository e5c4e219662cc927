package dev.stagecraft.internal.testkit;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.host.Channels;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.host.LetterSink;
import dev.stagecraft.internal.core.host.Shuffle;
import dev.stagecraft.internal.core.host.Tables;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.state.CachedStepStore;
import dev.stagecraft.internal.core.state.StateBackend;
import dev.stagecraft.internal.core.state.StateCache;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.time.ChainTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One chain on one partition: its input, what it has committed, and the instance that is at work on it. */
final class SimulatedTask implements Host, Channels {
    /** What a task needs of the rest of the simulation. */
    interface Cluster {
        int partitionsOf(String origin);

        SimulatedTask taskFor(String step, byte[] key);

        List<SimulatedTask> tasksOf(String origin);

        LocalState tables();

        Sender sender();

        /** Whether a task gets to its timers, batches and watermarks now, or is interrupted. */
        boolean hasTimeLeft();
    }

    final String origin;
    private final int partition;
    private final Cluster cluster;
    private final List<Consumer<Chain>> input = new ArrayList<>();
    private final Map<String, UndoableStore> stores = new HashMap<>();
    private final Map<String, CachedStepStore> cached = new HashMap<>();
    private StateCache cache = StateCache.forATest();
    private int committed;
    private int position;
    private TaskNotes notes = TaskNotes.empty();
    private @Nullable SimulatedCopy copy;
    private @Nullable Chain chain;

    SimulatedTask(String origin, int partition, Cluster cluster) {
        this.origin = origin;
        this.partition = partition;
        this.cluster = cluster;
    }

    void append(SourceRecord record) {
        input.add(running -> running.process(record, ChainTime.channelOf(origin, partition)));
    }

    void append(Letter letter) {
        input.add(running -> running.replay(letter));
    }

    void open(SimulatedCopy owner) {
        copy = owner;
        chain = Chain.open(owner.runtime, origin, this);
        if (owner.runtime.plan().shuffleOf(origin).isEmpty()) {
            chain.openChannel(ChainTime.channelOf(origin, partition), Map.of());
        }
    }

    Chain chain() {
        return requireNonNull(chain);
    }

    SimulatedCopy copy() {
        return requireNonNull(copy);
    }

    int backlog() {
        return input.size() - position;
    }

    /** Whether anything of its input so far has yet to reach the next chain. */
    boolean isBehind() {
        return backlog() > 0
                || copy().hasUncommitted()
                || chain().notes().get(TaskNotes.WHOLE_TASK, Note.OWES_SINCE.key()) != Long.MIN_VALUE;
    }

    /** Takes up to so many records, or else looks at the clock. */
    void work(int records) {
        if (backlog() == 0) {
            chain().tick();
        }
        for (int left = Math.min(records, backlog()); left > 0; left--) {
            input.get(position++).accept(chain());
        }
    }

    void commit() {
        committed = position;
        notes = chain().notes();
        cached.values().forEach(CachedStepStore::writeBack);
        stores.values().forEach(UndoableStore::commit);
    }

    /** Loses all since the last commit. */
    void close() {
        Optional.ofNullable(chain).ifPresent(Chain::close);
        chain = null;
        position = committed;
        stores.values().forEach(UndoableStore::undo);
        cached.clear();
        cache = StateCache.forATest();
    }

    @Override
    public int partition() {
        return partition;
    }

    @Override
    public Optional<StateBackend> state() {
        return Optional.of((step, states) -> cached.computeIfAbsent(
                step, id -> cache.over(stores.computeIfAbsent(id, unused -> new UndoableStore()))));
    }

    @Override
    public Optional<Shuffle> shuffle() {
        return Optional.of((step, key, event) -> send(cluster.taskFor(step, key), running -> running.receive(event)));
    }

    @Override
    public void broadcast(String step, byte[] watermark) {
        cluster.tasksOf(step).forEach(task -> send(task, running -> running.receiveWatermark(watermark)));
    }

    private void send(SimulatedTask receiver, Consumer<Chain> message) {
        copy().onCommit(() -> receiver.input.add(message));
    }

    @Override
    public Optional<Sender> sender() {
        return Optional.of(message -> copy().onCommit(() -> cluster.sender().send(message)));
    }

    /** An engine's pipeline has no topic for them, and the test observes what is rejected. */
    @Override
    public Optional<LetterSink> deadLetters() {
        return copy().runtime.plan().services().host().takesOutputs()
                ? Optional.of((name, letter) -> {})
                : Optional.empty();
    }

    @Override
    public Optional<Tables> tables() {
        return Optional.of(topic -> cluster.tables().tableOf(topic)::get);
    }

    @Override
    public Optional<Channels> channels() {
        return Optional.of(this);
    }

    @Override
    public int instancesOf(String chainOrigin) {
        return cluster.partitionsOf(chainOrigin);
    }

    @Override
    public TaskNotes restoredNotes() {
        return notes;
    }

    @Override
    public long watermarkInterval(String step) {
        return 0;
    }

    @Override
    public boolean mergesChanges() {
        return true;
    }

    @Override
    public boolean hasTimeLeft() {
        return cluster.hasTimeLeft();
    }
}
