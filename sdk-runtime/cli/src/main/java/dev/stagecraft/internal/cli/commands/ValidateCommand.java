package dev.stagecraft.internal.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Hazards;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.StepNotes;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.YamlWriter;
import dev.stagecraft.internal.kafkastreams.KafkaStreamsHost;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "validate",
        description = "Checks a pipeline against its files and servers, and shows each step's spec. It writes nothing.")
public final class ValidateCommand implements Runnable {
    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Option(names = "--yaml", description = "Print the pipeline as YAML instead, as a script becomes.")
    private boolean yaml;

    @Override
    public void run() {
        try (Workspace workspace = new Workspace()) {
            Plan plan = pipeline.plan(workspace);
            if (plan.services().inputConnection() != null) {
                KafkaStreamsHost.check(plan, workspace.surroundings());
            }
            if (yaml) {
                System.out.print(YamlWriter.write(plan.definition().node()));
                return;
            }
            for (PlannedSource source : plan.sources()) {
                System.out.println(
                        source.id() + "  (source " + source.definition().type() + ")");
                printOutput("gives", source.shape());
            }
            boolean hasTables =
                    plan.steps().stream().anyMatch(step -> step.role().keepsRows());
            for (PlannedStep step : plan.steps()) {
                System.out.println(step.id()
                        + (step.role().kind() == TableRole.Kind.RECOMPUTED_ROWS
                                ? "  (compared by the host"
                                : step.role().keepsRows()
                                        ? "  (kept by the host"
                                        : "  (stage " + step.input().stage().name())
                        + ", from "
                        + step.inlets().stream()
                                .map(inlet -> hasTables
                                        ? plan.nameOf(inlet.edge())
                                        : inlet.edge().toString())
                                .collect(joining(" and "))
                        + ")");
                printQueryOptions(step.input().definition());
                printPartitioning(step);
                if (hasTables) {
                    StepNotes.storeOf(step).ifPresent(kept -> System.out.println("  stores: " + kept));
                }
                step.shapes().forEach((name, shape) -> {
                    if (!step.role().keepsRows() || step.role().kind() == TableRole.Kind.SOURCE_ROWS) {
                        printOutput(name.equals(Edge.MAIN) ? "gives" : "gives to " + name, shape);
                    }
                });
            }
            Hazards.of(plan).forEach(System.err::println);
            System.out.println("The pipeline \"" + plan.definition().name() + "\" is valid.");
        }
    }

    /** The file does not show what a query has become. */
    private static void printQueryOptions(StepDefinition step) {
        if (step.partOf() != null && Edge.parse(step.id()).output().isEmpty()) {
            System.out.println("  with: " + Redaction.apply(textOf(step.with())));
        }
    }

    private static String textOf(Node node) {
        if (node instanceof Node.Mapping map) {
            return map.entries().entrySet().stream()
                    .map(entry ->
                            entry.getKey() + ": " + textOf(entry.getValue().value()))
                    .collect(joining(", ", "{", "}"));
        }
        return node instanceof Node.Sequence list
                ? list.items().stream().map(ValidateCommand::textOf).collect(joining(", ", "[", "]"))
                : ((Node.Scalar) node).text();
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

    private static void printOutput(String label, Shape shape) {
        System.out.println("  " + label + ": " + shape.spec() + "  ["
                + StepNotes.tableOf(shape).map(table -> table + "; ").orElse("") + "key " + shape.keyType() + "]");
    }
}
