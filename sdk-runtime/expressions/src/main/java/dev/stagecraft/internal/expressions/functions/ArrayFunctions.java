package dev.stagecraft.internal.expressions.functions;

import static dev.stagecraft.internal.expressions.functions.FunctionTable.MANY;
import static dev.stagecraft.internal.expressions.functions.Parameter.COUNT;
import static dev.stagecraft.internal.expressions.functions.Parameter.TEXT;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Coercions;
import dev.stagecraft.internal.expressions.terms.Comparisons;
import dev.stagecraft.internal.expressions.terms.Constructors;
import dev.stagecraft.internal.expressions.terms.Limits;
import dev.stagecraft.internal.expressions.terms.Problems;
import dev.stagecraft.internal.expressions.terms.Term;
import dev.stagecraft.internal.expressions.terms.Types;
import dev.stagecraft.internal.expressions.terms.ValueOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions of arrays. Positions count from 0, as they do in {@code [i]}. */
final class ArrayFunctions {
    private static final Comparator<Object> ORDER = ValueOrder::compare;

    private ArrayFunctions() {}

    static void addTo(FunctionTable table) {
        table.add("ARRAY", 0, MANY, call -> Constructors.array(call.arguments(), call.position()));
        table.add("CARDINALITY", 1, 1, ArrayFunctions::size);
        table.alias("ARRAY_LENGTH", "CARDINALITY");
        table.add("ARRAY_CONTAINS", 2, 2, call -> search(call, Results.BOOLEAN, position -> position >= 0));
        table.add(
                "ARRAY_POSITION", 2, 2, call -> search(call, DataType.INT, position -> position < 0 ? null : position));
        table.add(
                "ARRAY_LAST",
                1,
                1,
                call -> pick(call, array(call), list -> list.isEmpty() ? null : list.get(list.size() - 1)));
        table.add(
                "ARRAY_MIN",
                1,
                1,
                call -> pick(
                        call, ordered(call), list -> present(list).min(ORDER).orElse(null)));
        table.add(
                "ARRAY_MAX",
                1,
                1,
                call -> pick(
                        call, ordered(call), list -> present(list).max(ORDER).orElse(null)));
        table.add(
                "ARRAY_SORT",
                1,
                1,
                call -> rearrange(
                        call,
                        list -> list.stream()
                                .sorted(Comparator.nullsLast(ORDER))
                                .toList()));
        table.add("ARRAY_DISTINCT", 1, 1, call -> rearrange(call, ArrayFunctions::distinct));
        table.add("ARRAY_SLICE", 2, 3, ArrayFunctions::slice);
        table.add("ARRAY_CONCAT", 1, MANY, ArrayFunctions::concat);
        table.add("ARRAY_JOIN", 2, 2, ArrayFunctions::join);
    }

    private static Term array(Call call) {
        return call.container(0, DataType.array(DataType.JSON));
    }

    private static Term ordered(Call call) {
        Term array = array(call);
        Kind element = array.type().getElement().getKind();
        if (Types.isContainer(element) || element == Kind.JSON) {
            throw Problems.expected(
                    "elements that have an order " + call.role(), array, element == Kind.JSON ? "use CAST" : "");
        }
        return array;
    }

    private static Term size(Call call) {
        Term argument = call.argument(0);
        Term container = (argument.kind() == Kind.MAP || argument.kind() == Kind.JSON) ? argument : array(call);
        return call.strict(Results.INT, List.of(container), values -> {
            if (values[0] instanceof List<?> list) {
                return list.size();
            }
            if (values[0] instanceof Map<?, ?> map) {
                return map.size();
            }
            throw new BadValueException("expected an array or an object, found " + Values.describe(values[0]));
        });
    }

    private static Term search(Call call, DataType result, FunctionTable.Unary<Integer> fromPosition) {
        Term array = array(call);
        Term wanted =
                Comparisons.comparableWith(array.type().getElement(), call.argument(1), "to compare with the elements");
        return call.strict(result, List.of(array, wanted), values -> {
            List<?> list = (List<?>) values[0];
            return fromPosition.apply(IntStream.range(0, list.size())
                    .filter(i -> ValueOrder.equal(list.get(i), values[1]))
                    .findFirst()
                    .orElse(-1));
        });
    }

    private static Term pick(Call call, Term array, FunctionTable.Unary<List<?>> choice) {
        return call.strict(
                array.type().getElement().withNullable(true),
                List.of(array),
                values -> choice.apply((List<?>) values[0]));
    }

    private static Term rearrange(Call call, FunctionTable.Unary<List<?>> change) {
        Term array = ordered(call);
        return call.strict(Results.like(array), List.of(array), values -> change.apply((List<?>) values[0]));
    }

    private static Stream<?> present(List<?> list) {
        return list.stream().filter(Objects::nonNull);
    }

    private static List<?> distinct(List<?> list) {
        Set<Object> seen = new TreeSet<>(Comparator.nullsLast(ORDER));
        return list.stream().filter(seen::add).toList();
    }

    private static Term slice(Call call) {
        Term array = array(call);
        return call.strict(
                Results.like(array),
                List.of(array, COUNT.bind(call, 1), COUNT.orElse(Long.MAX_VALUE).bind(call, 2)),
                values -> {
                    List<?> list = (List<?>) values[0];
                    int from = (int) Math.min((Long) values[1], list.size());
                    int count = (int) Math.min((Long) values[2], list.size() - from);
                    return list.subList(from, from + count).stream().toList();
                });
    }

    private static Term concat(Call call) {
        List<Term> arrays = call.containers(DataType.array(DataType.JSON));
        return call.strict(Results.like(arrays.get(0)), arrays, values -> {
            Limits.checkElements(
                    Stream.of(values).mapToLong(list -> ((List<?>) list).size()).sum());
            return Stream.of(values).flatMap(list -> ((List<?>) list).stream()).toList();
        });
    }

    private static Term join(Call call) {
        Term texts = Coercions.to(array(call), DataType.array(DataType.STRING));
        return call.strict(
                Results.STRING,
                List.of(texts, TEXT.bind(call, 1)),
                values -> TextFunctions.join((List<?>) values[0], (String) values[1]));
    }
}
