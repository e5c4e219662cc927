package dev.stagecraft.internal.sql.algebra;
import java.util.function.Predicate;
import dev.stagecraft.api.internal.names.Attributes;
import java.util.stream.Stream;
import dev.stagecraft.internal.sql.steps.Lag;
import java.util.Optional;
import java.util.Map;
import java.util.LinkedHashMap;
import java.util.HashMap;
import dev.stagecraft.internal.sql.steps.Relation;
import dev.stagecraft.api.Input;
import java.util.Set;
import java.util.List;

/** The events of a step. */
public final class Scan extends Rows {
    private final Relation relation;
    private final Map<Column, String> attributes = new LinkedHashMap<>();

    public Scan(Relation relation, String alias) {
        super(List.of());
        this.relation = relation;
        Attributes.names(relation.spec()).forEach(name -> attributes.put(new Column(alias, name), name));
    }

    public List<Field> fields(int position) {
        return attributes.keySet().stream()
                .map(column -> new Field(column.name(), column, relation.spec().getAttr(column.name()).isRest(), true, position))
                .toList();
    }

    /** None unless attributes hold a table's row key. */
    public List<Column> rowKey() {
        return attributes.keySet().stream().filter(column -> relation.rowKey().contains(column.name())).toList();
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
        attributes.forEach((column, name) -> Optional.ofNullable(relation.times().get(name)).ifPresent(lag -> times.put(column, lag)));
        return times;
    }

    @Override
    public Rows seed(int position) {
        return Aggregation.whole(new Scan(relation, ""), position);
    }
}
