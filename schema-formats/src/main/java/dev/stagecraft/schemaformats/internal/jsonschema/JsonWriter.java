package dev.stagecraft.schemaformats.internal.jsonschema;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.dialect.DefaultDialectRegistry;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.keyword.AnnotationKeyword;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes JSON that a schema allows, and refuses any other. */
final class JsonWriter implements Codec.Writer {
    private static final int MOST_REASONS = 3;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final JsonMapper JSON = new JsonMapper();

    private final Form form;
    private final Schema validator;

    JsonWriter(Documents documents) {
        this.form = Forms.of(documents);
        // Draft 7 is what Confluent assumes of a schema that names none.
        SchemaRegistry schemas = SchemaRegistry.withDefaultDialect(
                SpecificationVersion.DRAFT_7,
                builder -> builder.dialectRegistry(JsonWriter::dialectOf)
                        .schemaRegistryConfig(SchemaRegistryConfig.builder()
                                .formatAssertionsEnabled(true)
                                .locale(Locale.ENGLISH)
                                .build())
                        .schemaLoader(loader -> loader.fetchRemoteResources(false)
                                .allow(address -> documents.textAt(address.toString()) != null
                                        || isMetaSchema(address.toString()))
                                .resourceLoaders(loaders -> loaders.resources(documents::textAt))));
        try {
            this.validator = schemas.getSchema(SchemaLocation.of(Documents.ROOT.toString()));
            validator.initializeValidators();
        } catch (SchemaException | IllegalArgumentException e) {
            throw new ConfigurationException(
                    "the JSON Schema cannot be used, and nothing that it refers to is fetched: " + e.getMessage(), e);
        }
    }

    /** Keywords such as Connect's are annotations, of which the validator would warn. */
    private static Dialect dialectOf(String id, SchemaRegistry schemas) {
        return Dialect.builder(new DefaultDialectRegistry().getDialect(id, schemas))
                .unknownKeywordFactory((keyword, context) -> new AnnotationKeyword(keyword))
                .build();
    }

    /** The validator has these in its jar. */
    private static boolean isMetaSchema(String address) {
        return address.matches("https?://json-schema\\.org/draft.*");
    }

    @Override
    public DataType type() {
        return form.type(true);
    }

    @Override
    public byte[] write(Object value) throws JsonProcessingException {
        JsonNode json = nodeOf(form.encode(value));
        String reasons;
        try {
            reasons = validator.validate(json).stream()
                    .limit(MOST_REASONS)
                    .map(error -> "%.300s".formatted((error.getInstanceLocation() + " " + error.getMessage()).strip()))
                    .collect(joining("; "));
        } catch (StackOverflowError e) {
            throw new BadValueException(
                    "the value cannot be checked: the schema refers to itself without end, or a pattern is too hard");
        }
        if (!reasons.isEmpty()) {
            throw new BadValueException("the schema forbids the value: " + reasons);
        }
        return JSON.writeValueAsBytes(json);
    }

    private static JsonNode nodeOf(@Nullable Object value) {
        if (value instanceof Map<?, ?> fields) {
            ObjectNode object = NODES.objectNode();
            fields.forEach((name, field) -> object.set(String.valueOf(name), nodeOf(field)));
            return object;
        }
        if (value instanceof List<?> items) {
            return NODES.arrayNode()
                    .addAll(items.stream().map(JsonWriter::nodeOf).toList());
        }
        if (value instanceof Number number) {
            return numberOf(number);
        }
        if (value instanceof Boolean flag) {
            return NODES.booleanNode(flag);
        }
        return value == null ? NODES.nullNode() : NODES.textNode(textOf(value));
    }

    /** As a decimal, so that the validator judges the digits that are written. */
    private static JsonNode numberOf(Number number) {
        if (number instanceof Float single && !Float.isFinite(single)) {
            throw new BadValueException("JSON has no number " + number);
        }
        BigDecimal exact = new BigDecimal(number.toString());
        return exact.scale() == 0 ? NODES.numberNode(exact.unscaledValue()) : DecimalNode.valueOf(exact);
    }

    /** The times' own text leaves out seconds that are zero. */
    private static String textOf(Object value) {
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
    }
}
