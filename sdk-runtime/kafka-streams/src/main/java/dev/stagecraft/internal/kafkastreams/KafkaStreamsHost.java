package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNullElseGet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.KafkaFailures;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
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
    private final RunOptions options;
    private final CommitGate gate;
    private volatile RunPhase phase = RunPhase.STARTING;
    private volatile @Nullable Deployment deployed;

    public KafkaStreamsHost(PipelineRuntime runtime, LiveSurroundings surroundings, RunOptions options) {
        this.runtime = runtime;
        this.group = PipelineGroup.of(runtime.plan(), surroundings);
        this.options = options;
        this.gate = new CommitGate(
                group.settings().commitInterval(), group.settings().threads());
    }

    /**
     * Finds what would keep a plan from starting here, and writes nothing.
     *
     * @throws ProblemsException for wrong properties, or stored data that does not fit
     * @throws ConfigurationException if positions or input are lost
     */
    public static void check(Plan plan, LiveSurroundings surroundings) {
        PipelineGroup group = PipelineGroup.of(plan, surroundings);
        StreamsSettings.check(group);
        Preparation.check(group);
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
        Preparation prepared =
                runtime.patiently("could not start", () -> Preparation.complete(runtime, group, gate, options));
        Deployment deployment = prepared.deployment();
        deployed = deployment;
        try (StateFolder folder = StateFolder.open(options.stateDir(), prepared);
                TopicReader reader = new TopicReader(group.cluster().connection())) {
            ProgressWatch progress = runtime.patiently("could not start", () -> new ProgressWatch(deployment, reader));
            Drain draining =
                    drain ? runtime.patiently("could not start", () -> new Drain(deployment, reader, progress)) : null;
            return runUntil(prepared, folder, () -> {
                folder.touch();
                progress.look();
                deployment.permits().look(deployment, reader);
                return draining != null && draining.isOver();
            });
        }
    }

    private boolean runUntil(Preparation prepared, StateFolder folder, BooleanSupplier finished) {
        Deployment deployment = prepared.deployment();
        String identity = new RunningCopies(group).signed(folder.identity());
        GatedClients clients = new GatedClients(deployment, identity);
        StreamsFailures failures = new StreamsFailures(deployment, folder);
        KafkaStreams streams;
        try {
            streams = new KafkaStreams(
                    Topologies.of(deployment), StreamsSettings.of(group, folder.path(), identity), clients);
        } catch (KafkaException e) {
            throw RunFailedException.of(
                    "could not start",
                    folder.explain(e)
                            .orElseGet(() ->
                                    KafkaFailures.translate(group.cluster().connection(), e)));
        }
        streams.setUncaughtExceptionHandler(thrown -> {
            gate.fail(failures.explain(thrown));
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        StallWatch stalls = new StallWatch(deployment);
        boolean done = false;
        try {
            streams.start();
            done = await(streams, prepared, stalls, finished);
        } catch (RuntimeException e) {
            gate.fail(failures.explain(e));
        } catch (InterruptedException e) {
            gate.fail(RunFailedException.of("the run", e));
            Thread.currentThread().interrupt();
        }
        if (gate.hasFailed() && stalls.isWaiting()) {
            clients.abandonSends();
        }
        stop(streams);
        gate.throwIfFailed();
        return done;
    }

    private boolean await(KafkaStreams streams, Preparation prepared, StallWatch stalls, BooleanSupplier finished)
            throws InterruptedException {
        boolean started = false;
        SlowWait rebalance = null;
        while (!runtime.isStopping() && !gate.hasFailed()) {
            KafkaStreams.State state = streams.state();
            phase = stalls.isWaiting() ? RunPhase.WAITING : phaseOf(state);
            if (!started && state == KafkaStreams.State.RUNNING) {
                started = stalls.test(() -> announce(prepared));
            }
            if (state == KafkaStreams.State.ERROR) {
                throw new TransientException("Kafka Streams has shut down; run with --verbose to see why");
            }
            if (phase == RunPhase.REBALANCING) {
                rebalance = requireNonNullElseGet(rebalance, () -> new SlowWait(group.settings()));
                rebalance.warnIfDue("its partitions and their state");
            } else {
                rebalance = null;
            }
            // Even with nothing to read, the steps start first, so that their topics exist afterwards.
            if (stalls.test(started && state == KafkaStreams.State.RUNNING ? finished : () -> false)) {
                return true;
            }
            Thread.sleep(TICK.toMillis());
        }
        return false;
    }

    private boolean announce(Preparation prepared) {
        prepared.watchOwnTopics();
        PurgeCheck.warnIfDenied(group);
        LOG.info("Pipeline \"{}\" is running", group.name());
        return true;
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
}
