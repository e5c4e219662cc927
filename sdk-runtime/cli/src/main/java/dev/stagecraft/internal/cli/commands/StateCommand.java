package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.state.StatePrinter;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.kafkastreams.Changelogs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "state",
        description =
                "Prints what a step has committed to its state, decoded, as JSON Lines. The pipeline may be running.")
public final class StateCommand implements Runnable {
    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Parameters(
            index = "1",
            paramLabel = "STEP",
            description = "The step, with its parts, or one part, or a query with all its steps.")
    private String step = "";

    @Option(
            names = "--key",
            paramLabel = "K",
            description = "Only this partition key, or this row of a table. One of several parts is a JSON object.")
    private @Nullable String key;

    @Override
    public void run() {
        try (Workspace workspace = new Workspace()) {
            Plan plan = pipeline.plan(workspace);
            new StatePrinter(plan, step, key).print(new Changelogs(plan, workspace.surroundings()));
        }
    }
}
