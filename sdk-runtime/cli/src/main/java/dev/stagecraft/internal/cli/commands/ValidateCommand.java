package dev.stagecraft.internal.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Hazards;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.kafkastreams.KafkaStreamsHost;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "validate",
        description = "Checks a pipeline against its files and servers, and shows each step's spec. It writes nothing.")
public final class ValidateCommand implements Runnable {
    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Override
    public void run() {
        try (Workspace workspace = new Workspace()) {
            Plan plan = pipeline.plan(workspace);
            if (plan.services().inputConnection() != null) {
                KafkaStreamsHost.check(plan, workspace.surroundings());
            }
            for (PlannedSource source : plan.sources()) {
                System.out.println(
                        source.id() + "  (source " + source.definition().type() + ")");
                printOutput("gives", source.shape().spec(), source.shape().keyType());
            }
            for (PlannedStep step : plan.steps()) {
                System.out.println(
                        step.id() + "  (stage " + step.input().stage().name() + ", from "
                                + step.inlets().stream()
                                        .map(inlet -> inlet.edge().toString())
                                        .collect(joining(" and ")) + ")");
                printPartitioning(step);
                step.outputs()
                        .forEach((name, output) -> printOutput(
                                name.equals(Edge.MAIN) ? "gives" : "gives to " + name,
                                output.spec(),
                                output.keyType()));
            }
            Hazards.of(plan).forEach(System.err::println);
            System.out.println("The pipeline \"" + plan.definition().name() + "\" is valid.");
        }
    }

    private static void printPartitioning(PlannedStep step) {
        PartitionKey key = step.state().key();
        if (key != null) {
            System.out.println("  works by: "
                    + (key.texts().isEmpty()
                            ? "one key for all events"
                            : Redaction.apply(String.join(", ", key.texts())))
                    + (step.isShuffled() ? ", after a shuffle" : ", with no shuffle"));
        } else if (step.isShuffled()) {
            System.out.println("  works after a shuffle");
        }
    }

    private static void printOutput(String label, EventSpec spec, DataType keyType) {
        System.out.println("  " + label + ": " + spec + "  [key " + keyType + "]");
    }
}
