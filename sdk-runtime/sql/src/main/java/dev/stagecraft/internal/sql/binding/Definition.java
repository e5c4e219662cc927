package dev.stagecraft.internal.sql.binding;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.SharedRows;
import dev.stagecraft.internal.sql.syntax.QueryParser.DefinitionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.OverContext;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One query of a {@code WITH}. Where it is read once, it is part of its reader, whose conditions can then move into it. */
final class Definition {
    private final DefinitionContext tree;
    private final Surroundings around;
    private final boolean isShared;
    private @Nullable Selection selection;
    private SharedRows.@Nullable Original original;

    Definition(DefinitionContext tree, Surroundings around, long readers) {
        this.tree = tree;
        this.around = around;
        // Each reader of a ROW_NUMBER() bounds it in its own way.
        this.isShared =
                readers > 1 && QuerySyntax.find(tree, OverContext.class, true).isEmpty();
    }

    Selection read(String alias) {
        if (!isShared) {
            return bind();
        }
        if (selection == null) {
            selection = bind();
            original = new SharedRows.Original(selection.rows());
        }
        Map<Column, Column> columns = new HashMap<>();
        List<Field> fields = new ArrayList<>();
        for (Field field : selection.fields()) {
            Column own = new Column(alias, field.name());
            columns.put(own, field.column());
            fields.add(field.with(own));
        }
        return new Selection(new SharedRows(requireNonNull(original), columns), fields);
    }

    private Selection bind() {
        Selection given = around.queries().table(tree.subquery().query(), around);
        return new Selection(given.rows(), FromBinder.renamed(given.fields(), tree.columnNames()));
    }
}
