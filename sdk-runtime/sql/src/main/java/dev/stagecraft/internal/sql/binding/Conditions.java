package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.sole;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.upperCase;

import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.syntax.QueryParser.ExpressionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.NegationContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PredicateContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PrimaryContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SubqueryContext;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * Applies a {@code WHERE}, a {@code HAVING} or an inner join's {@code ON} to a scope's rows. Its parts without subqueries go
 * first, so that the joins for the others get fewer rows.
 */
final class Conditions {
    private final Scope scope;
    private final ExprBinder expressions;
    private final @Nullable Correlation correlation;

    /** Each a disjunction, or an operand of {@code AND}. */
    private final List<ParserRuleContext> plain = new ArrayList<>();

    private final List<ParserRuleContext> withSubqueries = new ArrayList<>();

    /** @param mayTie whether a condition on the outer row can as well be tested after the whole subquery */
    Conditions(Scope scope, @Nullable ExpressionContext tree, boolean mayTie) {
        this.scope = scope;
        this.expressions = new ExprBinder(scope);
        this.correlation = mayTie ? scope.around.correlation() : null;
        if (tree != null) {
            split(tree);
        }
    }

    private void split(ExpressionContext tree) {
        if (tree.conjunction().size() > 1) {
            add(tree);
            return;
        }
        for (NegationContext conjunct : tree.conjunction(0).negation()) {
            ExpressionContext inner = QuerySyntax.inParentheses(conjunct);
            if (inner != null) {
                split(inner);
            } else {
                add(conjunct);
            }
        }
    }

    private void add(ParserRuleContext part) {
        (QuerySyntax.find(part, SubqueryContext.class, false).isEmpty() ? plain : withSubqueries).add(part);
    }

    /** Gives them, as they were bound. */
    List<Expr> applyPlain() {
        return ExprBinder.each(plain, this::apply);
    }

    void applySubqueries() {
        for (ParserRuleContext part : withSubqueries) {
            if (!(part instanceof NegationContext test && joins(test))) {
                apply(part);
            }
        }
    }

    private Expr apply(ParserRuleContext part) {
        Expr condition = expressions.read(part);
        if (correlation != null && !scope.rows().covers(condition)) {
            correlation.tie(condition.bare());
        } else {
            scope.setRows(scope.rows().where(condition));
        }
        return condition;
    }

    /** Makes a semi or anti join of a test that needs no more, and says whether it was one. */
    private boolean joins(NegationContext test) {
        PredicateContext predicate = test.predicate();
        boolean isNegated = test.NOT().size() % 2 == 1;
        PrimaryContext primary = sole(predicate, PrimaryContext.class);
        if (primary != null
                && primary.subquery() != null
                && primary.name() != null
                && upperCase(primary.getStart()).equals("EXISTS")) {
            new Subquery(scope, primary.subquery()).filter(null, isNegated);
            return true;
        }
        // NOT IN has to look for nulls too.
        if (predicate.inList() != null
                && predicate.inList().subquery() != null
                && !isNegated
                && predicate.NOT() == null) {
            new Subquery(scope, predicate.inList().subquery()).filter(expressions.read(predicate.joined()), false);
            return true;
        }
        return false;
    }
}
