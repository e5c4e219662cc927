package dev.stagecraft.internal.cli.console;

import dev.stagecraft.internal.core.events.NamedInputs;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.StepNotes;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.core.secrets.SecretShapes;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the page says of a step that never changes: its specs and its options, and the edges to show events of. */
record StepSheet(StepDefinition definition, List<Map<String, Object>> specs, List<Edge> inputs, List<Edge> outputs) {
    /** By step id. */
    static Map<String, StepSheet> of(Plan plan) {
        Map<String, StepSheet> sheets = new LinkedHashMap<>();
        plan.sources().forEach(source -> sheets.put(source.id(), of(source, plan)));
        plan.steps().forEach(step -> sheets.put(step.id(), of(step)));
        return sheets;
    }

    private static StepSheet of(PlannedSource source, Plan plan) {
        return new StepSheet(
                source.definition(),
                List.of(spec("Gives", source.shape())),
                List.of(),
                List.of(plan.edgeOf(source.id())));
    }

    private static StepSheet of(PlannedStep step) {
        NamedInputs named = step.input().view().named();
        List<Map<String, Object>> specs = new ArrayList<>();
        (named == null ? Map.of("", step.input().upstream()) : named.shapes())
                .forEach((name, shape) -> specs.add(spec(name.isEmpty() ? "Gets" : "Gets as " + name, shape)));
        step.shapes()
                .forEach(
                        (name, shape) -> specs.add(spec(name.equals(Edge.MAIN) ? "Gives" : "Gives to " + name, shape)));
        StepNotes.storeOf(step)
                .ifPresent(kept -> specs.add(Map.of("title", "Stores", "note", kept, "attributes", List.of())));
        return new StepSheet(
                step.input().definition(),
                specs,
                step.inlets().stream().map(PlannedStep.Inlet::edge).toList(),
                step.outputs().keySet().stream().map(step::edgeOf).toList());
    }

    private static Map<String, Object> spec(String title, Shape shape) {
        return Map.of(
                "title",
                title,
                "note",
                StepNotes.tableOf(shape).map(table -> table + "; ").orElse("") + "key: " + shape.keyType(),
                "attributes",
                shape.spec().getAttrs().stream()
                        .map(attribute ->
                                List.of(attribute.getName(), attribute.getType().toString()))
                        .toList());
    }

    /** With secrets hidden. */
    Map<String, Object> options() {
        Map<String, @Nullable Object> options = new LinkedHashMap<>();
        options.put("with", valueOf("", definition.with()));
        if (definition.map() != null) {
            options.put("map", valueOf("", definition.map()));
        }
        options.put(
                "onError",
                definition.onError() instanceof ErrorPolicy.DeadLetter letters
                        ? Map.of("deadLetter", letters.topic())
                        : definition.onError() == ErrorPolicy.Simple.SKIP ? "skip" : "fail");
        return ValueTree.of(options);
    }

    private static @Nullable Object valueOf(String name, Node node) {
        if (SecretShapes.isSecretName(name)) {
            return Redaction.HIDDEN;
        }
        if (node instanceof Node.Mapping mapping) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            mapping.entries().forEach((key, entry) -> values.put(key, valueOf(key, entry.value())));
            return values;
        }
        if (node instanceof Node.Sequence sequence) {
            return sequence.items().stream().map(item -> valueOf(name, item)).toList();
        }
        Node.Scalar scalar = (Node.Scalar) node;
        return scalar.isNull() ? null : Redaction.show(name, scalar.text());
    }
}
