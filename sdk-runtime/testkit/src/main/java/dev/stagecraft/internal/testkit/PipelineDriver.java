package dev.stagecraft.internal.testkit;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.PipelineLoader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.storage.ResourceCache;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.testkit.standins.MemoryCluster;
import dev.stagecraft.internal.testkit.standins.MemoryTopic;
import dev.stagecraft.internal.testkit.standins.StandIns;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline at work over stand-ins. A mistake in the test is a {@link ConfigurationException}; the pipeline's own
 * failures are a {@link ProblemsException} or a {@link RunFailedException}.
 */
public final class PipelineDriver implements AutoCloseable {
    private static final int MOST_READ_BACK = 100_000;
    private static final int STOPS_IN_AN_ADVANCE = 1000;

    private final ManualClock clock = new ManualClock();
    private final PipelineLoader loader;
    private final Plan plan;
    private final MemoryCluster cluster;
    private final Recording recording;
    private final Inputs inputs;
    private final TestRun run;
    private final List<Message> sent = new ArrayList<>();
    private int looked;
    private int rounds;
    private boolean stopped;

    private PipelineDriver(
            PipelineLoader loader, Plan plan, MemoryCluster cluster, SimulationSettings.@Nullable Seeded simulation) {
        this.loader = loader;
        this.plan = plan;
        this.cluster = cluster;
        this.recording = new Recording(plan);
        this.inputs = new Inputs(
                plan,
                cluster,
                clock,
                simulation == null
                        ? new Partitions(1, 0)
                        : new Partitions(simulation.settings().partitions(), simulation.seed()));
        this.run = simulation == null
                ? new SingleTaskRun(plan, clock, recording)
                : new SimulatedRun(plan, clock, recording, cluster.openSender(), simulation);
    }

    /** @param simulation null for one partition in one copy */
    public static PipelineDriver start(
            PipelineDefinition pipeline,
            PluginCatalog catalog,
            StandIns standIns,
            SimulationSettings.@Nullable Seeded simulation) {
        MemoryCluster cluster = standIns.cluster().forOnePipeline();
        Surroundings surroundings = standIns.seenFrom(pipeline.base(), cluster);
        PipelineLoader loader = new PipelineLoader(surroundings);
        try {
            PluginCatalog all = loader.withPluginsOf(pipeline, catalog);
            cluster.useFormatsOf(all, new ResourceCache(surroundings.storage(), pipeline.base()));
            Plan plan =
                    loader.planWithOnly(StandInConnections.withoutMissingFiles(pipeline, surroundings.storage()), all);
            return new PipelineDriver(loader, plan, cluster, simulation);
        } catch (RuntimeException | Error e) {
            loader.close();
            throw e;
        }
    }

    /** Sends one record that gives these events. */
    public void sendEvents(@Nullable String sourceId, List<Map<String, @Nullable Object>> events) {
        PlannedSource source = inputs.source(sourceId);
        process(source, inputs.ofEvents(source, events));
    }

    /** Sends a message through the source's decoding. To a file source, its value is the content of a file. */
    public void sendMessage(@Nullable String sourceId, Map<String, @Nullable Object> message) {
        PlannedSource source = inputs.source(sourceId);
        if (source instanceof TopicSource topic) {
            process(source, inputs.ofMessage(topic, message));
        } else if (source instanceof FileSource files) {
            inputs.ofContent(files, message).forEach(record -> process(source, record));
        } else {
            throw new ConfigurationException("the source host decodes nothing; send it events");
        }
    }

    /** Reads the files that a file source names. */
    public void read(@Nullable String sourceId) {
        if (!(inputs.source(sourceId) instanceof FileSource source)) {
            throw new ConfigurationException("this source reads no files; send it messages or events");
        }
        requireRunning();
        try {
            run.read(source, record -> {
                act(record);
                return true;
            });
        } catch (RunFailedException e) {
            stopped = true;
            throw e;
        }
    }

    public void advance(Duration time) {
        if (time.isNegative()) {
            throw new ConfigurationException("the clock cannot go back, but was asked to move by " + time);
        }
        actWhenSettled(() -> {
            Instant end = clock.instant().plus(time);
            long interval = Math.max(1, time.toMillis() / STOPS_IN_AN_ADVANCE);
            for (long stop = nextStop(interval); stop < end.toEpochMilli(); stop = nextStop(interval)) {
                moveTo(Instant.ofEpochMilli(stop));
            }
            moveTo(end);
        });
    }

    /** Wherever something is due, so that a timer sees the time that it was set for, and at even intervals, as a host looks for quiet input. */
    private long nextStop(long interval) {
        return Math.max(clock.millis() + 1, Math.min(run.nextDue(), clock.millis() + interval));
    }

