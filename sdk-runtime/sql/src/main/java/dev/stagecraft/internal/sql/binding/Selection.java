package dev.stagecraft.internal.sql.binding;

import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.Order;
import dev.stagecraft.internal.sql.algebra.Ranking;
import dev.stagecraft.internal.sql.algebra.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query gives, before its order and limit are applied.
 *
 * @param limit 0 for none
 * @param exists not null for a subquery of totals. Its rows are then the outer query's, and this says which have a result.
 */
record Selection(
        Rows rows,
        List<Field> fields,
        List<Order> order,
        long limit,
        @Nullable Expr exists) {
    Selection(Rows rows, List<Field> fields) {
        this(rows, fields, List.of(), 0, null);
    }

    /** Only the first rows, for each value of some expressions. */
    Selection limited(List<Expr> by, String alias, int position) {
        Ranking.Race race = new Ranking.Race(by, order, new Column(alias, "place"), null, alias, position);
        return new Selection(new Ranking(rows, race, limit), fields, order, 0, null);
    }
}
