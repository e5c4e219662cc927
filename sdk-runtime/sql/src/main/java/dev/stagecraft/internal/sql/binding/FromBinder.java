package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.stepName;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.upperCase;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Equality;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Expr.Form;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.Join;
import dev.stagecraft.internal.sql.algebra.Projection;
import dev.stagecraft.internal.sql.algebra.Rows;
import dev.stagecraft.internal.sql.algebra.Scan;
import dev.stagecraft.internal.sql.algebra.Unnesting;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.QueryParser.ColumnNamesContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.FactorContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.JoinContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.NameContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ParameterContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.RelationContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SubqueryContext;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a {@code FROM}: it gives a scope its items, and their joined rows. */
final class FromBinder {
    private final Scope scope;
    private final Surroundings around;

    FromBinder(Scope scope) {
        this.scope = scope;
        this.around = scope.around;
    }

    void bind(RelationContext tree) {
        relation(tree);
        if (scope.items.size() == 1) {
            scope.metadata.addAll(scope.items.get(0).metadata());
        } else {
            scope.setRows(scope.withMetadata(scope.rows(), "", scope.metadata, position(tree)));
        }
    }

    static String aliasOf(FactorContext tree) {
        return tree.alias() != null
                ? unquote(tree.alias().getStop())
                : tree.source() != null ? stepName(tree.source()) : "subquery";
    }

    /** @param names for the first so many */
    static List<Field> renamed(List<Field> fields, @Nullable ColumnNamesContext names) {
        List<Field> renamed = new ArrayList<>(fields);
        for (int i = 0; names != null && i < names.name().size(); i++) {
            if (i == fields.size()) {
                throw new QueryException(
                        position(names.name(i)), "there are more names than the " + fields.size() + " columns");
            }
            renamed.set(
                    i,
                    new Field(unquote(names.name(i).getStart()), fields.get(i).column(), position(names.name(i))));
        }
        return renamed;
    }

    private void relation(RelationContext tree) {
        if (isUnnest(tree.factor())) {
            throw new QueryException(
                    position(tree),
                    "UNNEST follows the rows that hold the array, as in FROM t, UNNEST(t.items) AS item");
        }
        scope.setRows(factor(tree.factor(), scope.visible));
        scope.firstKind = scope.rows().kind();
        boolean keepsLeftRows = tree.join().stream()
                .map(FromBinder::typeOf)
                .allMatch(type -> type == Join.Type.INNER || type == Join.Type.LEFT);
        for (JoinContext join : tree.join()) {
            if (join.elements != null) {
                lateral(join);
                continue;
            }
            if (join.JOIN() == null && !keepsLeftRows) {
                throw new QueryException(
                        position(join), "beside a RIGHT or FULL join, write CROSS JOIN in place of the comma");
            }
            if (isUnnest(join.factor())) {
                unnest(join);
            } else {
                join(join, keepsLeftRows);
            }
        }
    }

    private static Join.Type typeOf(JoinContext tree) {
        return tree.kind == null || tree.CROSS() != null ? Join.Type.INNER : Join.Type.valueOf(upperCase(tree.kind));
    }

