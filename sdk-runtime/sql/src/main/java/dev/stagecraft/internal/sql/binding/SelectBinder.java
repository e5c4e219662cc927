package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.sole;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.upperCase;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.algebra.Call;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.algebra.Join;
import dev.stagecraft.internal.sql.algebra.Order;
import dev.stagecraft.internal.sql.algebra.Projection;
import dev.stagecraft.internal.sql.algebra.Rows;
import dev.stagecraft.internal.sql.algebra.Window;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import dev.stagecraft.internal.sql.syntax.QueryLexer;
import dev.stagecraft.internal.sql.syntax.QueryParser.AccessContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ClauseContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ExpressionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ItemContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.NameContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.OrderContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PrimaryContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SelectContext;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Binds one {@code SELECT}, clause by clause in the order in which they apply. */
final class SelectBinder {

    private final SelectContext tree;
    private final @Nullable OrderContext order;
    private final Surroundings around;
    private final Scope scope;
    private final ExprBinder expressions;
    private final Map<Integer, ClauseContext> clauses = new HashMap<>();

    SelectBinder(SelectContext tree, @Nullable OrderContext order, Surroundings around) {
        this.tree = tree;
        this.order = order;
        this.around = around;
        this.scope = new Scope(around);
        this.expressions = new ExprBinder(scope);
        for (ClauseContext clause : tree.clause()) {
            if (clauses.put(clause.getStart().getType(), clause) != null) {
                throw new QueryException(
                        position(clause), "the query already has a " + upperCase(clause.getStart()) + " clause");
            }
        }
    }

    Selection bind() {
        new FromBinder(scope).bind(tree.relation());
        where();
        Window window = WindowClause.of(
                clauses.get(QueryLexer.WINDOW), clauses.get(QueryLexer.EMIT), scope.rows(), scope.dialect());
        scope.window = window;
        List<PrimaryContext> calls = aggregateCalls();
        boolean groups =
                !calls.isEmpty() || clauses.containsKey(QueryLexer.GROUP) || clauses.containsKey(QueryLexer.HAVING);
        Expr exists = groups ? group(calls, window) : null;
        boolean isDistinctInWindows = window != null && !groups && tree.DISTINCT() != null;
        if (window != null && isDistinctInWindows) {
            scope.bounds.addAll(WindowClause.fieldsOf(window));
        }
        expressions.calls().allowRanks(groups || isDistinctInWindows ? null : window);
        List<SelectItem> items = new ArrayList<>();
        tree.item().forEach(item -> addItems(item, items));
        ClauseContext partitionBy = clauses.get(QueryLexer.PARTITION);
        List<Expr> partitionKey =
                partitionBy == null ? List.of() : ExprBinder.each(partitionBy.expression(), expressions::read);
        List<Order> terms = expressions.order(order, term -> orderTerm(term, items));
        if (expressions.calls().hasUnusedWindow()) {
            throw new QueryException(
                    position(requireNonNull(clauses.get(QueryLexer.WINDOW))),
                    "a window needs an aggregate, GROUP BY, DISTINCT or ROW_NUMBER(), which also gives the first rows of each");
        }
        if (tree.DISTINCT() != null && exists == null) {
            Groups distinct = new Groups(scope, "be selected, since the query has DISTINCT");
            items.stream()
                    .filter(item -> !isDistinctInWindows || !readsOnlyBounds(item.value()))
                    .forEach(item -> distinct.addKey(item.value(), item.field().name()));
            distinct.apply(isDistinctInWindows ? window : null, position(tree));
            items.replaceAll(item -> item.with(distinct.read(item.value())));
            terms = terms.stream()
                    .map(term -> term.with(distinct.read(term.term())))
                    .toList();
        }
        Map<Column, Expr> computed = new LinkedHashMap<>();
        new MessageLayout(scope, tree, items).apply(partitionKey, computed);
        List<Field> fields = new ArrayList<>();
        for (SelectItem item : items) {
            Column column = item.value().bare().column();
            fields.add(column == null ? item.field() : item.field().with(column));
            if (column == null) {
                computed.put(item.field().column(), item.value());
            }
        }
        return new Selection(new Projection(scope.rows(), computed, position(tree)), fields, terms, 0, exists);
    }

