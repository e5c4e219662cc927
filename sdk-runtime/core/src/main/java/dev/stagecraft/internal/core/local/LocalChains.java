package dev.stagecraft.internal.core.local;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.failures.Closing;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.host.Channels;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.host.LetterSink;
import dev.stagecraft.internal.core.host.Tables;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TimePlan;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.state.StateBackend;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.stored.ShuffleMessage;
import dev.stagecraft.internal.core.stored.StoredEvents;
import dev.stagecraft.internal.core.time.ClockLead;
import dev.stagecraft.internal.core.time.Watermarks;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One instance of every chain of a plan, on the caller's thread. Shuffles are queues, which are empty after each call. */
public final class LocalChains implements AutoCloseable {
    private record Shuffled(String step, Consumer<Chain> delivery) {}

    /** A timer that gives a page at a time waits at this many, so that the shuffles take bounded room. */
    private static final int MOST_SHUFFLED = 1000;

    private final Map<String, Chain> chains = new LinkedHashMap<>();
    private final Queue<Shuffled> shuffled = new ArrayDeque<>();
    private final PipelineRuntime runtime;
    private final LocalState state;

    /** @throws RunFailedException if a stage cannot start */
    public LocalChains(PipelineRuntime runtime, LocalState state) {
        this.runtime = runtime;
        this.state = state;
        try {
            runtime.plan()
                    .origins()
                    .forEach(origin -> chains.put(
                            origin,
                            Chain.open(runtime, origin, new LocalHost(origin, state, shuffled, runtime.plan()))));
        } catch (RuntimeException | Error e) {
            Closing.after(e, this);
            throw e;
        }
    }

    public void process(PlannedSource source, SourceRecord record) {
        chainOf(source.id()).process(record);
        emptyShuffles();
    }

    /** Has event time wait for one partition of a topic. */
    public void openChannel(PlannedSource source, String channel) {
        chainOf(source.id()).openChannel(channel, Map.of());
    }

    public void process(PlannedSource source, SourceRecord record, String channel) {
        chainOf(source.id()).process(record, channel);
        emptyShuffles();
    }

    /** Finishes the work on the tables that a source waits for. */
    public void prepareFor(PlannedSource source) {
        for (String earlier : runtime.plan().readOrder().chainsBefore(source.id(), runtime.plan())) {
            chainOf(earlier).emptyBatches();
            tick();
        }
    }

    /**
     * Reads a source's files in turn, each as an input channel of its own.
     *
     * @param runner is given the processing of each record, to run it, and answers whether to go on
     */
    public void read(FileSource source, Predicate<Runnable> runner) {
        prepareFor(source);
        Chain chain = chainOf(source.id());
        Storage storage = runtime.plan().services().surroundings().storage();
        Set<URI> files = source.files().keySet();
        files.forEach(file ->
                chain.openChannel(file.toString(), files.size() == 1 ? Map.of() : firstTimesIn(source, file, storage)));
        for (URI file : files) {
            String channel = file.toString();
            AtomicBoolean goOn = new AtomicBoolean(true);
            try {
                source.read(file, storage, runtime.clock(), record -> {
                    goOn.set(runner.test(() -> {
                        chain.process(record, channel);
                        emptyShuffles();
                    }));
                    return goOn.get();
                });
            } catch (ConfigurationException | TransientException e) {
                throw RunFailedException.of("step \"" + source.id() + "\", reading " + Uris.show(file), e);
            }
            if (!goOn.get()
                    || !runner.test(() -> {
                        chain.closeChannel(channel);
                        emptyShuffles();
                    })) {
                return;
            }
        }
    }

    /** Lets the windows of a year of daily files close day by day, and not only once the last file is begun. */
    private Map<String, Long> firstTimesIn(FileSource source, URI file, Storage storage) {
        TimePlan plan = runtime.plan().time();
        Map<String, Function<RuntimeEvent, @Nullable Object>> stated = plan.statedTimesOf(source.id());
        Map<String, Long> first = new HashMap<>();
        if (stated.isEmpty() || FileSource.isPipe(file)) {
            return first;
        }
        try {
            source.read(file, storage, runtime.clock(), record -> {
                for (RuntimeEvent event : plan.ofSource(source.id()).stamp(record.events())) {
                    stated.forEach((origin, time) -> {
                        if (!event.isDelete() && time.apply(event) instanceof Instant instant) {
                            first.merge(origin, Envelope.nanosOf(instant), Math::min);
                        }
                    });
                }
                return false;
            });
        } catch (BadValueException | ConfigurationException | TransientException e) {
            // It is reported in the file's turn.
            return Map.of();
        }
        first.values().removeIf(time -> ClockLead.isAhead(time, runtime.clock().millis()));
        return first;
    }

