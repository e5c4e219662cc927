package dev.stagecraft.internal.sql.algebra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code UNION ALL}. Conditions are tested on each part, once its columns have the union's types. */
public final class Union extends Rows {
    /** For each of its columns, that of each part. */
    private final Map<Column, List<Column>> columns;

    private final List<Expr> conditions;
    private final int position;

    private Union(List<Rows> parts, Map<Column, List<Column>> columns, List<Expr> conditions, int position) {
        super(parts);
        this.columns = columns;
        this.conditions = conditions;
        this.position = position;
    }

    public static Rows of(List<Rows> parts, Map<Column, List<Column>> columns, int position) {
        parts.forEach(part -> requireNoChanges(part, "a union", position));
        if (parts.stream().map(Rows::kind).distinct().count() > 1) {
            throw new QueryException(
                    position,
                    "a union is of streams alone, or of tables alone; make a stream of a table with FROM changes(name)");
        }
        return new Union(parts, columns, List.of(), position);
    }

    static Rows ofNoColumns(List<Rows> parts, int position) {
        return of(parts, Map.of(), position);
    }

    @Override
    Stream<Column> findColumns() {
        return columns.keySet().stream();
    }

    @Override
    Stream<Expr> expressions(Predicate<Column> isNeeded) {
        return given(isNeeded).stream()
                .flatMap(column -> partsOf(column).stream())
                .map(column -> Expr.of(column, position));
    }

    private List<Column> given(Predicate<Column> isNeeded) {
        Set<Column> tested = conditions.stream()
                .flatMap(condition -> condition.columns().stream())
                .collect(toSet());
        return columns.keySet().stream().filter(isNeeded.or(tested::contains)).toList();
    }

    private List<Column> partsOf(Column column) {
        return requireNonNull(columns.get(column));
    }

    @Override
    Map<Column, Lag> findTimes() {
        Map<Column, Lag> times = new HashMap<>();
        columns.forEach((column, parts) -> {
            Lag first = inputs.get(0).times().get(parts.get(0));
            if (first != null
                    && first.least() == first.most()
                    && IntStream.range(0, parts.size())
                            .allMatch(i -> first.equals(inputs.get(i).times().get(parts.get(i))))) {
                times.put(column, first);
            }
        });
        return times;
    }

    @Override
    @Nullable
    Rows absorb(Expr condition) {
        return covers(condition)
                ? new Union(
                        inputs,
                        columns,
                        Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
                        position)
                : null;
    }

    @Override
    public boolean mayDropAll() {
        return !conditions.isEmpty() || super.mayDropAll();
    }

    @Override
    Output emit(Set<Column> needed, Emitter steps) {
        List<Output> parts = new ArrayList<>();
        for (Rows input : inputs) {
            parts.add(input.emit(neededOf(input, needed), steps));
        }
        FreeNames names = new FreeNames(List.of());
        Map<Column, String> attributes = new LinkedHashMap<>();
        Map<Column, DataType> types = new HashMap<>();
        for (Column column : given(needed::contains)) {
            attributes.put(column, names.takeFor(column));
            types.put(column, commonTypeOf(column, parts));
        }
        boolean keysDiffer = kind() == Input.Kind.STREAM
                && parts.stream()
                                .map(part -> part.relation().keyType().withNullable(true))
                                .distinct()
                                .count()
                        > 1;
        List<Relation> alike = new ArrayList<>();
        for (Output part : parts) {
            Map<String, Object> set = new LinkedHashMap<>();
            attributes.forEach((column, name) -> set.put(
                    name, part.text(cast(part, partsOf(column).get(alike.size()), requireNonNull(types.get(column))))));
            Map<String, Object> options = Output.selecting(List.of(), set);
            if (keysDiffer) {
                options.put("key", "CAST(NULL AS string)");
            }
            Relation selected = steps.addAnew("part", Emitter.Work.of("select", part.relation(), options), position);
            alike.add(
                    Output.of(selected, attributes, steps).filtered(conditions).relation());
        }
        return Output.of(
                steps.add("union", new Emitter.Work("select", alike, List.of(), Map.of()), position),
                attributes,
                steps);
    }

    private Expr cast(Output part, Column column, DataType type) {
        Expr value = Expr.of(column, position);
        return part.typeOf(value).withNullable(true).equals(type)
                ? value
                : new Expr(Expr.Form.CLOSED, List.of("CAST(", " AS " + type + ")"), List.of(value), null, position);
    }

    /** That which {@code COALESCE} would give. */
    private DataType commonTypeOf(Column column, List<Output> parts) {
        List<AttrSpec> values = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Column own = partsOf(column).get(i);
            if (!parts.get(i).valueOf(own).asWord().equals("NULL")) {
                values.add(AttrSpec.of(
                        "part" + i, parts.get(i).typeOf(Expr.of(own, position)).withNullable(true)));
            }
        }
        List<DataType> types = values.stream().map(AttrSpec::getType).distinct().toList();
        if (types.size() < 2) {
            return types.isEmpty() ? DataType.STRING : types.get(0);
        }
        Expr any = Expr.joining(
                Expr.Form.CLOSED,
                "COALESCE(",
                ", ",
                ")",
                values.stream().map(value -> Expr.attribute(value.getName())).toList(),
                position);
        try {
            return parts.get(0)
                    .steps()
                    .typeOf(any, EventSpec.of(values), DataType.STRING)
                    .withNullable(true);
        } catch (QueryException e) {
            throw new QueryException(
                    position,
                    "the parts of the union give \"" + column.name() + "\" as "
                            + types.stream().map(DataType::toString).collect(joining(" and "))
                            + "; give them one type with CAST");
        }
    }
}
