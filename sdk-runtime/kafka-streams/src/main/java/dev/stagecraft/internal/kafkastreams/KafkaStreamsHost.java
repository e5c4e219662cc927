package dev.stagecraft.internal.kafkastreams;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.KafkaFailures;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.MissingSourceTopicException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a pipeline that reads topics, until it is stopped, fails or has drained its input. */
public final class KafkaStreamsHost {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaStreamsHost.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration CLEAN_STOP = Duration.ofSeconds(25);
    private static final Duration FAILED_STOP = Duration.ofSeconds(5);

    private final PipelineRuntime runtime;
    private final PipelineGroup group;
    private final Path stateDir;
    private final Set<String> discardable;
    private final CommitGate gate;
    private volatile RunPhase phase = RunPhase.STARTING;
    private volatile @Nullable Deployment deployed;

    /** @param layout changes whenever local files of an earlier run must not be used */
    private record Prepared(Deployment deployment, String layout) {}

    /**
     * Prepares a run.
     *
     * @param stateDir where local files are kept
     * @param discardable the steps whose stored data may be dropped if it does not fit the plan
     */
    public KafkaStreamsHost(
            PipelineRuntime runtime, LiveSurroundings surroundings, Path stateDir, Set<String> discardable) {
        this.runtime = runtime;
        this.group = PipelineGroup.of(runtime.plan(), surroundings);
        this.stateDir = stateDir;
        this.discardable = discardable;
        this.gate = new CommitGate(group.settings().commitInterval());
    }

    /**
     * Finds what would keep a plan from starting here, and writes nothing.
     *
     * @throws ProblemsException for wrong properties, or stored data that does not fit
     */
    public static void check(Plan plan, LiveSurroundings surroundings) {
        PipelineGroup group = PipelineGroup.of(plan, surroundings);
        StreamsSettings.check(group);
        new Takeover(group, Set.of()).partitions();
    }

    /**
     * Returns once a stop was requested, with all that was processed committed.
     *
     * @throws RunFailedException if the run failed
     */
    public void run() {
        run(false);
    }

    /**
     * Like {@link #run()}, but also returns once all that the topics hold now has passed every chain.
     *
     * @return false if a stop was requested before then
     */
    public boolean drain() {
        runtime.hurry();
        return run(true);
    }

    /** Safe for any thread. */
    public RunPhase phase() {
        return gate.hasFailed() ? RunPhase.FAILED : phase;
    }

    /**
     * The offsets that no copy has committed yet, by source or shuffled step; none until the run has started. It asks the
     * cluster, and is safe for any thread.
     */
    public Map<String, Long> lag() {
        Deployment deployment = deployed;
        return deployment == null ? Map.of() : Lag.of(deployment);
    }

    private boolean run(boolean drain) {
        StreamsSettings.check(group);
        Prepared prepared = runtime.patiently("could not start", this::prepare);
        Deployment deployment = prepared.deployment();
        deployed = deployment;
        Topology topology = Topologies.of(deployment);
        try (StateFolder folder = StateFolder.open(stateDir, group.name(), prepared.layout() + deployment.outline());
                TopicReader reader = new TopicReader(group.cluster().connection())) {
            ProgressWatch progress = runtime.patiently("could not start", () -> new ProgressWatch(deployment, reader));
            Drain draining =
                    drain ? runtime.patiently("could not start", () -> new Drain(deployment, reader, progress)) : null;
            return runUntil(create(topology, folder), () -> {
                progress.look();
                return draining != null && draining.isOver();
            });
        }
    }

    private Prepared prepare() {
        Takeover takeover = new Takeover(group, discardable);
        String layout = takeover.complete();
        commitStart();
        String tables = runtime.plan().tables().values().stream()
                .map(table -> group.describe(table.topic()).topicId() + " " + table.keyForm())
                .collect(joining(" "));
        return new Prepared(
                new Deployment(
                        runtime,
                        group,
                        takeover.partitions(),
                        ReplayTopics.open(group, takeover.partitions()),
                        gate,
                        new AtomicReference<>()),
                layout + " " + tables);
    }

    /** For the topics that the pipeline has never read. */
    private void commitStart() {
        Start start = Start.parse(group.settings().start());
        if (start == Start.End.EARLIEST) {
            return;
        }
        Set<String> begun =
                group.committed().keySet().stream().map(TopicPartition::topic).collect(toSet());
        for (TopicSource source : group.sources()) {
            // A topic that has come to match a pattern since is read from its beginning.
            if (begun.stream().noneMatch(source.topics()::includes)) {
                group.requireStopped("before starting one that begins " + source.topics());
                source.topics().in(group.cluster()).forEach(topic -> group.commit(group.offsetsAt(topic, start)));
            }
        }
    }

