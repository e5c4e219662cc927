package dev.stagecraft.internal.cli.console;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.cli.graph.Graph;
import dev.stagecraft.internal.cli.graph.StepOptions;
import dev.stagecraft.internal.core.events.NamedInputs;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.StepNotes;
import dev.stagecraft.internal.core.sources.PlannedSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the page says of a step or a query that never changes, and where its samples are taken.
 *
 * @param outline its specs and options, for the page
 * @param steps those whose failures are its own
 */
record StepSheet(Map<String, Object> outline, List<Edge> inputs, List<Edge> outputs, List<String> steps) {
    /** By step id, and by {@link Graph#foldedId} for each query. */
    static Map<String, StepSheet> of(Plan plan, Graph graph) {
        Map<String, QueryView> queries = QueryView.of(plan);
        Map<String, StepSheet> sheets = new LinkedHashMap<>();
        plan.sources().forEach(source -> sheets.put(source.id(), of(source, plan)));
        for (PlannedStep step : plan.steps()) {
            StepDefinition.PartOfQuery part = step.input().definition().partOf();
            sheets.put(
                    step.id(),
                    of(
                            step,
                            part == null
                                    ? ""
                                    : requireNonNull(queries.get(part.query())).sql(),
                            plan));
        }
        graph.queries()
                .keySet()
                .forEach(query -> sheets.put(Graph.foldedId(query), of(requireNonNull(queries.get(query)))));
        return sheets;
    }

    private static StepSheet of(PlannedSource source, Plan plan) {
        return new StepSheet(
                Map.of(
                        "specs", List.of(spec("Gives", source.shape())),
                        "options", optionsOf(source.definition(), plan),
                        "timed", plan.time().isFollowed(source.id())),
                List.of(),
                List.of(plan.edgeOf(source.id())),
                List.of(source.id()));
    }

    private static StepSheet of(PlannedStep step, String sql, Plan plan) {
        NamedInputs named = step.input().view().named();
        List<Map<String, Object>> specs = new ArrayList<>();
        (named == null ? Map.of("", step.input().upstream()) : named.shapes())
                .forEach((name, shape) -> specs.add(spec(name.isEmpty() ? "Gets" : "Gets as " + name, shape)));
        step.shapes()
                .forEach(
                        (name, shape) -> specs.add(spec(name.equals(Edge.MAIN) ? "Gives" : "Gives to " + name, shape)));
        StepNotes.storeOf(step)
                .or(() -> step.role().keepsRows()
                        ? Optional.of("nothing: it asks the steps before it what a row gave")
                        : Optional.empty())
                .ifPresent(kept -> specs.add(Map.of("title", "Stores", "note", kept, "attributes", List.of())));
        return new StepSheet(
                Map.of(
                        "specs",
                        specs,
                        "options",
                        step.role().keepsRows()
                                ? ValueTree.of(Map.of())
                                : optionsOf(step.input().definition(), plan),
                        "sql",
                        sql,
                        "timed",
                        plan.time().isFollowed(step.id()) || plan.time().readsWatermark(step)),
                step.inlets().stream().map(PlannedStep.Inlet::edge).toList(),
                step.outputs().keySet().stream().map(step::edgeOf).toList(),
                List.of(step.id()));
    }

    private static StepSheet of(QueryView query) {
        List<Map<String, Object>> specs = new ArrayList<>();
        query.inputs()
                .forEach(input -> specs.add(spec("Gets from " + input.edge().step(), input.shape())));
        specs.add(spec("Gives", query.result().shape()));
        List<String> parts = query.parts().stream().map(PlannedStep::id).toList();
        return new StepSheet(
                Map.of(
                        "specs", specs,
                        "options", ValueTree.of(Map.of()),
                        "sql", query.sql(),
                        "parts", parts,
                        "feeds", query.inputs().stream().map(query::countOf).toList(),
                        "result", query.result().writer()),
                query.inputs().stream().map(QueryView.Output::edge).toList(),
                List.of(query.result().edge()),
                parts);
    }

    private static Map<String, Object> optionsOf(StepDefinition step, Plan plan) {
        return ValueTree.of(StepOptions.of(step, plan.services().catalog()).values());
    }

    private static Map<String, Object> spec(String title, Shape shape) {
        return Map.of(
                "title",
                title,
                "note",
                StepNotes.tableOf(shape).map(table -> table + "; ").orElse("") + "key: " + shape.keyType(),
                "attributes",
                attributesOf(shape.spec()));
    }

    /** The fields of a struct come below it, also where it is the element of an array or a map. */
    private static List<Map<String, Object>> attributesOf(EventSpec spec) {
        return spec.getAttrs().stream().map(StepSheet::attribute).toList();
    }

    private static Map<String, Object> attribute(AttrSpec attribute) {
        DataType inner = attribute.getType();
        while (inner.getKind() == DataType.Kind.ARRAY || inner.getKind() == DataType.Kind.MAP) {
            inner = inner.getElement();
        }
        boolean nests = inner.getKind() == DataType.Kind.STRUCT;
        String type = attribute.getType().toString();
        return Map.of(
                "name", (attribute.isRest() ? "..." : "") + attribute.getName(),
                "type", nests ? type.replace("struct<" + inner.getFields() + ">", "struct") : type,
                "attributes", nests ? attributesOf(inner.getFields()) : List.of());
    }
}
