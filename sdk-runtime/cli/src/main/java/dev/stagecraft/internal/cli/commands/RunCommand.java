package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.cli.dryrun.DryRun;
import dev.stagecraft.internal.cli.dryrun.DryRunSurroundings;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.run.Monitoring;
import dev.stagecraft.internal.cli.run.PipelineRun;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.Plan;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Runs a pipeline until its files end, or until it is stopped.")
public final class RunCommand implements Runnable {
    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Mixin
    private RunArguments flags = new RunArguments();

    @Mixin
    private MonitoringArguments watching = new MonitoringArguments();

    @Option(
            names = "--discard-state",
            paramLabel = "STEP",
            description = "Drop what this step has stored, if it does not fit the pipeline any more. May be repeated.")
    private Set<String> discardable = new HashSet<>();

    @Option(names = "--drain", description = "Finish what the topics hold at the start, commit, and exit.")
    private boolean drain;

    @Option(
            names = "--dry-run",
            description =
                    "Read the real input from the pipeline's position, print what it would write, and change nothing.")
    private boolean isDryRun;

    @Option(
            names = "--from",
            paramLabel = "WHEN",
            description = "With --dry-run: read from earliest, latest, a day or a time instead, with empty state.")
    private @Nullable String from;

    @Override
    public void run() {
        if (from != null && !isDryRun) {
            throw new ConfigurationException(
                    "--from goes with --dry-run; to move the pipeline itself, use stagecraft reset --to");
        }
        Start start = from == null ? null : Start.ofFlag("--from", from);
        try (Workspace workspace = isDryRun ? new Workspace(DryRunSurroundings::new) : new Workspace();
                Monitoring monitoring = watching.open()) {
            monitoring.watch(() -> run(workspace, monitoring, start));
        }
    }

    private void run(Workspace workspace, Monitoring monitoring, @Nullable Start start) {
        Plan plan = pipeline.plan(workspace);
        PipelineRun.Choices choices = new PipelineRun.Choices(flags.options(discardable), drain, flags.skipped(plan));
        if (isDryRun) {
            DryRun dryRun = new DryRun(workspace.surroundings(), start);
            dryRun.prepare(plan);
            PipelineRun.run(plan, workspace, choices, monitoring, dryRun);
        } else {
            PipelineRun.run(plan, workspace, choices, monitoring);
        }
    }
}
