package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.kafkastreams.Removal;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "remove", description = "Deletes all that a stopped pipeline owns, after showing what that is.")
public final class RemoveCommand implements Runnable {
    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Where its runs have kept local state; by default in the temporary folder.")
    private Path stateDir = RunArguments.DEFAULT_STATE_DIR;

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Override
    public void run() {
        try (Workspace workspace = new Workspace()) {
            PipelineDefinition definition = pipeline.read(workspace);
            Removal removal = new Removal(definition, inputClusterOf(definition, workspace), stateDir);
            List<String> changes = removal.changes();
            System.out.println(
                    changes.isEmpty()
                            ? "There is nothing of \"" + definition.name() + "\" to remove."
                            : "Removing \"" + definition.name() + "\" will:");
            changes.forEach(change -> System.out.println("  " + change));
            System.out.println("Its inputs, outputs and dead letters stay. It leaves:");
            removal.leftovers().forEach(leftover -> System.out.println("  " + leftover));
            System.out.println("  any local state that is not under " + stateDir.toAbsolutePath()
                    + "; name its folder with --state-dir");
            if (!changes.isEmpty()) {
                confirmation.require();
                removal.apply();
                System.out.println("The pipeline is removed.");
            }
        }
    }

    private static KafkaCluster inputClusterOf(PipelineDefinition pipeline, Workspace workspace) {
        StepDefinition source = pipeline.steps().stream()
                .filter(step -> step.isSource() && step.type().equals("kafka"))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(
                        "this pipeline reads no topic, so it keeps nothing from one run to the next"));
        return workspace.cluster(pipeline.connections(), source.with().flatten().get("connection"), pipeline.base());
    }
}
