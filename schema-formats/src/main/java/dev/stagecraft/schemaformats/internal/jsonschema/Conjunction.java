package dev.stagecraft.schemaformats.internal.jsonschema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The schemas that all hold for one value: its own, and those that it takes in by {@code $ref}, {@code allOf} or a choice against null. */
final class Conjunction {
    private final Documents documents;
    private final List<Documents.Located> parts = new ArrayList<>();
    private final List<Documents.Located> choices = new ArrayList<>();
    private final Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean namesNull;
    private boolean forbidsNull;

    Conjunction(List<Documents.Located> schemas, Documents documents) {
        this.documents = documents;
        schemas.forEach(schema -> add(schema, true));
    }

    List<Documents.Located> parts() {
        return parts;
    }

    /** The branches of each {@code oneOf} or {@code anyOf} that leaves a choice apart from null. */
    List<Documents.Located> choices() {
        return choices;
    }

    boolean namesNull() {
        return namesNull && !forbidsNull;
    }

    boolean forbidsNull() {
        return forbidsNull;
    }

    /** A keyword's value in each part that has it. */
    List<Documents.Located> all(String keyword) {
        return parts.stream()
                .filter(part -> part.node().has(keyword))
                .map(part -> part.child(part.node().get(keyword)))
                .toList();
    }

    /** A keyword's first value; a missing node if there is none. */
    JsonNode first(String keyword) {
        return parts.stream()
                .map(part -> part.node().path(keyword))
                .filter(value -> !value.isMissingNode())
                .findFirst()
                .orElseGet(JsonNodeFactory.instance::missingNode);
    }

    /** The one JSON type that a value other than null can have; empty if there are several. */
    String type() {
        Set<String> common = null;
        for (Documents.Located part : parts) {
            Set<String> types = typesOf(part.node());
            if (types.contains("number")) {
                types.add("integer");
            }
            if (common == null && !types.isEmpty()) {
                common = types;
            } else if (common != null && !types.isEmpty()) {
                common.retainAll(types);
            }
        }
        if (common == null) {
            return first("properties").isObject() ? "object" : "";
        }
        common.remove("null");
        if (common.contains("number")) {
            common.remove("integer");
        }
        return common.size() == 1 ? common.iterator().next() : "";
    }

    /** @param judgesNull false inside a branch, where the other branch may take the null */
    private void add(Documents.Located schema, boolean judgesNull) {
        JsonNode node = schema.node();
        if (!seen.add(node)) {
            return;
        }
        parts.add(schema);
        Set<String> types = typesOf(node);
        namesNull |= types.contains("null");
        forbidsNull |= judgesNull && !types.isEmpty() && !types.contains("null");
        if (node.path("$ref").isTextual()) {
            documents.resolve(schema, node.path("$ref").asText()).ifPresent(target -> add(target, judgesNull));
        }
        node.path("allOf").forEach(part -> add(schema.child(part), judgesNull));
        for (JsonNode branches : List.of(node.path("oneOf"), node.path("anyOf"))) {
            List<Documents.Located> others = branches.valueStream()
                    .filter(branch -> !typesOf(branch).equals(Set.of("null")))
                    .map(schema::child)
                    .toList();
            boolean hasNull = others.size() < branches.size();
            namesNull |= hasNull;
            if (others.size() == 1) {
                add(others.get(0), judgesNull && !hasNull);
            } else {
                choices.addAll(others);
            }
        }
    }

    /** Empty where the schema itself names none. */
    private static Set<String> typesOf(JsonNode schema) {
        JsonNode named = schema.path("type");
        Stream<String> listed = (schema.has("const")
                        ? Stream.of(schema.get("const"))
                        : schema.path("enum").valueStream())
                .map(value -> value.isIntegralNumber()
                        ? "integer"
                        : value.getNodeType().name().toLowerCase(Locale.ROOT));
        Set<String> ofValues = listed.collect(Collectors.toCollection(HashSet::new));
        Set<String> types = (named.isTextual() ? Stream.of(named) : named.valueStream())
                .map(JsonNode::asText)
                .collect(Collectors.toCollection(HashSet::new));
        if (!ofValues.isEmpty() && !ofValues.contains("null")) {
            types.remove("null");
        }
        return types.isEmpty() ? ofValues : types;
    }
}
