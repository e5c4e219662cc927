package dev.stagecraft.internal.sql.algebra;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that meet some conditions, which are tested in their order. */
final class Filter extends Rows {
    private final Rows input;
    private final List<Expr> conditions;

    private Filter(Rows input, List<Expr> conditions) {
        super(List.of(input));
        this.input = input;
        this.conditions = conditions;
    }

    static Filter of(Rows rows, Expr condition) {
        requireNoChanges(rows, "this condition", condition.position());
        return rows instanceof Filter filter
                ? new Filter(
                        filter.input,
                        Stream.concat(filter.conditions.stream(), Stream.of(condition))
                                .toList())
                : new Filter(rows, List.of(condition));
    }

    @Override
    Output emit(Set<Column> needed, Emitter steps) {
        return input.emit(neededOf(input, needed), steps).filtered(conditions);
    }

    @Override
    Stream<Expr> expressions(Predicate<Column> isNeeded) {
        return conditions.stream();
    }

    @Override
    Stream<Column> findColumns() {
        return input.columns().stream();
    }

    @Override
    @Nullable
    Rows absorb(Expr condition) {
        Rows absorbed = input.absorb(condition);
        return absorbed == null ? null : new Filter(absorbed, conditions);
    }

    @Override
    public boolean mayDropAll() {
        return true;
    }
}
