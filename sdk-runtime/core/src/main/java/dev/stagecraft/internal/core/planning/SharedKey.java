package dev.stagecraft.internal.core.planning;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Expression;
import dev.stagecraft.internal.core.events.HostExpression;
import dev.stagecraft.internal.formats.values.Converters;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Makes one partition key of those that a step's named inputs have. */
final class SharedKey {
    private SharedKey() {}

    /** @throws ConfigurationException if equal values of two inputs would not meet */
    static List<Expression> of(Map<String, List<Expression>> partsByInput) {
        if (partsByInput.values().stream().map(List::size).distinct().count() > 1) {
            throw new ConfigurationException(
                    "the partition keys of the inputs differ in their number of parts: " + partsByInput);
        }
        return IntStream.range(0, partsByInput.values().iterator().next().size())
                .mapToObj(i -> {
                    Map<String, Expression> part = new TreeMap<>();
                    partsByInput.forEach((input, parts) -> part.put(input, parts.get(i)));
                    return HostExpression.byInput(part, typeOf(part.values()));
                })
                .toList();
    }

    private static DataType typeOf(Collection<Expression> parts) {
        List<DataType> types =
                parts.stream().map(part -> part.getType().withNullable(true)).toList();
        // Exact numbers have one spelling in a key, whatever their types.
        if (types.stream().allMatch(SharedKey::isExact)
                && types.stream().distinct().count() > 1) {
            int scale = types.stream()
                    .mapToInt(type -> type.getKind() == DataType.Kind.DECIMAL ? type.getScale() : 0)
                    .max()
                    .orElseThrow();
            boolean anyDecimal = types.stream().anyMatch(type -> type.getKind() == DataType.Kind.DECIMAL);
            return anyDecimal ? DataType.decimal(DataType.MAX_PRECISION, scale) : DataType.LONG;
        }
        return types.stream()
                .filter(wide -> types.stream()
                        .allMatch(type -> isExact(type) == isExact(wide)
                                && Converters.isAssignable(type, wide)
                                && (type.getKind() == wide.getKind() || wide.getKind() == DataType.Kind.DOUBLE)))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(parts.stream()
                                .map(part -> part + " is " + part.getType())
                                .collect(joining(" and "))
                        + ", so they are never equal; convert one with CAST"));
    }

    private static boolean isExact(DataType type) {
        return type.getKind() == DataType.Kind.INT
                || type.getKind() == DataType.Kind.LONG
                || type.getKind() == DataType.Kind.DECIMAL;
    }
}
