package dev.stagecraft.internal.core.runtime;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.sources.TopicTable;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.SharedObjects;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.time.Clock;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a plan in this process: what its chains share. Safe for several threads. */
public final class PipelineRuntime {
    private record Destination(String step, String topic, ExtraFields choice) {}

    private final Plan plan;
    private final Clock clock;
    private final Map<String, StepMetrics> metrics = new LinkedHashMap<>();
    private final SharedObjects<List<Object>> sharedObjects;
    private final Map<Destination, UndeclaredFields> undeclaredFields = new ConcurrentHashMap<>();
    private final OutageRetry retry;
    private final @Nullable RunObserver observer;
    private final Set<Activity> activities = ConcurrentHashMap.newKeySet();
    private final AtomicInteger openChains = new AtomicInteger();
    private volatile Set<String> skipped = Set.of();
    private volatile boolean stopping;
    private volatile boolean hurrying;

    public PipelineRuntime(Plan plan, Clock clock, @Nullable RunObserver observer) {
        this(plan, clock, observer, new SharedObjects<>());
    }

    private PipelineRuntime(
            Plan plan, Clock clock, @Nullable RunObserver observer, SharedObjects<List<Object>> sharedObjects) {
        this.sharedObjects = sharedObjects;
        this.observer = observer;
        this.plan = plan;
        this.clock = clock;
        this.retry = new OutageRetry(plan.definition().settings().retryFor(), this::isStopping);
        plan.definitions().forEach(step -> metrics.put(step.id(), new StepMetrics()));
    }

    /** The same run, for an engine's task that reports its own counts. */
    public PipelineRuntime withOwnMetrics() {
        return new PipelineRuntime(plan, clock, observer, sharedObjects);
    }

    public Plan plan() {
        return plan;
    }

    public Clock clock() {
        return clock;
    }

    /** By step id, the sources first. */
    public Map<String, StepMetrics> metrics() {
        return Collections.unmodifiableMap(metrics);
    }

    /** Asks the host to finish the record in hand, commit and return. */
    public void requestStop() {
        stopping = true;
    }

    /** Has batches wait only a moment for more events, as the input is about to end. */
    public void hurry() {
        hurrying = true;
    }

    public boolean isHurrying() {
        return hurrying;
    }

    public boolean isStopping() {
        return stopping;
    }

    /** Whether any work is being tried again or waits, as something that it needs is down. */
    public boolean isInOutage() {
        return retry.isWaiting()
                || activities.stream().anyMatch(activity -> activity.sending().isOutage());
    }

    /** How many instances of chains have started all their stages, and are not closed. */
    public AtomicInteger openChains() {
        return openChains;
    }

    /** Has the records at these {@linkplain RecordPosition#address addresses} left out, wherever their events are. */
    public void skip(Collection<String> addresses) {
        skipped = Set.copyOf(addresses);
    }

    public boolean skips(RecordPosition position) {
        Set<String> addresses = skipped;
        return !addresses.isEmpty() && addresses.contains(position.address());
    }

    /**
     * Does a host's own work, and tries it again during an outage.
     *
     * @param context what it is, for messages
     * @throws RunFailedException if it fails for good
     */
    public <T> T patiently(String context, Supplier<T> work) {
        return retry.get(() -> {
            try {
                return work.get();
            } catch (ConfigurationException | TransientException e) {
                throw RunFailedException.of(context, e);
            }
        });
    }

    /**
     * Puts a message of a table's topic into a host's copy, unless it is to be skipped.
     *
     * @throws RunFailedException if its key cannot be read
     */
    public void updateTable(TopicTable.Copy copy, TopicSource table, Message message, RecordPosition position) {
        if (!skips(position)) {
            patiently("the table " + table.topic(), () -> {
                TopicTable.update(copy, table, message, position);
                return message;
            });
        }
    }

    public Set<Activity> activities() {
        return activities;
    }

    public StepMetrics metricsOf(String step) {
        return requireNonNull(metrics.get(step));
    }

    @Nullable
    public RunObserver observer() {
        return observer;
    }

    public OutageRetry retry() {
        return retry;
    }

    public <T> SharedObjects.Lease<T> share(String step, Class<T> type, Callable<? extends T> factory)
            throws Exception {
        return sharedObjects.acquire(List.of(step, type), type, factory);
    }

    public UndeclaredFields undeclaredFields(String step, String topic, ExtraFields choice) {
        return undeclaredFields.computeIfAbsent(
                new Destination(step, topic, choice), unused -> new UndeclaredFields(choice, "step \"" + step + "\""));
    }
}
