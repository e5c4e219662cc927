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
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.TimePlan;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.time.ClockLead;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Every chain of a plan, with one instance for each of its partitions, on the caller's thread. Shuffles are queues, which are empty after each call. */
public final class LocalChains implements AutoCloseable {
    private final Map<String, List<Chain>> chains = new LinkedHashMap<>();
    private final List<Chain> all = new ArrayList<>();
    private final Queue<LocalHost.Shuffled> shuffled = new ArrayDeque<>();
    private final PipelineRuntime runtime;
    private final LocalState state;

    /** @throws RunFailedException if a stage cannot start */
    public LocalChains(PipelineRuntime runtime, LocalState state) {
        this.runtime = runtime;
        this.state = state;
        try {
            for (String origin : runtime.plan().origins()) {
                int first = all.size();
                for (int partition = 0; partition < state.partitioner().partitionsOf(origin); partition++) {
                    all.add(Chain.open(
                            runtime, origin, new LocalHost(origin, partition, state, shuffled, runtime.plan())));
                }
                chains.put(origin, List.copyOf(all.subList(first, all.size())));
            }
        } catch (RuntimeException | Error e) {
            Closing.after(e, this);
            throw e;
        }
    }

    public void process(PlannedSource source, SourceRecord record) {
        chainOf(source.id(), 0).process(record);
        emptyShuffles();
    }

    /** Has event time wait for one partition of a topic. */
    public void openChannel(PlannedSource source, int partition, String channel) {
        chainOf(source.id(), partition).openChannel(channel, Map.of());
    }

    public void process(PlannedSource source, SourceRecord record, int partition, String channel) {
        chainOf(source.id(), partition).process(record, channel);
        emptyShuffles();
    }

    /** Finishes the work on the tables that a source waits for. */
    public void prepareFor(PlannedSource source) {
        for (String earlier : runtime.plan().readOrder().chainsBefore(source.id(), runtime.plan())) {
            requireNonNull(chains.get(earlier)).forEach(Chain::emptyBatches);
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
        Chain chain = chainOf(source.id(), 0);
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

    /** Has an instance of a shuffled step take what another host has left in its shuffle. */
    public void resume(String step, int partition, Consumer<Chain> delivery) {
        shuffled.add(new LocalHost.Shuffled(step, partition, delivery));
        emptyShuffles();
    }

    /** Does the work that waits for no input, and like a drain on Kafka waits once for a partition that is about to count as idle. */
    public void drain() throws InterruptedException {
        settle();
        long now = runtime.clock().millis();
        long idleAt = survey().awaitedIdleness(
                        runtime.plan().definitions().stream()
                                .map(StepDefinition::id)
                                .toList(),
                        now);
        if (idleAt != Survey.NEVER) {
            Thread.sleep(Math.max(0, idleAt + 1 - now));
            settle();
        }
    }

    private void settle() {
        for (Chain chain : all) {
            chain.emptyBatches();
            emptyShuffles();
        }
        noteCaughtUp();
        do {
            tick();
        } while (nextDue() <= runtime.clock().millis() && !runtime.isStopping());
    }

    public void replay(Letter letter, Place place) {
        chainOf(place.chain(), place.partition()).replay(letter);
        emptyShuffles();
    }

    /** Does the work that is due without input. */
    public void tick() {
        for (Chain chain : all) {
            chain.tick();
            emptyShuffles();
        }
    }

    /** Tells the chains that no input has been waiting until now. */
    public void noteCaughtUp() {
        Survey survey = survey();
        all.forEach(chain -> chain.hear(survey));
    }

    private Survey survey() {
        return new Survey(
                all.stream().map(Chain::notes).toList(), runtime.clock().millis());
    }

    /** When {@link #tick} may next have work, in milliseconds; {@link Long#MAX_VALUE} for never. */
    public long nextDue() {
        long next = Long.MAX_VALUE;
        for (Chain chain : all) {
            next = Math.min(next, chain.nextDue());
        }
        return next;
    }

    /** Fires every timer and empties every batch. */
    public void finish() {
        all.forEach(chain -> chain.finish(this::emptyShuffles));
    }

    public void flush() {
        chains.forEach((origin, instances) -> {
            for (int partition = 0; partition < instances.size(); partition++) {
                instances.get(partition).flush();
                state.keepNotes(origin, partition, instances.get(partition).notes());
            }
        });
    }

    private void emptyShuffles() {
        while (deliverShuffled()) {
            all.forEach(Chain::tick);
        }
    }

    /** Says whether they were so many that work may have waited. */
    private boolean deliverShuffled() {
        boolean wasFull = false;
        for (LocalHost.Shuffled next = shuffled.poll(); next != null; next = shuffled.poll()) {
            wasFull |= shuffled.size() + 1 >= LocalHost.MOST_SHUFFLED;
            next.delivery().accept(chainOf(next.step(), next.partition()));
        }
        return wasFull;
    }

    /** A single instance takes every partition. */
    private Chain chainOf(String origin, int partition) {
        List<Chain> instances = requireNonNull(chains.get(origin));
        return instances.get(partition % instances.size());
    }

    @Override
    public void close() {
        Closing.all(all.stream(), "could not close");
    }
}