    /** For rows that are there already, as a union's are. */
    static Selection ordered(Selection given, @Nullable OrderContext order, Surroundings around) {
        Scope scope = new Scope(around.inner(around.alias()));
        scope.setRows(given.rows());
        scope.visible.addAll(given.fields());
        ExprBinder expressions = new ExprBinder(scope);
        List<Order> terms = expressions.order(order, term -> {
            int number = numberIn(term, given.fields().size());
            return number < 0
                    ? expressions.read(term)
                    : Expr.of(given.fields().get(number).column(), position(term));
        });
        return new Selection(scope.rows(), given.fields(), terms, 0, null);
    }

    private void where() {
        ClauseContext clause = clauses.get(QueryLexer.WHERE);
        Conditions conditions = new Conditions(scope, clause == null ? null : clause.expression(0), true);
        conditions.applyPlain();
        if (around.correlation() != null) {
            scope.setRows(around.correlation().joinDomain(scope.rows(), around.alias(), position(tree)));
        }
        conditions.applySubqueries();
    }

    private List<PrimaryContext> aggregateCalls() {
        return Stream.<@Nullable ParseTree>concat(
                        tree.item().stream(), Stream.<@Nullable ParseTree>of(clauses.get(QueryLexer.HAVING), order))
                .flatMap(part ->
                        part == null ? Stream.empty() : QuerySyntax.find(part, PrimaryContext.class, false).stream())
                .filter(expressions.calls()::isAggregate)
                .toList();
    }

    /** Gives what {@link Selection#exists} is to be. */
    private @Nullable Expr group(List<PrimaryContext> calls, @Nullable Window window) {
        Groups groups = new Groups(scope, "be in GROUP BY, or inside an aggregate");
        Map<PrimaryContext, Call> bound = new LinkedHashMap<>();
        calls.forEach(call -> bound.put(call, expressions.calls().aggregate(call)));
        if (window != null) {
            scope.bounds.addAll(WindowClause.fieldsOf(window));
        }
        ClauseContext groupBy = clauses.get(QueryLexer.GROUP);
        for (ExpressionContext key : groupBy == null ? List.<ExpressionContext>of() : groupBy.expression()) {
            ItemContext item = itemMeantBy(key);
            ExpressionContext meant = item == null ? key : item.expression();
            Expr value = expressions.read(meant);
            scope.known.put(meant, value);
            if (!readsOnlyBounds(value)) {
                if (scope.dialect() != Dialect.STAGECRAFT) {
                    // A group is a message's key there, so null is none.
                    scope.setRows(scope.rows().where(Expr.of(Expr.Form.OTHER, "? IS NOT NULL", value.enclosed())));
                }
                groups.addKey(
                        value,
                        item == null || item.alias() == null
                                ? nameOf(meant, value).orElse("key")
                                : unquote(item.alias().getStop()));
            }
        }
        boolean isTotals = groupBy == null && window == null;
        Correlation correlation = around.correlation();
        boolean isLifted = isTotals && correlation != null;
        boolean needsSeed = isTotals
                && !isLifted
                && scope.rows().kind() == Input.Kind.TABLE
                && scope.rows().mayDropAll();
        Rows host = isLifted
                ? requireNonNull(correlation).outer.rows()
                : needsSeed ? scope.rows().seed(position(tree)) : null;
        bound.forEach((call, value) -> scope.known.put(call, groups.addCall(value, host != null, position(call))));
        scope.groupKeys = groups.keys();
        groups.apply(window, position(groupBy == null ? tree : groupBy));
        if (host != null) {
            // Totals of no rows are still a row.
            Join.Way way = new Join.Way(Join.Type.LEFT, isLifted ? around.alias() : "totals", position(tree));
            scope.setRows(Join.of(host, scope.rows(), way, correlation == null ? List.of() : correlation.ties()));
        }
        scope.lens = groups::read;
        ClauseContext having = clauses.get(QueryLexer.HAVING);
        if (isLifted) {
            requireNonNull(correlation).leaveDomain();
            groups.hideKeys();
            return having == null ? Expr.word("TRUE", position(tree)) : expressions.read(having.expression(0));
        }
        Conditions conditions = new Conditions(scope, having == null ? null : having.expression(0), false);
        conditions.applyPlain();
        conditions.applySubqueries();
        return null;
    }