    /**
     * Takes the events of a message that another host has left in a step's shuffle, from one position on. Their senders are one
     * task here, so those senders' watermarks say nothing.
     */
    public void resume(PlannedStep step, byte[] message, int from) {
        StoredEvents form = new StoredEvents(step.input().upstream(), runtime.plan()::keysOf);
        for (byte[] bytes : ShuffleMessage.read(message).stream().skip(from).toList()) {
            StoredEvents.Stored stored = form.read(bytes);
            chainOf(step.id())
                    .receive(new StoredEvents.Stored(
                            stored.event(), stored.channel().replaceFirst(":\\d+$", ":0"), Watermarks.NONE));
            emptyShuffles();
        }
    }

    /** Does all the work that waits for no input and no time, as a drain does. */
    public void drain() {
        for (Chain chain : chains.values()) {
            chain.emptyBatches();
            emptyShuffles();
        }
        while (nextDue() <= runtime.clock().millis() && !runtime.isStopping()) {
            tick();
        }
    }

    public void replay(Letter letter, Place place) {
        chainOf(place.chain()).replay(letter);
        emptyShuffles();
    }

    /** Does the work that is due without input. */
    public void tick() {
        for (Chain chain : chains.values()) {
            chain.tick();
            emptyShuffles();
        }
    }

    /** Tells the chains that no input has been waiting until now. */
    public void noteCaughtUp() {
        Survey survey = new Survey(
                chains.values().stream().map(Chain::notes).toList(),
                runtime.clock().millis());
        chains.values().forEach(chain -> chain.hear(survey));
    }

    /** When {@link #tick} may next have work, in milliseconds; {@link Long#MAX_VALUE} for never. */
    public long nextDue() {
        long next = Long.MAX_VALUE;
        for (Chain chain : chains.values()) {
            next = Math.min(next, chain.nextDue());
        }
        return next;
    }

    /** Fires every timer and empties every batch. */
    public void finish() {
        chains.values().forEach(chain -> chain.finish(this::emptyShuffles));
    }

    public void flush() {
        chains.forEach((origin, chain) -> {
            chain.flush();
            state.notes().put(origin, chain.notes());
        });
    }

    private void emptyShuffles() {
        while (deliverShuffled()) {
            chains.values().forEach(Chain::tick);
        }
    }

    /** Says whether they were so many that work may have waited. */
    private boolean deliverShuffled() {
        boolean wasFull = false;
        for (Shuffled next = shuffled.poll(); next != null; next = shuffled.poll()) {
            wasFull |= shuffled.size() + 1 >= MOST_SHUFFLED;
            next.delivery().accept(chainOf(next.step()));
        }
        return wasFull;
    }

    private Chain chainOf(String origin) {
        return requireNonNull(chains.get(origin));
    }

    @Override
    public void close() {
        Closing.all(chains.values().stream(), "could not close");
    }

    private record LocalHost(String origin, LocalState kept, Queue<Shuffled> shuffled, Plan plan)
            implements Host, Channels {
        @Override
        public int partition() {
            return 0;
        }

        @Override
        public Optional<StateBackend> state() {
            return Optional.of((step, states) -> kept.storeOf(step));
        }

        @Override
        public Optional<BiConsumer<String, StoredEvents.Stored>> handOver() {
            return Optional.of((step, event) -> shuffled.add(new Shuffled(step, chain -> chain.receive(event))));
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
            return 1;
        }

        @Override
        public TaskNotes restoredNotes() {
            return kept.notes().getOrDefault(origin, TaskNotes.empty());
        }

        @Override
        public void broadcast(String step, byte[] watermark) {
            shuffled.add(new Shuffled(step, chain -> chain.receiveWatermark(watermark)));
        }

        @Override
        public long watermarkInterval(String step) {
            return 0;
        }
    }
}
