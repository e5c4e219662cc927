package dev.stagecraft.internal.formats.connect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.values.Numbers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a schema of Kafka Connect says about one value, whichever converter wrote it down.
 *
 * @param name such as {@code io.debezium.time.MicroTimestamp}; empty for none
 * @param stored the type that the value has if the name is ignored; of a container only its kind and nullness count
 * @param defaultValue in the form of the values themselves
 * @param element of an array's elements or a map's values
 */
public record ConnectType(
        String name,
        DataType stored,
        Map<?, ?> parameters,
        @Nullable Object defaultValue,
        Map<String, ConnectType> fields,
        @Nullable ConnectType element) {
    /** For a value that came without a schema. */
    public static final ConnectType UNKNOWN = new ConnectType("", DataType.JSON, Map.of(), null, Map.of(), null);

    /** From the field {@code schema} that the JSON converter puts beside a payload. */
    public static ConnectType ofJson(@Nullable Object json) {
        if (!(json instanceof Map<?, ?> schema)) {
            return UNKNOWN;
        }
        Map<String, ConnectType> fields = new LinkedHashMap<>();
        if (schema.get("fields") instanceof List<?> listed) {
            for (Object item : listed) {
                if (item instanceof Map<?, ?> field) {
                    fields.put(String.valueOf(field.get("field")), ofJson(field));
                }
            }
        }
        Object element = schema.containsKey("items") ? schema.get("items") : schema.get("values");
        Object type = schema.get("type");
        return new ConnectType(
                schema.get("name") instanceof String name ? name : "",
                "string".equals(type)
                        ? DataType.STRING
                        : "map".equals(type) ? DataType.map(DataType.JSON) : DataType.JSON,
                schema.get("parameters") instanceof Map<?, ?> parameters ? parameters : Map.of(),
                schema.get("default"),
                fields,
                element == null ? null : ofJson(element));
    }

    @SuppressWarnings("ReferenceEquality") // A schema may say nothing, and still be one.
    public boolean isKnown() {
        return this != UNKNOWN;
    }

    public ConnectType field(Object fieldName) {
        return fields.getOrDefault(String.valueOf(fieldName), requireNonNullElse(element, UNKNOWN));
    }

    /**
     * The type that holds what its values mean.
     *
     * @param hasZone whether the times without a zone are given one
     */
    public DataType meaning(boolean hasZone) {
        LogicalType logical = LogicalType.named(name);
        DataType type = logical != null
                ? logical.typeOf(this)
                : switch (stored.getKind()) {
                    case ARRAY -> DataType.array(requireNonNull(element).meaning(hasZone));
                    case MAP -> DataType.map(requireNonNull(element).meaning(hasZone));
                    case STRUCT ->
                        fields.isEmpty()
                                ? stored
                                : DataType.struct(EventSpec.of(fields.entrySet().stream()
                                        .map(field -> AttrSpec.of(
                                                field.getKey(), field.getValue().meaning(hasZone)))
                                        .toList()));
                    default -> stored;
                };
        return (hasZone && type.getKind() == DataType.Kind.LOCAL_TIMESTAMP ? DataType.TIMESTAMP : type)
                .withNullable(stored.isNullable());
    }

    /** A parameter that is a whole number, or null. */
    @Nullable
    Integer number(String parameter) {
        Object value = parameters.get(parameter);
        return value == null ? null : Numbers.toInt(value);
    }
}
