package dev.stagecraft.internal.flink;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Attributes;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;

/** Flink's types for ours. Each has a serializer of Flink's own, so none needs Kryo. */
public final class RowTypes {
    static final TypeInformation<byte[]> BYTES = PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

    private RowTypes() {}

    public static TypeInformation<Row> of(EventSpec spec) {
        return Types.ROW_NAMED(
                Attributes.names(spec).toArray(String[]::new),
                spec.getAttrs().stream().map(attr -> of(attr.getType())).toArray(TypeInformation<?>[]::new));
    }

    static TypeInformation<?> of(DataType type) {
        return switch (type.getKind()) {
            case BOOLEAN -> Types.BOOLEAN;
            case INT -> Types.INT;
            case LONG -> Types.LONG;
            case FLOAT -> Types.FLOAT;
            case DOUBLE -> Types.DOUBLE;
            case DECIMAL -> Types.BIG_DEC;
            case STRING, JSON -> Types.STRING;
            case BYTES -> BYTES;
            case TIMESTAMP -> Types.INSTANT;
            case LOCAL_TIMESTAMP -> Types.LOCAL_DATE_TIME;
            case DATE -> Types.LOCAL_DATE;
            case TIME -> Types.LOCAL_TIME;
            // Flink's lists cannot hold null.
            case ARRAY -> Types.OBJECT_ARRAY(of(type.getElement()));
            case MAP -> Types.MAP(Types.STRING, of(type.getElement()));
            case STRUCT -> of(type.getFields());
        };
    }
}
