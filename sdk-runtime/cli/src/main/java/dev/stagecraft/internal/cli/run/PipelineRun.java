package dev.stagecraft.internal.cli.run;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.cli.logging.ProgressLine;
import dev.stagecraft.internal.cli.monitoring.RunStatus;
import dev.stagecraft.internal.cli.process.Termination;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.local.InProcessHost;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.HangWatch;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.kafkastreams.KafkaStreamsHost;
import dev.stagecraft.internal.kafkastreams.RunOptions;
import dev.stagecraft.internal.kafkastreams.SpillingStores;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Runs a plan on the host that its sources call for, and logs what each step did. */
public final class PipelineRun {
    private PipelineRun() {}

    /**
     * What an operator says of one run.
     *
     * @param skipped the addresses of records to leave out
     *
     */
    public record Choices(RunOptions options, boolean drain, Set<String> skipped) {}

    /** Runs a plan that reads topics, and says whether it has reached the end of a drain. */
    public interface TopicHost {
        boolean readTopics(PipelineRuntime runtime, Choices choices, RunStatus status);
    }

    public static void run(Plan plan, Workspace workspace, Choices choices, Monitoring monitoring) {
        run(
                plan,
                workspace,
                choices,
                monitoring,
                (runtime, chosen, status) -> readTopics(runtime, workspace.surroundings(), chosen, status));
    }

    public static void run(Plan plan, Workspace workspace, Choices choices, Monitoring monitoring, TopicHost host) {
        if (plan.services().host().feedsRecords()) {
            throw new ConfigurationException(
                    "a pipeline with the source host runs inside Flink or Kafka Connect; here it can be validated and tested");
        }
        RunLog.start(plan, workspace.jars());
        PipelineRuntime runtime = monitoring.runtimeFor(plan);
        runtime.skip(choices.skipped());
        Termination.onSignal(runtime::requestStop);
        boolean readsFiles = plan.services().inputConnection() == null;
        boolean hasEnd = readsFiles || choices.drain();
        RunStatus status = monitoring.status();
        boolean finished;
        HangWatch watch = new HangWatch(runtime);
        ProgressLine progress = new ProgressLine(hasEnd, () -> recordsRead(runtime), () -> remarkOn(status));
        try (watch;
                progress) {
            finished = readsFiles ? readFiles(runtime, choices, status) : host.readTopics(runtime, choices, status);
        } catch (RuntimeException | Error e) {
            status.fail(e);
            if (runtime.metrics().values().stream()
                    .anyMatch(step -> step.counts().in() > 0)) {
                RunLog.summarise(runtime.metrics());
            }
            throw e;
        }
        status.end(finished ? RunPhase.FINISHED : RunPhase.STOPPED);
        RunLog.summarise(runtime.metrics());
        if (hasEnd && !finished) {
            // Success would tell a script that all of the input is done.
            throw new TransientException("stopped before the end of the input");
        }
    }

    private static boolean readFiles(PipelineRuntime runtime, Choices choices, RunStatus status) {
        int chains = runtime.plan().origins().size();
        status.begin(
                runtime, () -> runtime.openChains().get() >= chains ? RunPhase.RUNNING : RunPhase.STARTING, Map::of);
        try (SpillingStores stores = new SpillingStores(
                choices.options().stateDir(), Runtime.getRuntime().maxMemory() / 4)) {
            LocalState state = new LocalState(stores::open);
            loadTables(runtime, state);
            InProcessHost.run(runtime, state);
        } catch (HostError e) {
            throw e.original();
        }
        return !runtime.isStopping();
    }

    public static void loadTables(PipelineRuntime runtime, LocalState state) {
        for (TopicSource table : runtime.plan().tables().values()) {
            try (TopicReader reader = new TopicReader(table.connection())) {
                reader.read(
                        table.topic(),
                        false,
                        () -> !runtime.isStopping(),
                        row -> state.update(runtime, table, row.message(), row.partition(), row.offset()));
            }
        }
    }

    private static boolean readTopics(
            PipelineRuntime runtime, LiveSurroundings surroundings, Choices choices, RunStatus status) {
        KafkaStreamsHost host = new KafkaStreamsHost(runtime, surroundings, choices.options());
        status.begin(runtime, host::phase, host::lag);
        if (choices.drain()) {
            return host.drain();
        }
        host.run();
        return false;
    }

    private static long recordsRead(PipelineRuntime runtime) {
        return runtime.plan().sources().stream()
                .mapToLong(source -> requireNonNull(runtime.metrics().get(source.id()))
                        .counts()
                        .in())
                .sum();
    }

    private static String remarkOn(RunStatus status) {
        RunPhase phase = status.phase();
        if (phase != RunPhase.RUNNING) {
            return phase.name().toLowerCase(Locale.ROOT);
        }
        return status.lag().values().stream()
                .reduce(Long::sum)
                .map(lag -> String.format(Locale.ROOT, "%,d behind", lag))
                .orElse("");
    }
}