    private void join(JoinContext tree, boolean mayTie) {
        int position = position(tree);
        boolean isCross = tree.JOIN() == null || tree.CROSS() != null;
        if (tree.within().size() > 1) {
            throw new QueryException(position(tree.within(1)), "the join already has a WITHIN");
        }
        if (isCross != (tree.expression() == null && tree.columnNames() == null)) {
            throw new QueryException(
                    position, isCross ? "a CROSS JOIN takes no condition" : "this join needs ON or USING");
        }
        Rows left = scope.rows();
        List<Field> added = new ArrayList<>();
        Rows right = factor(tree.factor(), added);
        Join.Type type = typeOf(tree);
        Join.Way way = new Join.Way(
                type,
                null,
                WindowClause.rangeOf(tree.within(0), type, scope.dialect()),
                aliasOf(tree.factor()),
                position);
        if (tree.columnNames() != null) {
            using(tree.columnNames(), left, right, way, added);
            return;
        }
        scope.visible.addAll(added);
        if (type == Join.Type.INNER) {
            scope.setRows(Join.of(left, right, way, List.of()));
            Conditions conditions = new Conditions(scope, tree.expression(), mayTie);
            noteKey(conditions.applyPlain(), left, type);
            conditions.applySubqueries();
            return;
        }
        List<SubqueryContext> subqueries = QuerySyntax.find(tree.expression(), SubqueryContext.class, false);
        if (!subqueries.isEmpty()) {
            throw new QueryException(
                    position(subqueries.get(0)), "an outer join's ON takes no subquery; move it into a query in FROM");
        }
        List<Expr> on = new ExprBinder(scope).read(tree.expression()).conjuncts();
        scope.setRows(Join.of(left, right, way, on));
        noteKey(on, left, type);
    }

    /** Where the left may be missing, its side of the equality takes in the right's. */
    private void noteKey(List<Expr> on, Rows left, Join.Type type) {
        scope.joinedOn = on.stream()
                .flatMap(condition -> Stream.ofNullable(Equality.in(condition.bare(), left::has)))
                .map(key -> type == Join.Type.INNER || type == Join.Type.LEFT
                        ? key
                        : new Equality(
                                Expr.of(Form.CLOSED, "COALESCE(?, ?)", key.left(), key.right()), key.right(), false))
                .findFirst()
                .orElse(null);
        scope.mayLackFirst |= type == Join.Type.RIGHT || type == Join.Type.FULL;
    }

    /** As Lenses spells {@code UNNEST}. */
    private void lateral(JoinContext tree) {
        String name = unquote(tree.word().getStart());
        Field element = new Field(name, new Column(name, name), position(tree));
        around.queries().countPart(position(tree));
        Expr array = new ExprBinder(scope).read(tree.elements);
        scope.setRows(new Unnesting(
                scope.rows(),
                new Unnesting.Elements(array, element.column(), null, new Column(name, "ordinality"), false)));
        scope.visible.add(element);
    }

    /** Each pair becomes one column, which stands first. */
    private void using(ColumnNamesContext names, Rows left, Rows right, Join.Way way, List<Field> added) {
        List<Expr> on = new ArrayList<>();
        List<Field> merged = new ArrayList<>();
        Map<Column, Expr> computed = new LinkedHashMap<>();
        for (NameContext name : names.name()) {
            int position = position(name);
            Field ofLeft = take(name, scope.visible);
            Field ofRight = take(name, added);
            Expr[] pair = {Expr.of(ofLeft.column(), position), Expr.of(ofRight.column(), position)};
            on.add(Expr.of(Form.COMPARISON, "? = ?", pair));
            Field field = way.type() == Join.Type.RIGHT ? ofRight : ofLeft;
            if (way.type() == Join.Type.FULL) {
                field = field.with(new Column("", field.name()));
                computed.put(field.column(), Expr.of(Form.CLOSED, "COALESCE(?, ?)", pair));
            }
            merged.add(field);
        }
        noteKey(on, left, way.type());
        scope.visible.addAll(0, merged);
        scope.visible.addAll(added);
        scope.setRows(new Projection(Join.of(left, right, way, on), computed, way.position()));
    }

    private static Field take(NameContext name, List<Field> fields) {
        Field field = Scope.pick(name.getStart(), List.of(fields));
        if (field == null) {
            throw new QueryException(
                    position(name),
                    "USING needs a column of both sides, and one has "
                            + Names.unknown(
                                    "column",
                                    unquote(name.getStart()),
                                    fields.stream().map(Field::name).toList()));
        }
        fields.remove(field);
        return field;
    }

    private static boolean isUnnest(FactorContext tree) {
        return tree.call() != null && tree.source().getText().equalsIgnoreCase("UNNEST");
    }

