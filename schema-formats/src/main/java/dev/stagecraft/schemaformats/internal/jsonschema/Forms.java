package dev.stagecraft.schemaformats.internal.jsonschema;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.stagecraft.api.DataType;
import dev.stagecraft.schemaformats.internal.ConnectDecimals;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Works out the form of a schema's values. Whatever it cannot tell is any JSON. */
final class Forms {
    static final String CONNECT_DECIMAL = "org.apache.kafka.connect.data.Decimal";

    private static final int DEEPEST = 32;

    /** A schema is spelt out wherever it is used, which can take exponential room. */
    private static final int MOST_SCHEMAS = 20_000;

    /** Connect's converter gives a logical type's name as the title. */
    private static final Map<String, Form> COUNTS = Map.of(
            "org.apache.kafka.connect.data.Date", new Form.Count(DataType.DATE, ChronoUnit.DAYS),
            "org.apache.kafka.connect.data.Time", new Form.Count(DataType.TIME, ChronoUnit.MILLIS),
            "org.apache.kafka.connect.data.Timestamp", new Form.Count(DataType.TIMESTAMP, ChronoUnit.MILLIS),
            "io.debezium.time.Date", new Form.Count(DataType.DATE, ChronoUnit.DAYS),
            "io.debezium.time.Time", new Form.Count(DataType.TIME, ChronoUnit.MILLIS),
            "io.debezium.time.MicroTime", new Form.Count(DataType.TIME, ChronoUnit.MICROS),
            "io.debezium.time.NanoTime", new Form.Count(DataType.TIME, ChronoUnit.NANOS),
            "io.debezium.time.Timestamp", new Form.Count(DataType.LOCAL_TIMESTAMP, ChronoUnit.MILLIS),
            "io.debezium.time.MicroTimestamp", new Form.Count(DataType.LOCAL_TIMESTAMP, ChronoUnit.MICROS),
            "io.debezium.time.NanoTimestamp", new Form.Count(DataType.LOCAL_TIMESTAMP, ChronoUnit.NANOS));

    private final Documents documents;
    private final int deepest;
    private final Set<JsonNode> open = Collections.newSetFromMap(new IdentityHashMap<>());
    private int schemas;

    private Forms(Documents documents, int deepest) {
        this.documents = documents;
        this.deepest = deepest;
    }

    static Form of(Documents documents) {
        for (int depth = DEEPEST; ; depth /= 2) {
            Forms forms = new Forms(documents, depth);
            Form form = forms.of(List.of(documents.root()), 0);
            if (forms.schemas <= MOST_SCHEMAS || depth == 1) {
                return form;
            }
        }
    }

    private Form of(List<Documents.Located> schema, int depth) {
        return of(new Conjunction(schema, documents), depth);
    }

    private Form of(Conjunction schema, int depth) {
        schemas++;
        String title = schema.first("title").asText();
        String connectType = schema.first("connect.type").asText();
        if (title.equals(CONNECT_DECIMAL)) {
            JsonNode parameters = schema.first("connect.parameters");
            DataType type = ConnectDecimals.typeOf(
                    parameters.path("connect.decimal.precision").asText(),
                    parameters.path("scale").asText());
            return new Form.Decimal(type, parameters.path("scale").asInt());
        }
        return switch (schema.type()) {
            case "boolean" -> new Form.Plain(DataType.BOOLEAN);
            case "integer" ->
                COUNTS.getOrDefault(
                        title, new Form.Plain(connectType.matches("int(8|16|32)") ? DataType.INT : DataType.LONG));
            case "number" -> connectType.equals("float32") ? new Form.Plain(DataType.FLOAT) : new Form.Real();
            case "string" ->
                new Form.Plain(
                        connectType.equals("bytes")
                                        || schema.first("contentEncoding")
                                                .asText()
                                                .equals("base64")
                                ? DataType.BYTES
                                : textType(schema.first("format").asText()));
            default -> container(schema, depth);
        };
    }

    private static DataType textType(String format) {
        return switch (format) {
            case "date-time" -> DataType.TIMESTAMP;
            case "date" -> DataType.DATE;
            case "date-time-local" -> DataType.LOCAL_TIMESTAMP;
            case "time-local" -> DataType.TIME;
            default -> DataType.STRING;
        };
    }

    private Form container(Conjunction schema, int depth) {
        // The first part that says what is inside stands for the type. A base that several types share may come later.
        JsonNode identity = schema.parts().stream()
                .map(Documents.Located::node)
                .filter(part ->
                        Stream.of("properties", "items", "additionalProperties").anyMatch(part::has)
                                || (!schema.choices().isEmpty() && (part.has("oneOf") || part.has("anyOf"))))
                .findFirst()
                .orElseGet(JsonNodeFactory.instance::objectNode);
        if (depth >= deepest || (depth > 0 && schemas > MOST_SCHEMAS) || !open.add(identity)) {
            return Form.Plain.ANY;
        }
        Form form = switch (schema.type()) {
            case "object" -> object(schema, depth + 1);
            // In a tuple, each place has a type of its own.
            case "array" ->
                new Form.Items(
                        false,
                        schema.first("items").isObject()
                                        && schema.all("prefixItems").isEmpty()
                                ? of(schema.all("items"), depth + 1)
                                : Form.Plain.ANY);
            default -> commonTo(schema.choices(), depth + 1);
        };
        open.remove(identity);
        return form;
    }

    private Form commonTo(List<Documents.Located> choices, int depth) {
        List<Form> forms = choices.stream()
                .map(choice -> of(List.of(choice), depth))
                .distinct()
                .toList();
        return forms.size() == 1 ? forms.get(0) : Form.Plain.ANY;
    }

    private Form object(Conjunction schema, int depth) {
        Map<String, List<Documents.Located>> declared = new LinkedHashMap<>();
        for (Documents.Located part : schema.parts()) {
            part.node().path("properties").properties().stream()
                    .filter(property -> !property.getKey().isEmpty())
                    .forEach(property -> declared.computeIfAbsent(property.getKey(), unused -> new ArrayList<>())
                            .add(part.child(property.getValue())));
        }
        JsonNode additional = schema.first("additionalProperties");
        boolean varies = !schema.choices().isEmpty()
                || Stream.of("patternProperties", "if", "dependentSchemas")
                        .anyMatch(keyword -> !schema.all(keyword).isEmpty());
        if (declared.isEmpty()) {
            return additional.isObject() && !varies
                    ? new Form.Items(true, of(schema.all("additionalProperties"), depth))
                    : Form.Plain.ANY;
        }
        Set<String> required = schema.all("required").stream()
                .flatMap(names -> names.node().valueStream())
                .map(JsonNode::asText)
                .collect(toSet());
        Map<String, Form.Property> properties = new LinkedHashMap<>();
        declared.entrySet().stream()
                // A registry may sort the properties by name.
                .sorted(Comparator.comparingInt(property ->
                        property.getValue().get(0).node().path("connect.index").asInt(Integer.MAX_VALUE)))
                .forEach(property -> {
                    Conjunction value = new Conjunction(property.getValue(), documents);
                    boolean isRequired = required.contains(property.getKey());
                    properties.put(
                            property.getKey(),
                            new Form.Property(
                                    of(value, depth),
                                    isRequired || value.namesNull(),
                                    isRequired && value.forbidsNull()));
                });
        return new Form.Fields(properties, varies || additional.isObject() || additional.booleanValue());
    }
}
