package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Expr.Form;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.Join;
import dev.stagecraft.internal.sql.algebra.Order;
import dev.stagecraft.internal.sql.algebra.Projection;
import dev.stagecraft.internal.sql.algebra.Rows;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.QueryParser.FactorContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SubqueryContext;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query within an expression. It becomes a join of the outer rows, which gain a column for its value where it has one. */
final class Subquery {
    /** @param ties the conditions of that join */
    private record Tied(Selection selection, List<Expr> ties) {}

    private final Scope outer;
    private final SubqueryContext tree;
    private final String alias;
    private final int position;

    Subquery(Scope outer, SubqueryContext tree) {
        this.outer = outer;
        this.tree = tree;
        this.position = position(tree);
        this.alias = QuerySyntax.find(tree.query(), FactorContext.class, false).stream()
                .findFirst()
                .map(FromBinder::aliasOf)
                .orElse("subquery");
    }

    /**
     * Keeps the outer rows for which it has a row, or for which it has none.
     *
     * @param sought what that row's value must equal; null for any
     */
    void filter(@Nullable Expr sought, boolean isNegated) {
        Tied tied = bind(sought == null);
        Selection inner = tied.selection;
        if (inner.exists() != null) {
            Expr found = sought == null ? liftedExists(inner) : liftedIn(inner, sought);
            outer.setRows(outer.rows().where(isNegated ? Expr.of(Form.OTHER, "NOT ?", found) : found));
            return;
        }
        Join.Way way = new Join.Way(isNegated ? Join.Type.ANTI : Join.Type.SEMI, alias, position);
        outer.setRows(Join.of(outer.rows(), inner.rows(), way, sought == null ? tied.ties : matching(tied, sought)));
    }

    Expr exists() {
        Tied tied = bind(true);
        return tied.selection.exists() != null
                ? liftedExists(tied.selection)
                : Expr.of(
                        Form.OTHER,
                        "? IS NOT NULL",
                        first(tied.selection.rows(), tied.ties, Expr.word("TRUE", position), "found"));
    }

    /** Without a match it is null where either side has a null, unless the subquery has no rows. */
    Expr contains(Expr sought) {
        Tied tied = bind(false);
        if (tied.selection.exists() != null) {
            return liftedIn(tied.selection, sought);
        }
        Expr found = first(tied.selection.rows(), matching(tied, sought), Expr.word("TRUE", position), "found");
        Tied again = bind(false);
        Expr hasNull = first(
                again.selection.rows(),
                again.ties,
                Expr.of(Form.OTHER, "? IS NULL", valueOf(again.selection)),
                "has_null");
        return Expr.of(
                Form.CLOSED,
                "CASE WHEN ? THEN TRUE WHEN ? IS NULL THEN FALSE WHEN ? OR ? IS NULL THEN NULL ELSE FALSE END",
                found,
                hasNull,
                hasNull,
                sought);
    }

    Expr scalar() {
        Tied tied = bind(true);
        Selection inner = tied.selection;
        if (inner.exists() != null) {
            outer.setRows(inner.rows());
            return inner.exists().asWord().equals("TRUE")
                    ? valueOf(inner)
                    : Expr.of(Form.CLOSED, "CASE WHEN ? THEN ? END", inner.exists(), valueOf(inner));
        }
        return inner.limit() == 1
                ? nest(tied, Join.Shape.FIRST, inner.order())
                : nest(tied, Join.Shape.ONLY, List.of());
    }

    Expr array() {
        Tied tied = bind(false);
        Selection inner = tied.selection;
        if (inner.exists() != null) {
            outer.setRows(inner.rows());
            return Expr.of(Form.CLOSED, "CASE WHEN ? THEN [?] ELSE [] END", inner.exists(), valueOf(inner));
        }
        return nest(tied, Join.Shape.ARRAY, inner.order());
    }

    /** @param takesFirst whether a limit of 1 can be left to the join */
    private Tied bind(boolean takesFirst) {
        Correlation correlation = new Correlation(outer);
        Selection selection = bind(correlation, takesFirst);
        if (correlation.needsDomain(selection)) {
            correlation = correlation.withDomain(alias, position);
            selection = bind(correlation, takesFirst);
        }
        return new Tied(selection, correlation.ties());
    }

    private Selection bind(Correlation correlation, boolean takesFirst) {
        Surroundings around = outer.around;
        Selection selection = around.queries()
                .query(
                        tree.query(),
                        new Surroundings(around.queries(), alias, around.definitions(), outer, correlation));
        return selection.exists() != null || selection.limit() == 0 || (takesFirst && selection.limit() == 1)
                ? selection
                : selection.limited(correlation.keysIn(selection.rows()), alias, position);
    }

    private Expr valueOf(Selection inner) {
        if (inner.fields().size() != 1) {
            throw new QueryException(
                    position,
                    "expected a subquery with one column, found "
                            + inner.fields().size() + "; put several into STRUCT(...)");
        }
        return Expr.of(inner.fields().get(0).column(), inner.fields().get(0).position());
    }

    private List<Expr> matching(Tied tied, Expr sought) {
        return Stream.concat(
                        tied.ties.stream(),
                        Stream.of(Expr.of(Form.COMPARISON, "? = ?", sought, valueOf(tied.selection))))
                .toList();
    }

    private Expr liftedExists(Selection totals) {
        outer.setRows(totals.rows());
        return Expr.of(Form.OTHER, "? IS TRUE", requireNonNull(totals.exists()));
    }

    private Expr liftedIn(Selection totals, Expr sought) {
        outer.setRows(totals.rows());
        return Expr.of(
                Form.CLOSED,
                "CASE WHEN ? THEN ? = ? ELSE FALSE END",
                requireNonNull(totals.exists()),
                sought,
                valueOf(totals));
    }

    /** The highest value of a test among the matches; null if there are none. */
    private Expr first(Rows rows, List<Expr> ties, Expr test, String name) {
        Column value = new Column(alias, name);
        List<Order> order =
                test.operands().isEmpty() ? List.of() : List.of(new Order(Expr.of(value, position), true, false));
        Selection tested = new Selection(
                new Projection(rows, Map.of(value, test), position),
                List.of(new Field(name, value, position)),
                order,
                1,
                null);
        return nest(new Tied(tested, ties), Join.Shape.FIRST, order);
    }

    private Expr nest(Tied tied, Join.Shape shape, List<Order> order) {
        Selection inner = tied.selection;
        Column value = requireNonNull(valueOf(inner).column());
        Rows rows = inner.rows();
        if (shape == Join.Shape.FIRST && tied.ties.isEmpty() && rows.kind() == Input.Kind.TABLE) {
            // Each change of the right goes through every outer row, so it should change seldom.
            rows = inner.limited(List.of(), alias, position).rows();
        }
        Column into = new Column(alias, value.name().equals("value") ? alias : value.name());
        Join.Way way = new Join.Way(Join.Type.LEFT, new Join.Nesting(into, value, shape, order), null, alias, position);
        outer.setRows(Join.of(outer.rows(), rows, way, tied.ties));
        return Expr.of(into, position);
    }
}
