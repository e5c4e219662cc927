package dev.stagecraft.internal.cli.graph;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.StepNotes;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.core.sources.PlannedSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What a drawing of a pipeline shows.
 *
 * @param steps in the plan's order
 */
public record Graph(String name, List<Step> steps, List<Link> links) {
    /** Where a step stands. A sink is a step that writes, or else the last of a branch on which none is known to. */
    public enum Kind {
        SOURCE,
        STAGE,
        SINK
    }

    /**
     * @param subject its topic or table, or else what it works by; may be empty
     * @param query the id of the query that it is a part of, or that it stands for; else empty
     */
    public record Step(String id, String type, Kind kind, String subject, String query) {
        /** Whether it stands for all the steps of a query. */
        public boolean isFolded() {
            return id.equals(foldedId(query));
        }

        public String name() {
            return isFolded() ? query : id;
        }
    }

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
            steps.add(stepOf(source.definition(), Kind.SOURCE, "", plan));
            writers.put(plan.edgeOf(source.id()), source.id());
        }
        Set<String> afterWriters = plan.steps().stream()
                .filter(Graph::writes)
                .flatMap(writer -> plan.stepsAfter(writer).stream())
                .map(PlannedStep::id)
                .collect(toSet());
        for (PlannedStep step : plan.steps()) {
            boolean isLast = !plan.isRead(step) && !afterWriters.contains(step.id());
            Kind kind = writes(step) || isLast ? Kind.SINK : Kind.STAGE;
            steps.add(
                    step.role().keepsRows()
                            ? keeperOf(step, kind)
                            : stepOf(step.input().definition(), kind, keyOf(step), plan));
            links.addAll(linksTo(step, writers));
            step.outputs().keySet().forEach(output -> writers.put(step.edgeOf(output), step.id()));
        }
        return new Graph(plan.definition().name(), steps, links);
    }

    /** The id of the step that stands for a query. The query's own belongs to its last step. */
    public static String foldedId(String query) {
        return StepDefinition.SQL + ":" + query;
    }

    /** The steps of each query that has several, by the query's id. */
    public Map<String, List<Step>> queries() {
        Map<String, List<Step>> queries = steps.stream()
                .filter(step -> !step.query().isEmpty())
                .collect(groupingBy(Step::query, LinkedHashMap::new, toList()));
        queries.values().removeIf(parts -> parts.size() == 1);
        return queries;
    }

    /** With one step for each of the {@link #queries}, but for the one that is open. */
    public Graph folded(String open) {
        Map<String, Step> shown = new LinkedHashMap<>();
        steps.forEach(step -> shown.put(step.id(), step));
        queries().forEach((query, parts) -> {
            if (!query.equals(open)) {
                Kind kind = parts.stream().anyMatch(part -> part.kind() == Kind.SINK) ? Kind.SINK : Kind.STAGE;
                Step whole = new Step(foldedId(query), StepDefinition.SQL, kind, "", query);
                parts.forEach(part -> shown.put(part.id(), whole));
            }
        });
        UnaryOperator<String> boxOf = id -> requireNonNull(shown.get(id)).id();
        return new Graph(
                name,
                shown.values().stream().distinct().toList(),
                links.stream()
                        .map(link -> new Link(
                                boxOf.apply(link.from()), boxOf.apply(link.to()), link.outputs(), link.shuffled()))
                        .filter(link -> !link.from().equals(link.to()))
                        .distinct()
                        .toList());
    }

    private static boolean writes(PlannedStep step) {
        return !step.writtenTopics().isEmpty()
                || !step.destinations().isEmpty()
                || step.input().stage().flushes();
    }

    private static Step keeperOf(PlannedStep step, Kind kind) {
        return new Step(
                step.id(),
                step.role().kind() == TableRole.Kind.RECOMPUTED_ROWS ? "recomputed rows" : "stored rows",
                kind,
                StepNotes.tableOf(step.input().upstream()).orElseThrow(),
                step.input().definition().queryId().orElse(""));
    }

    private static Step stepOf(StepDefinition step, Kind kind, String otherwise, Plan plan) {
        StepOptions options = StepOptions.of(step, plan.services().catalog());
        String subject =
                options.textOf("topic").or(() -> options.textOf("table")).orElse(otherwise);
        return new Step(
                step.id(),
                step.type(),
                kind,
                Redaction.apply(subject),
                step.queryId().orElse(""));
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
