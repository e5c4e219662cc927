package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.kafkastreams.Reset;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "reset",
        description = "Rewinds a stopped pipeline and clears its state, after showing what it will do.")
public final class ResetCommand implements Runnable {
    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Option(
            names = "--to",
            required = true,
            paramLabel = "TIME",
            description = "Where to read from: earliest, latest, a day, or a time such as 2026-03-02T09:00:00Z.")
    private String to = "";

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Override
    public void run() {
        Start start = Start.ofFlag("--to", to);
        try (Workspace workspace = new Workspace()) {
            Plan plan = pipeline.plan(workspace);
            Reset reset = new Reset(plan, workspace.surroundings(), start);
            System.out.println("A reset of \"" + plan.definition().name() + "\""
                    + (start instanceof Start.At at ? " to " + at.time() : "") + " will:");
            reset.describe().forEach(change -> System.out.println("  " + change));
            System.out.println("What the pipeline has written stays, and what it reads again is written again.");
            confirmation.require();
            reset.apply();
            System.out.println("The pipeline is reset.");
        }
    }
}
