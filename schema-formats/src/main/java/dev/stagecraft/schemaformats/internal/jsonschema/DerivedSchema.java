package dev.stagecraft.schemaformats.internal.jsonschema;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.RegistrySchema;
import java.util.List;
import java.util.Map;

/** Derives a schema of draft 7 from a spec, with the annotations by which Kafka Connect knows the types. */
final class DerivedSchema {
    private DerivedSchema() {}

    static RegistrySchema of(String title, DataType type) {
        ObjectNode schema = JsonNodeFactory.instance
                .objectNode()
                .put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", title);
        schema.setAll(schemaOf(type.withNullable(false)));
        return RegistrySchema.of(schema.toString(), Map.of());
    }

    private static ObjectNode schemaOf(DataType type) {
        ObjectNode schema = JsonNodeFactory.instance.objectNode();
        if (type.isNullable() && type.getKind() != DataType.Kind.JSON) {
            ArrayNode branches = schema.putArray("oneOf");
            branches.addObject().put("type", "null");
            branches.add(schemaOf(type.withNullable(false)));
            return schema;
        }
        return switch (type.getKind()) {
            case BOOLEAN -> schema.put("type", "boolean");
            case INT -> schema.put("type", "integer").put("connect.type", "int32");
            case LONG -> schema.put("type", "integer").put("connect.type", "int64");
            case FLOAT -> schema.put("type", "number").put("connect.type", "float32");
            case DOUBLE -> schema.put("type", "number").put("connect.type", "float64");
            case DECIMAL -> {
                schema.put("type", "number")
                        .put("title", Forms.CONNECT_DECIMAL)
                        .put("connect.type", "bytes")
                        .put("connect.version", 1)
                        .putObject("connect.parameters")
                        .put("scale", String.valueOf(type.getScale()))
                        .put("connect.decimal.precision", String.valueOf(type.getPrecision()));
                yield schema;
            }
            case STRING -> schema.put("type", "string");
            case BYTES ->
                schema.put("type", "string").put("contentEncoding", "base64").put("connect.type", "bytes");
            case TIMESTAMP -> schema.put("type", "string").put("format", "date-time");
            case DATE -> schema.put("type", "string").put("format", "date");
            // JSON Schema's own formats need an offset. These two are OpenAPI's.
            case LOCAL_TIMESTAMP -> schema.put("type", "string").put("format", "date-time-local");
            case TIME -> schema.put("type", "string").put("format", "time-local");
            case ARRAY -> schema.put("type", "array").set("items", schemaOf(type.getElement()));
            case MAP ->
                schema.put("type", "object")
                        .put("connect.type", "map")
                        .set("additionalProperties", schemaOf(type.getElement()));
            case STRUCT -> withFields(schema.put("type", "object"), type.getFields());
            case JSON -> schema;
        };
    }

    private static ObjectNode withFields(ObjectNode schema, EventSpec fields) {
        List<AttrSpec> named =
                fields.getAttrs().stream().filter(attr -> !attr.isRest()).toList();
        ObjectNode properties = schema.putObject("properties");
        for (AttrSpec attr : named) {
            properties.set(attr.getName(), schemaOf(attr.getType()).put("connect.index", properties.size()));
            if (!attr.getType().isNullable()) {
                schema.withArrayProperty("required").add(attr.getName());
            }
        }
        // Only to a closed object can a later version add a property and stay backward compatible.
        return schema.put("additionalProperties", named.size() < fields.getNoAttrs());
    }
}
