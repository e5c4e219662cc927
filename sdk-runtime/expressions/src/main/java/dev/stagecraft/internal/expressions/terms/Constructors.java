package dev.stagecraft.internal.expressions.terms;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.api.internal.values.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes arrays, maps and structs. Their parts are always nullable, since a delete may lack any attribute. */
public final class Constructors {
    private Constructors() {}

    public static Term array(List<Term> elements, int position) {
        if (elements.isEmpty()) {
            return Term.constant(DataType.array(DataType.STRING), List.of(), position)
                    .untyped();
        }
        List<Term> unified = Coercions.unify(elements, "like the other elements");
        Evaluator[] values = Logic.evaluators(unified);
        DataType type = DataType.array(unified.get(0).type().withNullable(true));
        return Term.of(
                type.withNullable(false),
                position,
                unified,
                event -> Collections.unmodifiableList(Arrays.asList(evaluate(values, event))));
    }

    /** From keys and values in turn. */
    public static Term map(List<Term> arguments, int position) {
        if (arguments.isEmpty()) {
            return Term.constant(DataType.map(DataType.STRING), Map.of(), position)
                    .untyped();
        }
        if (arguments.size() % 2 != 0) {
            throw Problems.expected("a value for each key of MAP", position, "an odd number of arguments");
        }
        List<Term> keys = everyOther(arguments, 0)
                .map(key -> Coercions.require(key, DataType.STRING, "as a key"))
                .toList();
        List<Term> values = Coercions.unify(everyOther(arguments, 1).toList(), "like the other values");
        Map<String, @Nullable Object> constantKeys = new HashMap<>();
        keys.stream()
                .filter(Term::isConstant)
                .forEach(key -> Problems.locating(key.position(), () -> put(constantKeys, key, key.value(), null)));
        DataType type = DataType.map(values.get(0).type().withNullable(true));
        return Term.of(type.withNullable(false), position, Logic.concat(keys, values), event -> {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = 0; i < keys.size(); i++) {
                put(map, keys.get(i), keys.get(i).evaluate(event), values.get(i).evaluate(event));
            }
            return Collections.unmodifiableMap(map);
        });
    }

    public static Term struct(List<String> names, List<Term> fields, int position) {
        EventSpec spec = Problems.locating(
                position,
                () -> EventSpec.of(IntStream.range(0, names.size())
                        .mapToObj(i ->
                                AttrSpec.of(names.get(i), fields.get(i).type().withNullable(true)))
                        .toList()));
        Evaluator[] values = Logic.evaluators(fields);
        return Term.of(
                DataType.struct(spec).withNullable(false),
                position,
                fields,
                event -> new ArrayStruct(spec, evaluate(values, event)));
    }

    public static @Nullable Object[] evaluate(Evaluator[] evaluators, Event event) {
        @Nullable Object[] values = new Object[evaluators.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = evaluators[i].evaluate(event);
        }
        return values;
    }

    private static Map<String, @Nullable Object> put(
            Map<String, @Nullable Object> map, Term source, @Nullable Object key, @Nullable Object value) {
        if (!(key instanceof String name)) {
            throw source.origin().blame("expected a key for MAP, found null");
        }
        if (map.containsKey(name)) {
            throw source.origin().blame("MAP has the key " + Values.describe(name) + " twice");
        }
        map.put(name, value);
        return map;
    }

    private static Stream<Term> everyOther(List<Term> terms, int first) {
        return IntStream.range(0, terms.size() / 2).mapToObj(i -> terms.get(2 * i + first));
    }
}
