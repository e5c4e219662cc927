package dev.stagecraft.internal.connect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.connect.ConnectNumbers;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.connect.LogicalType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** Kafka Connect's schemas as types, and back. */
final class ConnectSchemas {
    /** Kafka Connect has no types for these two, so they are strings with a name. */
    static final String JSON = "dev.stagecraft.Json";

    static final String LOCAL_TIMESTAMP = "dev.stagecraft.LocalTimestamp";

    /** The name that Debezium and the Avro converters use. */
    private static final String PRECISION = "connect.decimal.precision";

    /** Reached only by a schema that holds itself. */
    private static final int DEEPEST = 200;

    private ConnectSchemas() {}

    static DataType typeOf(Schema schema) {
        return typeOf(schema, 0);
    }

    static String nameOf(@Nullable Schema schema) {
        return schema == null ? "" : requireNonNullElse(schema.name(), "");
    }

    private static DataType typeOf(Schema schema, int depth) {
        if (depth > DEEPEST) {
            throw new ConfigurationException("the record's schema is recursive, which a spec cannot be");
        }
        DataType type = switch (nameOf(schema)) {
            case Decimal.LOGICAL_NAME -> decimalOf(schema.parameters());
            case Timestamp.LOGICAL_NAME -> DataType.TIMESTAMP;
            case Date.LOGICAL_NAME -> DataType.DATE;
            case Time.LOGICAL_NAME -> DataType.TIME;
            case LOCAL_TIMESTAMP -> DataType.LOCAL_TIMESTAMP;
            case JSON -> DataType.JSON;
            default ->
                switch (schema.type()) {
                    case BOOLEAN -> DataType.BOOLEAN;
                    case INT8, INT16, INT32 -> DataType.INT;
                    case INT64 -> DataType.LONG;
                    case FLOAT32 -> DataType.FLOAT;
                    case FLOAT64 -> DataType.DOUBLE;
                    case STRING -> DataType.STRING;
                    case BYTES -> DataType.BYTES;
                    case ARRAY -> DataType.array(typeOf(schema.valueSchema(), depth + 1));
                    case MAP -> DataType.map(typeOf(schema.valueSchema(), depth + 1));
                    case STRUCT ->
                        DataType.struct(EventSpec.of(schema.fields().stream()
                                .map(field -> AttrSpec.of(field.name(), typeOf(field.schema(), depth + 1)))
                                .toList()));
                };
        };
        return type.withNullable(schema.isOptional());
    }

    private static DataType decimalOf(Map<String, String> parameters) {
        String precision = parameters.get(PRECISION);
        return ConnectNumbers.decimalType(
                precision == null ? null : Integer.valueOf(precision),
                Integer.valueOf(requireNonNull(parameters.get(Decimal.SCALE_FIELD))));
    }

    /** The same schema, in the model that serves JSON and Avro too. */
    static ConnectType modelOf(Schema schema) {
        // Refuses a schema that holds itself.
        DataType stored = typeOf(schema);
        Map<String, ConnectType> fields = new LinkedHashMap<>();
        if (schema.type() == Schema.Type.STRUCT) {
            schema.fields().forEach(field -> fields.put(field.name(), modelOf(field.schema())));
        }
        boolean hasElements = schema.type() == Schema.Type.ARRAY || schema.type() == Schema.Type.MAP;
        return new ConnectType(
                nameOf(schema),
                stored,
                requireNonNullElse(schema.parameters(), Map.of()),
                null,
                fields,
                hasElements ? modelOf(schema.valueSchema()) : null);
    }

    /** Debezium's times are finer than Kafka Connect's own, so a time goes back as it came. */
    private static boolean holds(Schema input, DataType type) {
        LogicalType logical = LogicalType.named(input.name());
        return typeOf(input).equals(type)
                || (logical != null && logical.holds(type) && (input.isOptional() || !type.isNullable()));
    }

    /** @param input the schema that stood in this place before. It stays, with its name, default and width, where the type has. */
    static Schema schemaOf(DataType type, @Nullable Schema input) {
        if (input != null && holds(input, type)) {
            return input;
        }
        SchemaBuilder schema = switch (type.getKind()) {
            case BOOLEAN -> SchemaBuilder.bool();
            case INT -> SchemaBuilder.int32();
            case LONG -> SchemaBuilder.int64();
            case FLOAT -> SchemaBuilder.float32();
            case DOUBLE -> SchemaBuilder.float64();
            case DECIMAL ->
                Decimal.builder(type.getScale()).parameter(PRECISION, Integer.toString(type.getPrecision()));
            case STRING -> SchemaBuilder.string();
            case BYTES -> SchemaBuilder.bytes();
            case TIMESTAMP -> Timestamp.builder();
            case LOCAL_TIMESTAMP -> SchemaBuilder.string().name(LOCAL_TIMESTAMP);
            case DATE -> Date.builder();
            case TIME -> Time.builder();
            case JSON -> SchemaBuilder.string().name(JSON);
            case ARRAY ->
                SchemaBuilder.array(schemaOf(
                        type.getElement(),
                        is(input, Schema.Type.ARRAY).map(Schema::valueSchema).orElse(null)));
            case MAP ->
                SchemaBuilder.map(
                        Schema.STRING_SCHEMA,
                        schemaOf(
                                type.getElement(),
                                is(input, Schema.Type.MAP)
                                        .map(Schema::valueSchema)
                                        .orElse(null)));
            case STRUCT -> structOf(type.getFields(), is(input, Schema.Type.STRUCT));
        };
        return (type.isNullable() ? schema.optional() : schema).build();
    }

    private static SchemaBuilder structOf(EventSpec spec, Optional<Schema> input) {
        SchemaBuilder struct = SchemaBuilder.struct();
        input.ifPresent(earlier ->
                struct.name(earlier.name()).version(earlier.version()).doc(earlier.doc()));
        input.map(Schema::parameters).ifPresent(struct::parameters);
        for (AttrSpec attr : spec.getAttrs()) {
            Schema earlier = input.map(fields -> fields.field(attr.getName()))
                    .map(Field::schema)
                    .orElse(null);
            struct.field(attr.getName(), schemaOf(attr.getType(), earlier));
        }
        return struct;
    }

    private static Optional<Schema> is(@Nullable Schema schema, Schema.Type type) {
        return Optional.ofNullable(schema).filter(given -> given.type() == type);
    }
}
