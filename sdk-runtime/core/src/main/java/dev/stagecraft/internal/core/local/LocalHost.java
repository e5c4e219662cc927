package dev.stagecraft.internal.core.local;

import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.host.Channels;
import dev.stagecraft.internal.core.host.HandOver;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.host.LetterSink;
import dev.stagecraft.internal.core.host.Tables;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.state.StateBackend;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;

/** What the in-process host gives one instance of a chain. */
record LocalHost(String origin, int partition, LocalState kept, Queue<LocalHost.Shuffled> shuffled, Plan plan)
        implements Host, Channels {
    /** A timer that gives a page at a time waits at this many, so that the shuffles take bounded room. */
    static final int MOST_SHUFFLED = 1000;

    /** An event or a watermark on its way to an instance of a shuffled step. */
    record Shuffled(String step, int partition, Consumer<Chain> delivery) {}

    @Override
    public Optional<StateBackend> state() {
        return Optional.of((step, states) -> kept.storeOf(step, partition));
    }

    @Override
    public Optional<HandOver> handOver() {
        return Optional.of((step, key, event) -> shuffled.add(
                new Shuffled(step, kept.partitioner().partitionOf(step, key), chain -> chain.receive(event))));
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
        return Optional.of(this);
    }

    @Override
    public boolean hasTimeLeft() {
        return shuffled.size() < MOST_SHUFFLED;
    }

    @Override
    public int instancesOf(String chain) {
        return kept.partitioner().partitionsOf(chain);
    }

    @Override
    public TaskNotes restoredNotes() {
        return kept.notesOf(origin, partition);
    }

    @Override
    public void broadcast(String step, byte[] watermark) {
        for (int receiver = 0; receiver < instancesOf(step); receiver++) {
            shuffled.add(new Shuffled(step, receiver, chain -> chain.receiveWatermark(watermark)));
        }
    }

    @Override
    public long watermarkInterval(String step) {
        return 0;
    }
}
