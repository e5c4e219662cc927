package dev.stagecraft.internal.formats.avro;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.connect.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads Avro that a converter of Kafka Connect or GoldenGate wrote, with what its schema says of each value. */
public final class AvroPayloads {
    static final String CONNECT_NAME = "connect.name";

    private final Set<String> enclosing = new HashSet<>();

    private AvroPayloads() {}

    public static ConnectType typeOf(Schema schema) {
        // Refuses a schema that is too large to write out.
        AvroSchemas.typeOf(schema);
        return new AvroPayloads().describe(schema, null);
    }

    /** For bytes that are one value of the schema, and nothing else. */
    public static Payload.Reader bare(Schema schema) {
        ConnectType type = typeOf(schema);
        ValueDecoder decoder = DatumDecoder.whole(PlainReaders.asStored().of(schema));
        return bytes -> new Payload(decoder.decode(bytes), type);
    }

    /** For Confluent's wire format. */
    public static Payload.Reader framed(SchemaRegistry registry, String subject) {
        OnceCache<WireFormat.Prefix, Payload.Reader> readers = new OnceCache<>();
        Function<WireFormat.Prefix, Payload.Reader> compile = prefix -> {
            Schema schema = prefix.schemaIn(registry, subject);
            ConnectType type = typeOf(schema);
            DatumReader reader = PlainReaders.asStored().of(schema);
            return message -> new Payload(reader.read(new AvroInput(message, prefix.length())), type);
        };
        return message -> readers.get(WireFormat.prefixOf(message), compile).read(message);
    }

    private ConnectType describe(Schema given, Schema.@Nullable Field field) {
        List<Schema> branches = given.isUnion() ? AvroKind.presentBranches(given) : List.of(given);
        Schema schema = branches.size() == 1 ? branches.get(0) : given;
        Map<String, ConnectType> fields = new LinkedHashMap<>();
        ConnectType element = null;
        DataType stored = DataType.JSON;
        switch (schema.getType()) {
            case RECORD -> {
                if (enclosing.add(schema.getFullName())) {
                    schema.getFields().forEach(inner -> fields.put(inner.name(), describe(inner.schema(), inner)));
                    enclosing.remove(schema.getFullName());
                    stored = DataType.struct(EventSpec.of(List.of()));
                }
            }
            case ARRAY -> {
                element = describe(schema.getElementType(), null);
                boolean isMap = "MapEntry".equals(schema.getElementType().getProp("connect.internal.type"))
                        || schema.getElementType().getFullName().endsWith(".avro.MapEntry");
                element = isMap ? element.field("value") : element;
                stored = isMap ? DataType.map(DataType.JSON) : DataType.array(DataType.JSON);
            }
            case MAP -> {
                element = describe(schema.getValueType(), null);
                stored = DataType.map(DataType.JSON);
            }
            default -> stored = AvroSchemas.typeOf(schema);
        }
        return new ConnectType(
                requireNonNullElse(
                        schema.getProp(CONNECT_NAME),
                        schema.getType() == Schema.Type.RECORD ? schema.getFullName() : ""),
                stored.withNullable(given.isNullable()),
                parametersOf(schema, field),
                field == null ? null : defaultOf(field),
                fields,
                element);
    }

    /** GoldenGate puts what it knows of a column on the field. */
    private static Map<Object, Object> parametersOf(Schema schema, Schema.@Nullable Field field) {
        Map<Object, Object> parameters = new HashMap<>(field == null ? Map.of() : field.getObjectProps());
        if (schema.isUnion()) {
            return parameters;
        }
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            parameters.put("scale", decimal.getScale());
            parameters.put("connect.decimal.precision", decimal.getPrecision());
        }
        if (schema.getObjectProp("connect.parameters") instanceof Map<?, ?> own) {
            parameters.putAll(own);
        }
        return parameters;
    }

    private static @Nullable Object defaultOf(Schema.Field field) {
        if (!field.hasDefaultValue()) {
            return null;
        }
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new GenericDatumWriter<>(field.schema())
                    .write(
                            GenericData.get().getDefaultValue(field),
                            EncoderFactory.get().directBinaryEncoder(bytes, null));
            return PlainReaders.asStored().of(field.schema()).read(new AvroInput(bytes.toByteArray(), 0));
        } catch (IOException | AvroRuntimeException | BadValueException e) {
            // Registries hold schemas from before Avro checked defaults, and reading needs none.
            return null;
        }
    }
}