    private boolean runUntil(KafkaStreams streams, BooleanSupplier finished) {
        boolean done = false;
        try {
            streams.start();
            done = await(streams, finished);
        } catch (RuntimeException e) {
            gate.fail(explain(e));
        } catch (InterruptedException e) {
            gate.fail(RunFailedException.of("the run", e));
            Thread.currentThread().interrupt();
        }
        stop(streams);
        gate.throwIfFailed();
        return done;
    }

    private KafkaStreams create(Topology topology, StateFolder folder) {
        try {
            KafkaStreams streams = new KafkaStreams(
                    topology,
                    StreamsSettings.of(group, folder.path(), folder.identity()),
                    new GatedClients(gate, group.name() + "-" + folder.identity()));
            streams.setUncaughtExceptionHandler(thrown -> {
                gate.fail(explain(thrown));
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            });
            return streams;
        } catch (KafkaException e) {
            throw RunFailedException.of(
                    "could not start", KafkaFailures.translate(group.cluster().connection(), e));
        }
    }

    private boolean await(KafkaStreams streams, BooleanSupplier finished) throws InterruptedException {
        BrokerWatch brokers = new BrokerWatch(group.cluster(), group.settings().retryFor());
        boolean started = false;
        while (!runtime.isStopping() && !gate.hasFailed()) {
            KafkaStreams.State state = streams.state();
            phase = brokers.isDown() ? RunPhase.WAITING : phaseOf(state);
            if (!started && state == KafkaStreams.State.RUNNING) {
                started = true;
                PurgeCheck.warnIfDenied(group);
                LOG.info("Pipeline \"{}\" is running", group.name());
            }
            if (state == KafkaStreams.State.ERROR) {
                throw new TransientException("Kafka Streams has shut down; run with --verbose to see why");
            }
            // Even with nothing to read, the steps start first, so that their topics exist afterwards.
            if (brokers.test(state == KafkaStreams.State.RUNNING ? finished : () -> false)) {
                return true;
            }
            Thread.sleep(TICK.toMillis());
        }
        return false;
    }

    private static RunPhase phaseOf(KafkaStreams.State state) {
        return switch (state) {
            case CREATED -> RunPhase.STARTING;
            case REBALANCING -> RunPhase.REBALANCING;
            case RUNNING -> RunPhase.RUNNING;
            case PENDING_SHUTDOWN, NOT_RUNNING -> RunPhase.STOPPING;
            case PENDING_ERROR, ERROR -> RunPhase.FAILED;
        };
    }

    private void stop(KafkaStreams streams) {
        phase = RunPhase.STOPPING;
        Duration timeout = gate.hasFailed() ? FAILED_STOP : CLEAN_STOP;
        // Leaving the group spares the next copy the wait for this one's session to end.
        CloseOptions options = CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                .withTimeout(timeout);
        if (!streams.close(options)) {
            gate.fail(RunFailedException.of(
                    "could not stop cleanly",
                    new TransientException("no commit within " + timeout.toSeconds()
                            + " s; the next run repeats what was not committed")));
        }
    }

    /**
     * A missing right to read can come out as a bare KafkaException from a commit, or as a NullPointerException from restoring
     * state. So when nothing explains a failure, the cluster is asked.
     */
    private Optional<RuntimeException> deniedRead() {
        Deployment deployment = deployed;
        if (deployment == null || gate.hasFailed()) {
            return Optional.empty();
        }
        Plan plan = runtime.plan();
        try {
            Set<String> denied = group.denying(
                    AclOperation.READ,
                    Stream.concat(
                                    plan.origins().stream().flatMap(origin -> deployment.topicsOf(origin).stream()),
                                    plan.steps().stream()
                                            .filter(plan::hasStore)
                                            .map(step -> group.topics().changelog(step.id())))
                            .toList());
            return denied.isEmpty()
                    ? Optional.empty()
                    : KafkaFailures.explain(group.cluster().connection(), new TopicAuthorizationException(denied));
        } catch (ConfigurationException | TransientException e) {
            LOG.debug("Could not ask which topics may be read", e);
            return Optional.empty();
        }
    }

    private RunFailedException explain(Throwable thrown) {
        Throwable cause = thrown instanceof MissingSourceTopicException
                ? new ConfigurationException("a source topic is gone: " + thrown.getMessage(), thrown)
                : KafkaFailures.explain(group.cluster().connection(), thrown)
                        .or(this::deniedRead)
                        .map(Throwable.class::cast)
                        .orElse(thrown);
        return RunFailedException.of("the run", thrown instanceof TransientException ? thrown : cause);
    }
}