    private void moveTo(Instant time) {
        clock.set(time);
        run.tick();
    }

    /** Works off the backlog of a simulation, unless the run has stopped. */
    public void settle() {
        if (!stopped) {
            actWhenSettled(() -> {});
        }
    }

    /** Sends a message to a topic that a step keeps as a table. */
    public void sendToTable(String topic, Map<String, @Nullable Object> message) {
        TopicSource table = plan.tables().get(topic);
        if (table == null) {
            throw new ConfigurationException(
                    Names.unknown("table", topic, plan.tables().keySet()));
        }
        Message encoded = inputs.messageOf(table, message);
        actWhenSettled(() -> run.updateTable(table, encoded));
    }

    public void restart() {
        actWhenSettled(run::restart);
    }

    public void endInput() {
        actWhenSettled(run::finish);
    }

    public void flush() {
        actWhenSettled(run::flush);
    }

    public void replay() {
        actWhenSettled(() -> recording.takeLetters().forEach(letter -> run.replay(letter, Place.of(letter, plan))));
    }

    public Instant now() {
        return clock.instant();
    }

    public String lastStep() {
        List<StepDefinition> steps = plan.definition().steps();
        return steps.get(steps.size() - 1).id();
    }

    /** A live view of what has left a step, or a {@code step.output}. */
    public List<Event> events(String output) {
        return recording.events(output);
    }

    /** What the changes of a table add up to, in the order of their keys. */
    public List<Event> rows(String output) {
        Map<byte[], Event> rows = new TreeMap<>(Arrays::compareUnsigned);
        for (Event change : events(output)) {
            byte[] id = change.getRowId();
            if (id == null) {
                throw new ConfigurationException(output + " is a stream, which has events and no rows");
            }
            rows.compute(id, (unused, old) -> change.isDelete() ? null : change);
        }
        return List.copyOf(rows.values());
    }

    /** A misspelt topic is refused, since it would pass for one that got nothing. */
    public List<Message> messages(String topic) {
        if (!cluster.topics().contains(topic)) {
            throw new ConfigurationException(Names.unknown("topic", topic, cluster.topics()) + "\nthe pipeline uses: "
                    + String.join(", ", cluster.topics()));
        }
        return sent.stream().filter(message -> message.topic().equals(topic)).toList();
    }

    public MemoryTopic topic(String name) {
        return cluster.topic(name);
    }

    public List<Rejection> rejections() {
        return recording.rejections();
    }

    public Map<String, Long> counters(String step) {
        Map<String, Map<String, Long>> all = run.counters();
        Map<String, Long> counters = all.get(step);
        if (counters == null) {
            throw new ConfigurationException(Names.unknown("step", step, all.keySet()));
        }
        return Collections.unmodifiableMap(counters);
    }

    private void process(PlannedSource source, SourceRecord record) {
        act(() -> run.process(source, record));
    }

    private void actWhenSettled(Runnable action) {
        act(() -> {
            workOff();
            action.run();
            workOff();
        });
    }

    private void workOff() {
        do {
            run.settle();
        } while (readBack());
    }

    private void requireRunning() {
        if (stopped) {
            throw new IllegalStateException("the pipeline has stopped, so it takes nothing more");
        }
    }

    private void act(Runnable action) {
        requireRunning();
        // Stays so if anything throws.
        stopped = true;
        rounds = 0;
        try {
            action.run();
            readBack();
        } finally {
            collectSent();
        }
        stopped = false;
    }

    /** A pipeline may write a topic that it also reads. Says whether it has. */
    private boolean readBack() {
        boolean any = false;
        collectSent();
        while (looked < sent.size()) {
            Message message = sent.get(looked++);
            TopicSource table = plan.tables().get(message.topic());
            if (table != null) {
                run.updateTable(table, message);
            }
            for (PlannedSource source : plan.sources()) {
                if (source instanceof TopicSource read && read.topic().equals(message.topic())) {
                    any = true;
                    if (++rounds > MOST_READ_BACK) {
                        throw new ConfigurationException("the pipeline reads what it writes to " + read.topic()
                                + ", and had not come to rest after " + MOST_READ_BACK + " messages");
                    }
                    run.process(read, inputs.ofMessage(read, message, null));
                    collectSent();
                }
            }
        }
        return any;
    }

    private void collectSent() {
        sent.addAll(cluster.sentAfter(sent.size()));
    }

    /** Flushes first, as a clean stop does, unless the run has failed. */
    @Override
    public void close() {
        try (loader;
                run) {
            if (!stopped) {
                flush();
            }
        } finally {
            stopped = true;
        }
    }
}
