package dev.stagecraft.internal.core.local;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.host.Channels;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.host.LetterSink;
import dev.stagecraft.internal.core.host.Shuffle;
import dev.stagecraft.internal.core.host.Tables;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.state.SortedStepStore;
import dev.stagecraft.internal.core.state.StateBackend;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;

/** One instance of every chain of a plan, on the caller's thread. Shuffles are queues, which are empty after each call. */
public final class LocalChains implements AutoCloseable {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Shuffled(String step, byte[] event) {}

    private final Map<String, Chain> chains = new LinkedHashMap<>();
    private final Queue<Shuffled> shuffled = new ArrayDeque<>();

    /** @throws RunFailedException if a stage cannot start */
    public LocalChains(PipelineRuntime runtime, LocalState state) {
        try {
            runtime.plan()
                    .origins()
                    .forEach(origin -> chains.put(
                            origin, Chain.open(runtime, origin, new LocalHost(state, shuffled, runtime.plan()))));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    public void process(PlannedSource source, SourceRecord record) {
        chainOf(source.id()).process(record);
        emptyShuffles();
    }

    /** See {@link Chain#tick}. */
    public void tick(long caughtUpTo) {
        for (Chain chain : chains.values()) {
            chain.tick(caughtUpTo);
            emptyShuffles();
        }
    }

    /** When {@link #tick} may next have work, in milliseconds; {@link Long#MAX_VALUE} for never. */
    public long nextDue() {
        return chains.values().stream().mapToLong(Chain::nextDue).min().orElse(Long.MAX_VALUE);
    }

    /** Fires every timer and empties every batch. */
    public void finish() {
        chains.values().forEach(chain -> chain.finish(this::emptyShuffles));
    }

    public void flush() {
        chains.values().forEach(Chain::flush);
    }

    private void emptyShuffles() {
        for (Shuffled next = shuffled.poll(); next != null; next = shuffled.poll()) {
            chainOf(next.step()).receive(next.event());
        }
    }

    private Chain chainOf(String origin) {
        return requireNonNull(chains.get(origin));
    }

    @Override
    public void close() {
        chains.values().forEach(Chain::close);
        chains.clear();
    }

    private record LocalHost(LocalState kept, Queue<Shuffled> shuffled, Plan plan) implements Host {
        @Override
        public int partition() {
            return 0;
        }

        @Override
        public Optional<StateBackend> state() {
            return Optional.of((step, states) -> new SortedStepStore(kept.storeOf(step)));
        }

        @Override
        public Optional<Shuffle> shuffle() {
            return Optional.of((step, key, event) -> shuffled.add(new Shuffled(step, event)));
        }

        /** An engine's pipeline runs here only in a test, which observes what is rejected. */
        @Override
        public Optional<LetterSink> deadLetters() {
            return plan.services().host().takesOutputs() ? Optional.of((name, letter) -> {}) : Optional.empty();
        }

        @Override
        public Optional<Tables> tables() {
            return Optional.of(topic -> kept.tableOf(topic)::get);
        }

        @Override
        public Optional<Channels> channels() {
            return Optional.of(origin -> 1);
        }
    }
}
