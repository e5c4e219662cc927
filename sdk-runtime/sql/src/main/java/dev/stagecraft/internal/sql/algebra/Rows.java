package dev.stagecraft.internal.sql.algebra;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.QueryException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operation that gives rows. Operations are immutable, and a condition is moved as far towards the sources as it can go
 * when it is added.
 */
public abstract class Rows {
    final List<Rows> inputs;
    private @Nullable Set<Column> columns;
    private @Nullable Map<Column, Lag> times;
    private Input.@Nullable Kind kind;

    Rows(List<Rows> inputs) {
        this.inputs = inputs;
    }

    /** Adds the steps that give at least these columns. */
    abstract Output emit(Set<Column> needed, Emitter steps);

    /** What it computes over its inputs' columns, if these of its own are needed. */
    abstract Stream<Expr> expressions(Predicate<Column> isNeeded);

    abstract Stream<Column> findColumns();

    Input.Kind findKind() {
        return inputs.get(0).kind();
    }

    Map<Column, Lag> findTimes() {
        return inputs.get(0).times();
    }

    /** The rows that meet a condition, if that can be tested earlier than on the result; otherwise null. */
    @Nullable
    Rows absorb(Expr condition) {
        return null;
    }

    /** The rows that meet a condition. */
    public Rows where(Expr condition) {
        Rows rows = this;
        for (Expr conjunct : condition.conjuncts()) {
            Rows absorbed = conjunct.asWord().equals("TRUE") ? rows : rows.absorb(conjunct);
            rows = absorbed != null ? absorbed : Filter.of(rows, conjunct);
        }
        return rows;
    }

    public final Input.Kind kind() {
        if (kind == null) {
            kind = findKind();
        }
        return kind;
    }

    public final boolean has(Column column) {
        return columns().contains(column);
    }

    /** Whether it has every column that an expression reads. */
    public final boolean covers(Expr expression) {
        return columns().containsAll(expression.columns());
    }

    final Set<Column> columns() {
        if (columns == null) {
            columns = findColumns().collect(toSet());
        }
        return columns;
    }

    /** The columns that are known to go with a stream's event time. */
    public final Map<Column, Lag> times() {
        if (times == null) {
            times = kind() == Input.Kind.STREAM ? findTimes() : Map.of();
        }
        return times;
    }

    /** Whether events that agree on all of these have the same time. */
    final boolean isTimeFixedBy(Collection<Expr> key) {
        return key.stream()
                .map(part -> part.bare().column())
                .filter(Objects::nonNull)
                .map(times()::get)
                .anyMatch(lag -> lag != null && lag.fixesTime());
    }

    /** The columns of one input that it takes to give these. */
    final Set<Column> neededOf(Rows input, Set<Column> needed) {
        return Stream.of(
                        needed.stream(),
                        read(needed).stream(),
                        input.columns().stream().filter(Column::isAlwaysNeeded))
                .flatMap(each -> each)
                .filter(input::has)
                .collect(toCollection(LinkedHashSet::new));
    }

    final Set<Column> read(Set<Column> needed) {
        return expressions(needed::contains)
                .flatMap(expression -> expression.columns().stream())
                .collect(toCollection(LinkedHashSet::new));
    }

    /** Tells {@link SharedRows} what each of their readers needs, before any is emitted. */
    void announce(Set<Column> needed) {
        for (Rows input : inputs) {
            input.announce(neededOf(input, needed));
        }
    }

    /** A use of a column where there is no such column, as of a subquery's outer row; null if there is none. */
    public @Nullable Expr stray() {
        for (Rows input : inputs) {
            Expr stray = input.stray();
            if (stray != null) {
                return stray;
            }
        }
        return expressions(column -> true)
                .flatMap(expression -> expression.references().stream())
                .filter(use -> inputs.stream().noneMatch(input -> input.covers(use)))
                .findFirst()
                .orElse(null);
    }

    /** Whether it may never have had a row although its sources have. */
    public boolean mayDropAll() {
        return inputs.stream().anyMatch(Rows::mayDropAll);
    }

    /** A table that has one row from the moment at which this could first have any. */
    public Rows seed(int position) {
        return inputs.size() == 1
                ? inputs.get(0).seed(position)
                : Aggregation.whole(
                        Union.ofNoColumns(
                                inputs.stream()
                                        .map(input -> input.seed(position))
                                        .toList(),
                                position),
                        position);
    }

    /** @throws QueryException if updates and deletes would leave their earlier results behind */
    static void requireNoChanges(Rows input, String what, int position) {
        if (input.kind() == Input.Kind.CHANGES) {
            throw new QueryException(
                    position,
                    what
                            + " would keep what a row gave before its update or delete, since it reads a stream of changes;"
                            + " read the source with as: table, or have a window EMIT FINAL");
        }
    }
}
