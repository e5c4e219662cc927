package dev.stagecraft.internal.cli.reference;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stagecraft.api.internal.index.BuiltInFormats;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.plugins.OptionDeclaration;
import dev.stagecraft.internal.core.plugins.StageDeclaration;
import dev.stagecraft.internal.core.surroundings.DatabaseConnection;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A JSON Schema for pipeline files, in draft 7, which editors know best. */
public final class PipelineSchema {
    private static final ObjectMapper JSON = new ObjectMapper();

    private PipelineSchema() {}

    public static String of(Declarations declarations) {
        ObjectNode schema = object().put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "Stagecraft pipeline");
        schema.setAll(record(RecordKeys.ofReader("Document")));
        ObjectNode keys = schema.withObjectProperty("properties");
        keys.set("connections", nullable(mapOf(connection())));
        keys.set("onError", reference("onError"));
        keys.set("steps", object().put("type", "array").put("minItems", 1).set("items", step(declarations)));

        ObjectNode definitions = schema.putObject("definitions");
        definitions.putObject("variable").put("type", "string").put("pattern", "\\$\\{");
        definitions.set("onError", errorPolicy());
        try {
            return JSON.writer(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                                            .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                                    .withObjectIndenter(new DefaultIndenter("  ", "\n")))
                            .writeValueAsString(schema)
                    + "\n";
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("a tree can always be written", e);
        }
    }

    private static ObjectNode connection() {
        ObjectNode schema = object().put("type", "object");
        schema.set("if", requiring("url"));
        schema.set("then", record(RecordKeys.of(DatabaseConnection.class)));
        ObjectNode kafka = mapOf(text());
        Stream.of("properties", KafkaConnection.BOOTSTRAP_SERVERS, KafkaConnection.REGISTRY_URL)
                .forEach(name -> kafka.withObjectProperty("properties").set(name, text()));
        return schema.set("else", kafka);
    }

    private static ObjectNode errorPolicy() {
        List<String> simple = Stream.of(ErrorPolicy.Simple.values())
                .map(policy -> OptionScalars.choiceOf(policy.name()))
                .toList();
        return nullable(anyOf(oneOf(simple), reference("variable"), record(RecordKeys.ofReader("DeadLetterEntry"))));
    }

    private static ObjectNode step(Declarations declarations) {
        ObjectNode step = record(RecordKeys.ofReader("StepEntry"));
        ObjectNode keys = step.withObjectProperty("properties");
        keys.set("source", names(declarations.sources(), reference("variable")));
        // Any other name may be a plugin's.
        keys.set("stage", names(declarations.stages(), typed("string")));
        keys.set("with", nullable(typed("object")));
        keys.set("map", nullable(typed("object")));
        keys.set("onError", reference("onError"));
        step.putArray("oneOf").add(requiring("source")).add(requiring("stage")).add(requiring("sql"));
        ArrayNode rules = step.putArray("allOf");
        declarations.sources().forEach(source -> rules.add(optionsOf("source", source)));
        declarations.stages().stream()
                .filter(stage -> !stage.freeOptions())
                .forEach(stage -> rules.add(optionsOf("stage", stage)));
        return step;
    }

    private static ObjectNode names(List<StageDeclaration> stages, ObjectNode other) {
        ObjectNode schema = object();
        ArrayNode choices = schema.putArray("anyOf");
        stages.forEach(stage -> choices.addObject().put("const", stage.name()).put("description", stage.description()));
        choices.add(other);
        return schema;
    }

    private static ObjectNode optionsOf(String key, StageDeclaration stage) {
        ObjectNode condition = requiring(key);
        condition.putObject("properties").putObject(key).put("const", stage.name());
        boolean required = stage.options().stream().anyMatch(OptionDeclaration::required);
        ObjectNode options = record(stage.options());
        ObjectNode consequence = required ? requiring("with") : object();
        consequence.putObject("properties").set("with", required ? options : nullable(options));
        ObjectNode rule = object().set("if", condition);
        return rule.set("then", consequence);
    }

    private static ObjectNode record(List<OptionDeclaration> options) {
        ObjectNode schema = typed("object").put("additionalProperties", false);
        options.stream()
                .filter(OptionDeclaration::required)
                .forEach(option -> schema.withArrayProperty("required").add(option.name()));
        for (OptionDeclaration option : options) {
            ObjectNode value = option.required() ? valueOf(option) : nullable(valueOf(option));
            String doc =
                    option.doc() + (option.defaultValue() == null ? "" : " (default " + option.defaultValue() + ")");
            ObjectNode described = doc.isEmpty() ? object() : object().put("description", doc.strip());
            schema.withObjectProperty("properties").set(option.name(), described.setAll(value));
        }
        return schema;
    }

    private static ObjectNode valueOf(OptionDeclaration option) {
        if (option.isList()) {
            ObjectNode item = valueOf(option.element());
            return anyOf(typed("array").set("items", item), item);
        }
        if (option.isMap()) {
            return mapOf(valueOf(option.element()));
        }
        return switch (option.type()) {
            case RecordKeys.ANY -> object();
            case "record" -> record(option.options());
            case "enum" -> anyOf(oneOf(option.choices()), reference("variable"));
            // Plugins add names, so the known ones are only suggestions.
            case "format" -> anyOf(oneOf(BuiltInFormats.NAMES), text(), object());
            case "boolean" -> anyOf(typed("boolean"), reference("variable"));
            case "int", "long" -> anyOf(typed("integer"), reference("variable"));
            case "double", "decimal" -> anyOf(typed("number"), reference("variable"));
            // YAML reads SQL's NULL as its own.
            case "expression" -> nullable(text());
            default -> text();
        };
    }

    /** An empty value counts as none. Widening the type, where there is one, keeps an editor's messages precise. */
    private static ObjectNode nullable(ObjectNode schema) {
        ObjectNode widened = schema.deepCopy();
        if (schema.has("anyOf")) {
            widened.withArrayProperty("anyOf").add(typed("null"));
        } else if (schema.has("type")) {
            Set<String> types = new LinkedHashSet<>();
            if (schema.get("type").isTextual()) {
                types.add(schema.get("type").asText());
            }
            schema.get("type").forEach(type -> types.add(type.asText()));
            types.add("null");
            types.forEach(widened.putArray("type")::add);
        }
        return widened;
    }

    private static ObjectNode text() {
        ObjectNode schema = object();
        schema.putArray("type").add("string").add("number").add("boolean");
        return schema;
    }

    private static ObjectNode mapOf(ObjectNode values) {
        return typed("object").set("additionalProperties", values);
    }

    private static ObjectNode anyOf(ObjectNode... choices) {
        ObjectNode schema = object();
        schema.putArray("anyOf").addAll(List.of(choices));
        return schema;
    }

    private static ObjectNode oneOf(List<String> words) {
        ObjectNode schema = object();
        words.forEach(schema.putArray("enum")::add);
        return schema;
    }

    private static ObjectNode requiring(String key) {
        ObjectNode schema = object();
        schema.putArray("required").add(key);
        return schema;
    }

    private static ObjectNode reference(String definition) {
        return object().put("$ref", "#/definitions/" + definition);
    }

    private static ObjectNode typed(String type) {
        return object().put("type", type);
    }

    private static ObjectNode object() {
        return JSON.createObjectNode();
    }
}
