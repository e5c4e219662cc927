package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.run.Monitoring;
import dev.stagecraft.internal.cli.run.PipelineRun;
import dev.stagecraft.internal.core.planning.Plan;
import java.util.HashSet;
import java.util.Set;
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

    @Override
    public void run() {
        try (Workspace workspace = new Workspace();
                Monitoring monitoring = watching.open()) {
            Plan plan = pipeline.plan(workspace);
            PipelineRun.run(
                    plan,
                    workspace,
                    new PipelineRun.Choices(flags.options(discardable), drain, flags.skipped(plan)),
                    monitoring);
        }
    }
}