    /** Each window has its own groups anyway. */
    private boolean readsOnlyBounds(Expr value) {
        return !value.columns().isEmpty()
                && scope.bounds.stream().map(Field::column).toList().containsAll(value.columns());
    }

    /** In {@code GROUP BY}, by its number, or by an alias that no input column has. */
    private @Nullable ItemContext itemMeantBy(ExpressionContext key) {
        int number = numberIn(key, tree.item().size());
        if (number >= 0) {
            if (tree.item().subList(0, number + 1).stream().anyMatch(SelectBinder::isStar)) {
                throw new QueryException(position(key), "a number cannot count past *; name the column");
            }
            return tree.item(number);
        }
        NameContext name = sole(key, NameContext.class);
        return name == null || Scope.pick(name.getStart(), List.of(scope.bounds, scope.visible)) != null
                ? null
                : tree.item().stream()
                        .filter(item -> item.alias() != null
                                && unquote(item.alias().getStop()).equalsIgnoreCase(unquote(name.getStart())))
                        .findFirst()
                        .orElse(null);
    }

    private Expr orderTerm(ExpressionContext term, List<SelectItem> items) {
        int number = numberIn(term, items.size());
        NameContext name = sole(term, NameContext.class);
        Field field = name == null
                ? null
                : Scope.pick(
                        name.getStart(),
                        List.of(items.stream().map(SelectItem::field).toList()));
        return number >= 0
                ? items.get(number).value()
                : items.stream()
                        .filter(item -> item.field().equals(field))
                        .map(SelectItem::value)
                        .findFirst()
                        .orElseGet(() -> expressions.read(term));
    }

    /** The column that a plain number stands for, from 0; -1 for any other expression. */
    private static int numberIn(ExpressionContext term, int columns) {
        PrimaryContext primary = sole(term, PrimaryContext.class);
        if (primary == null || primary.NUMBER() == null) {
            return -1;
        }
        int number = primary.getText().matches("\\d{1,9}") ? Integer.parseInt(primary.getText()) : 0;
        if (number < 1 || number > columns) {
            throw new QueryException(
                    position(term),
                    "expected the number of a column, from 1 to " + columns + ", found " + primary.getText());
        }
        return number - 1;
    }

    static boolean isStar(ItemContext item) {
        return item.expression() == null || ExprBinder.starIn(item.expression()) != null;
    }

    private void addItems(ItemContext item, List<SelectItem> items) {
        int position = position(item);
        if (isStar(item)) {
            if (item.alias() != null) {
                throw new QueryException(position(item.alias()), "* takes no name; for one column, write STRUCT(a.*)");
            }
            for (Field field : item.expression() == null
                    ? scope.visible
                    : scope.fieldsOf(requireNonNull(ExprBinder.starIn(item.expression())))) {
                items.add(new SelectItem(
                        new Field(field.name(), field.column(), field.isRest(), field.isNamed(), position),
                        scope.lens.apply(Expr.of(field.column(), position)),
                        item));
            }
            return;
        }
        Expr value = expressions.read(item.expression());
        Optional<String> name =
                item.alias() != null ? Optional.of(unquote(item.alias().getStop())) : nameOf(item.expression(), value);
        if (name.filter(String::isEmpty).isPresent()) {
            throw new QueryException(position, "a column's name cannot be empty");
        }
        Column column = new Column(around.alias(), name.orElse("value"));
        items.add(new SelectItem(new Field(column.name(), column, false, name.isPresent(), position), value, item));
    }

    /** That of a column or a field, or of the function that is called. */
    private Optional<String> nameOf(ExpressionContext expression, Expr value) {
        AccessContext access = sole(expression, AccessContext.class);
        if (access == null
                || access.primary().name() == null
                || access.primary().STRING() != null) {
            return Optional.ofNullable(value.bare().column()).map(Column::name);
        }
        return Optional.of(expressions.nameOf(access));
    }
}
