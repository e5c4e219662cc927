package dev.stagecraft.internal.sql.algebra;

import dev.stagecraft.internal.sql.steps.Lag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows with more columns, which are computed from the others. */
public final class Projection extends Rows {
    private final Rows input;
    private final Map<Column, Expr> computed;
    private final int position;

    public Projection(Rows input, Map<Column, Expr> computed, int position) {
        super(List.of(input));
        this.input = input;
        this.computed = computed;
        this.position = position;
    }

    @Override
    Output emit(Set<Column> needed, Emitter steps) {
        Output output = input.emit(neededOf(input, needed), steps).storing(read(needed), position);
        Map<Column, Expr> values = new HashMap<>();
        computed.forEach((column, value) -> {
            if (needed.contains(column)) {
                values.put(column, value.replaceColumns(output.values()));
            }
        });
        return output.with(values);
    }

    @Override
    Stream<Expr> expressions(Predicate<Column> isNeeded) {
        return computed.entrySet().stream()
                .filter(each -> isNeeded.test(each.getKey()))
                .map(Map.Entry::getValue);
    }

    @Override
    Stream<Column> findColumns() {
        return Stream.concat(input.columns().stream(), computed.keySet().stream());
    }

    @Override
    Map<Column, Lag> findTimes() {
        Map<Column, Lag> times = new HashMap<>(input.times());
        computed.forEach((column, value) -> {
            if (value.asWord().equals("_time")) {
                times.put(column, Lag.NONE);
            }
        });
        return times;
    }

    @Override
    @Nullable
    Rows absorb(Expr condition) {
        Rows absorbed = input.covers(condition) ? input.absorb(condition) : null;
        return absorbed == null ? null : new Projection(absorbed, computed, position);
    }
}
