package dev.stagecraft.internal.sandbox;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A schema as clients send it: its language, its text, and where the types that it only names are registered. */
record SchemaText(String type, String schema, List<Reference> references) {
    static final String AVRO = "AVRO";
    static final String PROTOBUF = "PROTOBUF";
    private static final List<String> TYPES = List.of(AVRO, PROTOBUF, "JSON");

    private static final ObjectReader JSON = new JsonMapper().reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    record Reference(String name, String subject, int version) {}

    static SchemaText fromRequest(byte[] body) {
        JsonNode request;
        try {
            request = JSON.readTree(new ByteArrayInputStream(body));
        } catch (IOException e) {
            throw new RegistryException(RegistryException.BAD_REQUEST, "The request is not JSON: " + e.getMessage());
        }
        if (!request.path("schema").isTextual()) {
            throw invalid("expected \"schema\", with the schema as a JSON string");
        }
        String type = request.path("schemaType").asText(AVRO);
        if (!TYPES.contains(type)) {
            throw invalid("expected one of the schema types " + TYPES + ", found " + request.path("schemaType"));
        }
        List<Reference> references = new ArrayList<>();
        for (JsonNode reference : request.path("references")) {
            if (!reference.path("name").isTextual()
                    || !reference.path("subject").isTextual()
                    || !reference.path("version").isInt()) {
                throw invalid("expected a reference with a name, a subject and a version, found " + reference);
            }
            references.add(new Reference(
                    reference.path("name").asText(),
                    reference.path("subject").asText(),
                    reference.path("version").asInt()));
        }
        return new SchemaText(type, request.path("schema").asText(), references);
    }

    /** The text as far as it tells one schema from another, for a type other than Avro. */
    String canonical() {
        try {
            return type.equals(PROTOBUF)
                    ? schema.strip()
                    : JSON.readTree(schema).toString();
        } catch (IOException e) {
            throw invalid("it is not JSON: " + e.getMessage());
        }
    }

    static RegistryException invalid(String reason) {
        return new RegistryException(RegistryException.INVALID_SCHEMA, "Invalid schema: " + reason);
    }
}
