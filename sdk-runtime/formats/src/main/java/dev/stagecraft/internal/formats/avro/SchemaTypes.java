package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.checks.Limit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Makes the type of one schema. A named record is written out wherever it is used, so a few can stand for billions of fields. */
final class SchemaTypes {
    private final Set<String> enclosing = new HashSet<>();
    private int fields;

    DataType of(Schema schema, int depth) {
        AvroSchemas.requireShallow(depth);
        DataType type = switch (AvroKind.of(schema)) {
            case NULL, BIG_DECIMAL -> DataType.JSON;
            case BOOLEAN -> DataType.BOOLEAN;
            case INT -> DataType.INT;
            case LONG -> DataType.LONG;
            case FLOAT -> DataType.FLOAT;
            case DOUBLE -> DataType.DOUBLE;
            case STRING, ENUM, UUID -> DataType.STRING;
            case BYTES, FIXED -> DataType.BYTES;
            case DECIMAL -> decimalType((LogicalTypes.Decimal) schema.getLogicalType());
            case DATE -> DataType.DATE;
            case TIME -> DataType.TIME;
            case TIMESTAMP -> DataType.TIMESTAMP;
            case LOCAL_TIMESTAMP -> DataType.LOCAL_TIMESTAMP;
            case DURATION -> AvroDurations.TYPE;
            case ARRAY -> DataType.array(of(schema.getElementType(), depth + 1));
            case MAP -> DataType.map(of(schema.getValueType(), depth + 1));
            case RECORD -> recordType(schema, depth);
            case UNION -> {
                List<Schema> branches = AvroKind.presentBranches(schema);
                yield branches.size() == 1 ? of(branches.get(0), depth) : DataType.JSON;
            }
        };
        return type.withNullable(schema.isNullable());
    }

    private static DataType decimalType(LogicalTypes.Decimal decimal) {
        return decimal.getPrecision() > DataType.MAX_PRECISION
                ? DataType.JSON
                : DataType.decimal(decimal.getPrecision(), decimal.getScale());
    }

    private DataType recordType(Schema record, int depth) {
        if (!enclosing.add(record.getFullName())) {
            return DataType.JSON;
        }
        fields += record.getFields().size();
        if (fields > Limit.SCHEMA_FIELDS.value()) {
            throw new ConfigurationException(Limit.SCHEMA_FIELDS.refusal(
                    "the Avro schema has more than %s fields, with its named records written out"));
        }
        List<AttrSpec> attrs = new ArrayList<>();
        for (Schema.Field field : record.getFields()) {
            attrs.add(AttrSpec.of(field.name(), of(field.schema(), depth + 1)));
        }
        enclosing.remove(record.getFullName());
        return DataType.struct(EventSpec.of(attrs));
    }
}