    private void unnest(JoinContext tree) {
        FactorContext factor = tree.factor();
        int position = position(factor);
        around.queries().countPart(position);
        List<ParameterContext> parameters = factor.call().parameter();
        List<String> names = factor.columnNames() == null
                ? List.of(aliasOf(factor))
                : factor.columnNames().name().stream()
                        .map(name -> unquote(name.getStart()))
                        .toList();
        boolean counts = factor.ordinality != null;
        int values = names.size() - (counts && names.size() > 1 ? 1 : 0);
        if (parameters.size() != 1
                || parameters.get(0).getChildCount() > 1
                || factor.output != null
                || values > 2
                || (counts && !upperCase(factor.ordinality).equals("ORDINALITY"))) {
            throw new QueryException(
                    position,
                    "expected UNNEST(array) [WITH ORDINALITY] AS alias(element[, number]), or for a map alias(key, value)");
        }
        Join.Type type = typeOf(tree);
        boolean isOnTrue =
                tree.expression() == null || tree.expression().getText().equalsIgnoreCase("TRUE");
        if (tree.columnNames() != null
                || !tree.within().isEmpty()
                || (type != Join.Type.INNER && !(type == Join.Type.LEFT && isOnTrue))) {
            throw new QueryException(
                    position(tree), "UNNEST is joined by a comma, by JOIN, or by LEFT JOIN ... ON TRUE");
        }
        String alias = aliasOf(factor);
        List<Field> fields = new ArrayList<>();
        Stream.concat(names.stream(), Stream.of("ordinality"))
                .limit(values + 1L)
                .forEach(name -> fields.add(new Field(name, new Column(alias, name), position)));
        Expr array = new ExprBinder(scope).read(parameters.get(0).expression());
        scope.setRows(new Unnesting(
                scope.rows(),
                new Unnesting.Elements(
                        array,
                        fields.get(values - 1).column(),
                        values == 2 ? fields.get(0).column() : null,
                        fields.get(values).column(),
                        type == Join.Type.LEFT)));
        List<Field> given = fields.subList(0, counts ? values + 1 : values);
        scope.add(new Scope.Item(alias, given, List.of(), List.of(), null), position);
        scope.visible.addAll(given);
        Conditions conditions = new Conditions(scope, tree.expression(), false);
        conditions.applyPlain();
        conditions.applySubqueries();
    }

    /** @param visible is given its columns */
    private Rows factor(FactorContext tree, List<Field> visible) {
        int position = position(tree);
        around.queries().countPart(position);
        if (tree.LATERAL() != null || tree.ordinality != null) {
            throw new QueryException(
                    position,
                    "only UNNEST takes LATERAL or WITH ORDINALITY; write a subquery in SELECT, or UNNEST(ARRAY(SELECT ...))");
        }
        if (tree.relation() != null) {

            if (tree.alias() != null) {
                throw new QueryException(
                        position(tree.alias()), "joins in parentheses take no alias; write (SELECT ...) around them");
            }
            Scope inner = new Scope(around.inner(around.alias()));
            new FromBinder(inner).relation(tree.relation());
            inner.items.forEach(item -> scope.add(item, position));
            visible.addAll(inner.visible);
            return inner.rows();
        }
        String alias = aliasOf(tree);
        Selection selection = tree.subquery() != null
                ? around.queries().table(tree.subquery().query(), around.inner(alias))
                : tree.call() != null
                        ? Sources.scan(new StageCall(tree, around).emit(), alias, around, position)
                        : Sources.read(stepName(tree.source()), alias, around, position);
        List<Field> fields = renamed(selection.fields(), tree.columnNames());
        List<Field> metadata = new ArrayList<>();
        Rows rows = scope.withMetadata(selection.rows(), alias, metadata, position);
        scope.add(
                new Scope.Item(
                        alias,
                        fields,
                        metadata,
                        selection.rows() instanceof Scan scan ? scan.rowKey() : List.of(),
                        selection.rows() instanceof Scan scan ? scan.keyColumns() : null),
                position);
        visible.addAll(fields);
        return rows;
    }
}
