package dev.stagecraft.internal.expressions.functions;

import static dev.stagecraft.internal.expressions.functions.FunctionTable.MANY;
import static dev.stagecraft.internal.expressions.functions.Parameter.TEXT;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.internal.expressions.terms.Constructors;
import dev.stagecraft.internal.expressions.terms.Term;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The functions of maps, of JSON objects, and of the event's headers. */
final class MapFunctions {
    private static final DataType OBJECT = DataType.map(DataType.JSON);

    private MapFunctions() {}

    static void addTo(FunctionTable table) {
        table.add("MAP", 0, MANY, call -> Constructors.map(call.arguments(), call.position()));
        table.add(
                "MAP_KEYS", 1, 1, call -> listing(call, call.container(0, OBJECT), DataType.STRING, Map.Entry::getKey));
        table.add("MAP_VALUES", 1, 1, MapFunctions::values);
        table.add("MAP_ENTRIES", 1, 1, MapFunctions::entries);
        table.add(
                "MAP_CONTAINS_KEY",
                2,
                2,
                call -> call.strict(
                        Results.BOOLEAN,
                        List.of(call.container(0, OBJECT), TEXT.bind(call, 1)),
                        values -> ((Map<?, ?>) values[0]).containsKey(values[1])));
        table.add("MAP_CONCAT", 1, MANY, MapFunctions::concat);
        table.add("HEADER_VALUES", 1, 1, MapFunctions::headerValues);
    }

    private static Term values(Call call) {
        Term map = call.container(0, OBJECT);
        return listing(call, map, map.type().getElement(), Map.Entry::getValue);
    }

    private static Term entries(Call call) {
        Term map = call.container(0, OBJECT);
        EventSpec spec = EventSpec.of(List.of(
                AttrSpec.of("key", DataType.STRING),
                AttrSpec.of("value", map.type().getElement())));
        return listing(
                call,
                map,
                DataType.struct(spec),
                entry -> new ArrayStruct(spec, new Object[] {entry.getKey(), entry.getValue()}));
    }

    private static Term listing(Call call, Term map, DataType element, FunctionTable.Unary<Map.Entry<?, ?>> fromEntry) {
        return call.strict(
                DataType.array(element).withNullable(false),
                List.of(map),
                values -> ((Map<?, ?>) values[0])
                        .entrySet().stream().map(fromEntry::apply).toList());
    }

    private static Term concat(Call call) {
        List<Term> maps = call.containers(OBJECT);
        return call.strict(Results.like(maps.get(0)), maps, values -> {
            Map<Object, Object> merged = new LinkedHashMap<>();
            Stream.of(values).forEach(map -> merged.putAll((Map<?, ?>) map));
            return Collections.unmodifiableMap(merged);
        });
    }

    private static Term headerValues(Call call) {
        Term headers = Term.reading("_headers", Results.STRINGS, call.position(), Event::getHeaders);
        return call.strict(
                DataType.array(DataType.BYTES).withNullable(false),
                List.of(headers, TEXT.bind(call, 0)),
                values -> ((List<?>) values[0])
                        .stream()
                                .map(Header.class::cast)
                                .filter(header -> header.getName().equals(values[1]))
                                .map(Header::getValue)
                                .toList());
    }
}
