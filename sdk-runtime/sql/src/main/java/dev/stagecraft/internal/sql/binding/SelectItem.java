package dev.stagecraft.internal.sql.binding;

import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.syntax.QueryParser.ItemContext;

/**
 * A column of a result, before it is computed.
 *
 * @param tree the entry of {@code SELECT} that gives it
 */
record SelectItem(Field field, Expr value, ItemContext tree) {
    SelectItem with(Expr other) {
        return new SelectItem(field, other, tree);
    }

    SelectItem named(String name) {
        return new SelectItem(new Field(name, field.column(), field.isRest(), true, field.position()), value, tree);
    }

    boolean isOfAStar() {
        return SelectBinder.isStar(tree);
    }
}
