package dev.stagecraft.internal.sql.binding;

import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.algebra.Aggregation;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Equality;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Expr.Form;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.Join;
import dev.stagecraft.internal.sql.algebra.Order;
import dev.stagecraft.internal.sql.algebra.Rows;
import dev.stagecraft.internal.sql.algebra.SharedRows;
import dev.stagecraft.internal.sql.steps.QueryException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What ties a subquery to its outer row: the conditions that read both, which become those of a join.
 *
 * <p>That is not enough where the outer row is read elsewhere too, or where groups depend on it by more than equality. The
 * subquery is then bound again with a <em>domain</em>: the distinct values of the outer columns that it reads. It is joined to
 * those, and tied to the outer row by them alone.
 */
final class Correlation {
    final Scope outer;
    private final Set<Column> captured = new LinkedHashSet<>();

    /** For each outer column, its copy in the domain. */
    private final Map<Column, Column> copies = new LinkedHashMap<>();

    private @Nullable Rows domain;
    private List<Expr> ties = new ArrayList<>();
    private boolean needsDomain;

    Correlation(Scope outer) {
        this.outer = outer;
    }

    /** For the second try. */
    Correlation withDomain(String alias, int position) {
        if (outer.rows().kind() != Input.Kind.TABLE) {
            throw new QueryException(
                    position,
                    "for a stream, a subquery can read the outer row only in its WHERE, and only by equality if it groups or limits its rows;"
                            + " to count matches, write CARDINALITY(ARRAY(SELECT ...))");
        }
        Correlation again = new Correlation(outer);
        Map<Column, Expr> keys = new LinkedHashMap<>();
        for (Column column : captured) {
            Column copy = new Column(column.owner(), column.name());
            again.copies.put(column, copy);
            keys.put(copy, Expr.of(column, position));
        }
        SharedRows.Original shared = new SharedRows.Original(outer.rows());
        outer.setRows(shared.itself());
        again.domain = Aggregation.of(
                shared.itself(), new Aggregation.Groups(keys, Map.of(), null, "outer-" + alias, position));
        return again;
    }

    /** What stands for an outer value in the subquery. */
    Expr capture(Expr value) {
        captured.addAll(value.columns());
        return value.replace(part -> {
            Column copy = part.column() == null ? null : copies.get(part.column());
            return copy == null ? null : Expr.of(copy, part.position());
        });
    }

    /** From now on the subquery works on the outer rows themselves. */
    void leaveDomain() {
        copies.clear();
    }

    void tie(Expr condition) {
        ties.add(condition);
    }

    /** An outer row for which {@code CASE} does not evaluate the subquery matches nothing, and its key cannot fail. */
    List<Expr> ties() {
        if (outer.guard == null) {
            return ties;
        }
        Expr guard = outer.lens.apply(outer.guard.get());
        List<Expr> guarded = new ArrayList<>();
        boolean isExcluded = false;
        for (Expr tie : ties) {
            Equality equality = Equality.in(tie, outer.rows()::has);
            if (equality == null || equality.nullsMatch()) {
                guarded.add(tie);
            } else {
                Expr key = Expr.of(Form.CLOSED, "CASE WHEN ? THEN ? END", guard, equality.left());
                guarded.add(Expr.of(Form.COMPARISON, "? = ?", key, equality.right()));
                isExcluded = true;
            }
        }
        if (!isExcluded) {
            guarded.add(0, guard);
        }
        return guarded;
    }

    /** Called once the subquery has its {@code FROM} and the plain part of its {@code WHERE}. */
    Rows joinDomain(Rows rows, String alias, int position) {
        if (domain == null) {
            return rows;
        }
        Rows joined = Join.of(rows, domain, new Join.Way(Join.Type.INNER, "outer-" + alias, position), ties);
        ties = new ArrayList<>();
        copies.forEach((column, copy) -> ties.add(Expr.of(
                Form.COMPARISON,
                "? " + Equality.NULL_SAFE + " ?",
                Expr.of(column, position),
                Expr.of(copy, position))));
        return joined;
    }

    /** What the subquery's rows must also be grouped by, so that each group belongs to the same outer rows. */
    List<Expr> keysIn(Rows rows) {
        List<Expr> keys = new ArrayList<>();
        for (Expr tie : List.copyOf(ties)) {
            Equality equality = Equality.in(tie, rows::has);
            if (equality != null) {
                keys.add(equality.left());
            } else if (tie.columns().stream().anyMatch(rows::has)) {
                needsDomain = true;
                ties.remove(tie);
            }
        }
        return keys;
    }

    void regroup(UnaryOperator<Expr> overGroups) {
        ties.replaceAll(overGroups);
    }

    boolean needsDomain(Selection selection) {
        Rows rows = selection.rows();
        return !captured.isEmpty()
                && (needsDomain
                        || rows.stray() != null
                        || !selection.fields().stream().map(Field::column).allMatch(rows::has)
                        || !selection.order().stream().map(Order::term).allMatch(rows::covers));
    }
}
