package dev.stagecraft.internal.core.events;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.formats.values.Converters;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The events of several inputs as one shape: attributes are matched by name, and null where an input lacks them. */
public final class Union {
    private Union() {}

    /**
     * The shape that holds them all.
     *
     * @param inputs by the name that messages call them
     * @throws ConfigurationException if there is none
     */
    public static Shape of(Map<String, Shape> inputs) {
        Collection<Shape> shapes = inputs.values();
        if (shapes.size() == 1) {
            return shapes.iterator().next();
        }
        Map<String, AttrSpec> attrs = new LinkedHashMap<>();
        shapes.forEach(shape -> shape.spec().getAttrs().forEach(attr -> attrs.putIfAbsent(attr.getName(), attr)));
        attrs.replaceAll((name, attr) -> attr.isRest() ? attr : AttrSpec.of(name, typeOf(name, inputs)));
        Map<String, DataType> keyTypes = new LinkedHashMap<>();
        inputs.forEach((input, shape) -> keyTypes.put(input, shape.keyType()));
        if (keyTypes.values().stream()
                        .map(type -> type.withNullable(true))
                        .distinct()
                        .count()
                > 1) {
            throw clash("the key", keyTypes, "give them one type with the option \"key\" of the stage select");
        }
        Map<String, String> lost = new HashMap<>();
        shapes.forEach(shape -> lost.putAll(shape.lostInDeletes()));
        return new Shape(
                EventSpec.of(List.copyOf(attrs.values())),
                shapes.iterator().next().keyType().withNullable(true),
                shapes.stream().anyMatch(Shape::avroKey),
                shapes.stream().anyMatch(Shape::changeData),
                lost);
    }

    /** Turns one input's events into the union's. */
    public static UnaryOperator<RuntimeEvent> adapter(EventSpec input, EventSpec union) {
        if (input.equals(union)) {
            return UnaryOperator.identity();
        }
        int[] positions = input.getAttrs().stream()
                .mapToInt(attr -> union.indexOf(attr.getName()))
                .toArray();
        List<Converter> converters = IntStream.range(0, positions.length)
                .mapToObj(i -> widening(
                        input.getAttr(i).getType(), union.getAttr(positions[i]).getType()))
                .toList();
        return event -> {
            @Nullable Object[] values = new Object[union.getNoAttrs()];
            for (int i = 0; i < positions.length; i++) {
                values[positions[i]] = event.get(i) == null
                        ? event.stored(i)
                        : converters.get(i).convert(event.get(i));
            }
            return new RuntimeEvent(union, values, event.envelope());
        };
    }

    private static Converter widening(DataType from, DataType to) {
        return from.withNullable(true).equals(to.withNullable(true)) ? value -> value : Converters.to(to);
    }

    private static DataType typeOf(String name, Map<String, Shape> inputs) {
        Map<String, DataType> types = new LinkedHashMap<>();
        inputs.forEach((input, shape) -> {
            if (shape.spec().indexOf(name) >= 0) {
                types.put(input, shape.spec().getAttr(name).getType());
                return;
            }
            Attributes.names(shape.spec()).stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .ifPresent(other -> {
                        throw new ConfigurationException(
                                "one input has \"%s\", and %s has \"%s\"; give them one spelling with the option \"rename\" of the stage select"
                                        .formatted(name, input, other));
                    });
        });
        boolean nullable =
                types.size() < inputs.size() || types.values().stream().anyMatch(DataType::isNullable);
        return types.values().stream()
                .filter(wide -> types.values().stream().allMatch(type -> Converters.isAssignable(type, wide)))
                .findFirst()
                .orElseThrow(() -> clash('"' + name + '"', types, "give them one type with CAST in the stage select"))
                .withNullable(nullable);
    }

    private static ConfigurationException clash(String what, Map<String, DataType> types, String advice) {
        return new ConfigurationException(types.entrySet().stream()
                .map(type -> type.getValue() + " from " + type.getKey())
                .collect(joining(" and ", what + " is ", "; " + advice)));
    }
}
