package dev.stagecraft.internal.cli.dryrun;

import static java.util.Objects.requireNonNullElseGet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.cli.monitoring.RunStatus;
import dev.stagecraft.internal.cli.process.TemporaryStores;
import dev.stagecraft.internal.cli.run.PipelineRun;
import dev.stagecraft.internal.cli.run.TopicFeed;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.local.LocalChains;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.operators.StageInstance;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.DryRunRole;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import dev.stagecraft.internal.kafkastreams.ChainPartitions;
import dev.stagecraft.internal.kafkastreams.Snapshot;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a plan in this process and outside its consumer group, from a copy of its state.
 *
 * @param from null for the pipeline's position; otherwise the state starts empty
 */
public record DryRun(LiveSurroundings servers, @Nullable Start from) implements PipelineRun.TopicHost {
    private static final Logger LOG = LoggerFactory.getLogger(DryRun.class);

    /** @throws ConfigurationException if the plan could not run without writing */
    public void prepare(Plan plan) {
        if (from != null && plan.services().inputConnection() == null) {
            throw new ConfigurationException("--from: this pipeline reads files, and always from their beginning");
        }
        if (!plan.fedTopics().isEmpty()) {
            throw new ConfigurationException("the pipeline reads the topic "
                    + plan.fedTopics().get(0).request().topic()
                    + ", which it also writes, so a dry run would miss its own messages");
        }
        for (PlannedStep step : plan.steps()) {
            if (step.inDryRun() == DryRunRole.REPLACED) {
                leaveOut(step, plan);
            }
        }
        ((DryRunSurroundings) plan.services().surroundings()).printFor(plan);
        LOG.info("This is a dry run. What the pipeline would write is printed, and nothing is changed");
    }

    private static void leaveOut(PlannedStep sink, Plan plan) {
        if (sink.state().batching() != null || (plan.isRead(sink) && !StageInstance.passesEventsOn(sink))) {
            throw new ConfigurationException(
                    ("step \"%s\" may write outside the pipeline, and cannot be left out of a dry run;"
                                    + " have its stage ask context.isDryRun(), and declare plan.handlesDryRun()")
                            .formatted(sink.id()));
        }
        LOG.info(
                "Step \"{}\" is left out, since its stage does not handle dry runs. The events that reach it are printed",
                sink.id());
    }

    @Override
    public boolean readTopics(PipelineRuntime runtime, PipelineRun.Choices choices, RunStatus status) {
        AtomicReference<RunPhase> phase = new AtomicReference<>(RunPhase.STARTING);
        status.begin(runtime, phase::get, Map::of);
        try (TemporaryStores stores = new TemporaryStores("stagecraft-dry-run")) {
            read(
                    runtime,
                    from == null ? new Snapshot(runtime.plan(), servers, choices.options()) : null,
                    stores,
                    choices.drain(),
                    () -> phase.set(RunPhase.RUNNING));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (HostError e) {
            throw e.original();
        }
        return choices.drain() && !runtime.isStopping();
    }

    private void read(
            PipelineRuntime runtime,
            @Nullable Snapshot snapshot,
            TemporaryStores stores,
            boolean drains,
            Runnable onceOpen)
            throws InterruptedException {
        Plan plan = runtime.plan();
        LocalState state = new LocalState(
                stores::open, snapshot == null ? ChainPartitions.of(plan, servers) : snapshot.partitions());
        Consumer<LocalChains> shuffled =
                snapshot == null ? chains -> {} : snapshot.restore(state, stores.open("the shuffles"));
        PipelineRun.loadTables(runtime, state);
        Start start = requireNonNullElseGet(
                from, () -> Start.parse(plan.definition().settings().start()));
        try (LocalChains chains = new LocalChains(runtime, state);
                TopicFeed feed = new TopicFeed(plan, chains, (source, reader) -> {
                    Map<TopicPartition, Long> positions = snapshot == null ? Map.of() : snapshot.positionsOf(source);
                    if (positions.isEmpty()) {
                        reader.skipTo(start);
                    } else {
                        reader.skipTo(positions);
                    }
                })) {
            onceOpen.run();
            shuffled.accept(chains);
            feed.run(!drains, () -> !runtime.isStopping() && !System.out.checkError(), System.out::flush);
            if (drains) {
                chains.drain();
            }
            chains.flush();
        }
    }
}
