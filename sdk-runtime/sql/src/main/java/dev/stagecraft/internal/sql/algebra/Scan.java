package dev.stagecraft.internal.sql.algebra;

import dev.stagecraft.api.Input;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.Relation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events of a step. */
public final class Scan extends Rows {
    private final Relation relation;
    private final Map<Column, String> attributes = new LinkedHashMap<>();

    /** @param staysWhole whether no attribute is to be dropped early */
    public Scan(Relation relation, String alias, boolean staysWhole) {
        super(List.of());
        this.relation = relation;
        Attributes.names(relation.spec()).forEach(name -> attributes.put(new Column(alias, name, staysWhole), name));
    }

    public List<Field> fields(int position) {
        return attributes.keySet().stream()
                .map(column -> new Field(
                        column.name(),
                        column,
                        relation.spec().getAttr(column.name()).isRest(),
                        true,
                        position))
                .toList();
    }

    /** None unless attributes hold a table's row key. */
    public List<Column> rowKey() {
        return attributes.keySet().stream()
                .filter(column -> relation.rowKey().contains(column.name()))
                .toList();
    }

    /** See {@link Relation#keyColumns}. */
    public @Nullable List<Column> keyColumns() {
        List<String> names = relation.keyColumns();
        return names == null
                ? null
                : attributes.keySet().stream()
                        .filter(column -> names.contains(column.name()))
                        .toList();
    }

    @Override
    Output emit(Set<Column> needed, Emitter steps) {
        return Output.of(relation, attributes, steps);
    }

    @Override
    Stream<Expr> expressions(Predicate<Column> isNeeded) {
        return Stream.empty();
    }

    @Override
    Stream<Column> findColumns() {
        return attributes.keySet().stream();
    }

    @Override
    Input.Kind findKind() {
        return relation.kind();
    }

    @Override
    Map<Column, Lag> findTimes() {
        Map<Column, Lag> times = new HashMap<>();
        attributes.forEach((column, name) ->
                Optional.ofNullable(relation.times().get(name)).ifPresent(lag -> times.put(column, lag)));
        return times;
    }

    @Override
    public Rows seed(int position) {
        return Aggregation.whole(new Scan(relation, "", false), position);
    }
}
