package dev.stagecraft.internal.cli.console;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.cli.graph.StepOptions;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.secrets.Redaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The steps that a query has become, seen as one.
 *
 * @param sql its text, with secrets hidden
 * @param inputs what it reads of other steps
 */
record QueryView(String sql, List<PlannedStep> parts, List<Output> inputs, Output result) {
    /** @param writer the source, or the part of a step, that gives it */
    record Output(Edge edge, String writer, Shape shape) {}

    /** By the query's id. */
    static Map<String, QueryView> of(Plan plan) {
        Map<Edge, Output> outputs = new HashMap<>();
        Consumer<Output> add = output -> outputs.put(output.edge(), output);
        plan.sources().forEach(source -> add.accept(new Output(plan.edgeOf(source.id()), source.id(), source.shape())));
        Map<String, List<PlannedStep>> parts = new HashMap<>();
        for (PlannedStep step : plan.steps()) {
            step.shapes().forEach((name, shape) -> add.accept(new Output(step.edgeOf(name), step.id(), shape)));
            StepDefinition.PartOfQuery part = step.input().definition().partOf();
            if (part != null) {
                parts.computeIfAbsent(part.query(), unused -> new ArrayList<>()).add(step);
            }
        }
        Map<String, QueryView> queries = new HashMap<>();
        parts.forEach((id, own) -> queries.put(
                id,
                new QueryView(
                        sqlOf(id, own, plan),
                        own,
                        own.stream()
                                .flatMap(step -> step.inlets().stream())
                                .map(inlet -> requireNonNull(outputs.get(inlet.edge())))
                                .filter(input ->
                                        own.stream().noneMatch(step -> step.id().equals(input.writer())))
                                .distinct()
                                .toList(),
                        requireNonNull(outputs.get(new Edge(id, Edge.MAIN))))));
        return queries;
    }

    /** The step and the count that say how many events an input has brought. Nothing is counted by edge. */
    List<String> countOf(Output input) {
        return parts.stream()
                .filter(step ->
                        step.inlets().stream().allMatch(inlet -> inlet.edge().equals(input.edge())))
                .findFirst()
                .map(reader -> List.of(reader.id(), "in"))
                .orElseGet(() -> List.of(input.writer(), "out"));
    }

    /** A stage in its {@code FROM} has its options there, secret ones too. */
    private static String sqlOf(String id, List<PlannedStep> parts, Plan plan) {
        Map<String, String> file = plan.definition().node().flatten();
        String sql = file.keySet().stream()
                .filter(path -> path.matches("steps\\.\\d+\\.id") && id.equals(file.get(path)))
                .map(path -> file.getOrDefault(path.replaceFirst("id$", StepDefinition.SQL), ""))
                .findFirst()
                .orElse("");
        for (PlannedStep part : parts) {
            for (String secret : StepOptions.of(
                            part.input().definition(), plan.services().catalog())
                    .secrets()) {
                if (!secret.isEmpty()) {
                    sql = sql.replaceAll(
                            "(?<!\\w)" + Pattern.quote(secret.replace("'", "''")) + "(?!\\w)", Redaction.HIDDEN);
                }
            }
        }
        return ValueTree.clip(Redaction.show(StepDefinition.SQL, sql.strip()), Integer.MAX_VALUE);
    }
}
