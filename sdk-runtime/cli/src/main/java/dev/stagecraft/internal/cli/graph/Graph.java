package dev.stagecraft.internal.cli.graph;

import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.StepNotes;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.core.sources.PlannedSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a drawing of a pipeline shows.
 *
 * @param steps each after those that it reads
 */
public record Graph(String name, List<Step> steps, List<Link> links) {
    /** Where a step stands. A sink is a step that no other reads. */
    public enum Kind {
        SOURCE,
        STAGE,
        SINK
    }

    /** @param subject its topic or table, or else what it works by; may be empty */
    public record Step(String id, String type, Kind kind, String subject) {}

    /** @param outputs the names of the outputs that it carries; empty for the main one alone */
    public record Link(String from, String to, String outputs, boolean shuffled) {
        String label() {
            return shuffled ? (outputs.isEmpty() ? "shuffle" : outputs + ", shuffle") : outputs;
        }
    }

    public static Graph of(Plan plan) {
        List<Step> steps = new ArrayList<>();
        List<Link> links = new ArrayList<>();
        // An edge bears the id that the file gave, even where a later part of that step writes it.
        Map<Edge, String> writers = new HashMap<>();
        for (PlannedSource source : plan.sources()) {
            steps.add(stepOf(source.definition(), Kind.SOURCE, ""));
            writers.put(plan.edgeOf(source.id()), source.id());
        }
        for (PlannedStep step : plan.steps()) {
            Kind kind = plan.isRead(step) ? Kind.STAGE : Kind.SINK;
            steps.add(
                    step.role().keepsRows()
                            ? new Step(
                                    step.id(),
                                    "stored rows",
                                    kind,
                                    StepNotes.tableOf(step.input().upstream()).orElseThrow())
                            : stepOf(step.input().definition(), kind, keyOf(step)));
            links.addAll(linksTo(step, writers));
            step.outputs().keySet().forEach(output -> writers.put(step.edgeOf(output), step.id()));
        }
        return new Graph(plan.definition().name(), steps, links);
    }

    private static Step stepOf(StepDefinition step, Kind kind, String otherwise) {
        Map<String, String> options = step.with().flatten();
        String subject = Stream.of("topic", "table")
                .flatMap(option -> Stream.ofNullable(options.get(option)))
                .findFirst()
                .orElse(otherwise);
        return new Step(step.id(), step.type(), kind, Redaction.apply(subject));
    }

    private static String keyOf(PlannedStep step) {
        PartitionKey key = step.state().key();
        return key == null || key.texts().isEmpty()
                ? ""
                : "by " + String.join(", ", key.texts()).replaceAll("`(\\w+)`", "$1");
    }

    private static List<Link> linksTo(PlannedStep step, Map<Edge, String> writers) {
        Map<String, List<String>> outputs = new LinkedHashMap<>();
        for (PlannedStep.Inlet inlet : step.inlets()) {
            Edge edge = inlet.edge();
            outputs.computeIfAbsent(writers.get(edge), unused -> new ArrayList<>())
                    .add(edge.isPublic() ? edge.output() : Edge.MAIN);
        }
        return outputs.entrySet().stream()
                .map(from -> new Link(from.getKey(), step.id(), namesOf(from.getValue()), step.isShuffled()))
                .toList();
    }

    private static String namesOf(List<String> outputs) {
        return outputs.size() == 1
                ? outputs.get(0)
                : String.join(
                        ", ",
                        outputs.stream()
                                .map(name -> name.equals(Edge.MAIN) ? "main" : name)
                                .toList());
    }
}
