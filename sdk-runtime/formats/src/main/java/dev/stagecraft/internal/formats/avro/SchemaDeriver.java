package dev.stagecraft.internal.formats.avro;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Attributes;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Makes one Avro schema for a type, keeping its record names unique. */
final class SchemaDeriver {
    private final Set<String> recordNames = new HashSet<>();

    Schema derive(DataType type, String name) {
        Schema schema = switch (type.getKind()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case INT -> Schema.create(Schema.Type.INT);
            case LONG -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case STRING, JSON -> Schema.create(Schema.Type.STRING);
            case BYTES -> Schema.create(Schema.Type.BYTES);
            case DECIMAL ->
                LogicalTypes.decimal(type.getPrecision(), type.getScale())
                        .addToSchema(Schema.create(Schema.Type.BYTES));
            case TIMESTAMP -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
            case LOCAL_TIMESTAMP -> LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
            case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case TIME -> LogicalTypes.timeMicros().addToSchema(Schema.create(Schema.Type.LONG));
            case ARRAY -> Schema.createArray(derive(type.getElement(), name));
            case MAP -> Schema.createMap(derive(type.getElement(), name));
            case STRUCT -> record(type.getFields(), name);
        };
        return type.isNullable() ? Schema.createUnion(Schema.create(Schema.Type.NULL), schema) : schema;
    }

    private Schema record(EventSpec spec, String name) {
        String recordName = AvroNames.unique(AvroNames.recordName(name), recordNames);
        Map<String, String> names = AvroNames.fieldNames(Attributes.names(spec));
        List<Schema.Field> fields = spec.getAttrs().stream()
                .map(attr -> AvroNames.field(
                        requireNonNull(names.get(attr.getName())),
                        attr.getName(),
                        derive(attr.getType(), attr.getName())))
                .toList();
        return Schema.createRecord(recordName, null, null, false, fields);
    }
}
