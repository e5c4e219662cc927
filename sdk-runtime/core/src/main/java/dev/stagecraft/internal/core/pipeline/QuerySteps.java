package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.sql.steps.Step;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes the steps of a query look as if the file spelt them out, each at its place in the query. */
public final class QuerySteps {
    private QuerySteps() {}

    public static StepDefinition definitionOf(Step step, StepDefinition query, Node.Scalar text) {
        Location location = text.locateCharacter(step.position());
        return new StepDefinition(
                step.id(),
                step.stage(),
                step.from(),
                step.inputNames(),
                nodeOf(step.options(), location, text),
                null,
                query.onError(),
                null,
                ShuffleChoice.AUTO,
                nodeOf(Map.of("id", step.id(), "stage", step.stage()), location, text),
                new StepDefinition.PartOfQuery(query.id(), step.meaning(), step.storesEvents()));
    }

    /** @param value as in {@link Step#options} */
    public static Node nodeOf(Object value, Location location, Node.Scalar text) {
        if (value instanceof Step.Placed placed) {
            return nodeOf(placed.value(), text.locateCharacter(placed.position()), text);
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, Node.Entry> entries = new LinkedHashMap<>();
            map.forEach((key, item) -> {
                Node node = nodeOf(item, location, text);
                entries.put(String.valueOf(key), new Node.Entry(node.location(), node));
            });
            return new Node.Mapping(entries, location);
        }
        return value instanceof List<?> list
                ? new Node.Sequence(
                        list.stream().map(item -> nodeOf(item, location, text)).toList(), location)
                : new Node.Scalar(value.toString(), false, location);
    }

    /** Of a step that is a query. The outline has refused any other word. */
    public static Dialect dialectOf(Node step) {
        String given = step.flatten().getOrDefault("dialect", "");
        return Stream.of(Dialect.values())
                .filter(dialect -> dialect.name().equalsIgnoreCase(given))
                .findFirst()
                .orElse(Dialect.STAGECRAFT);
    }
}
