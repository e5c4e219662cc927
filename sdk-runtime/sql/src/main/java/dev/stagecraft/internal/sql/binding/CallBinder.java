package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.sole;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.sql.algebra.Call;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Expr.Form;
import dev.stagecraft.internal.sql.algebra.Order;
import dev.stagecraft.internal.sql.algebra.Ranking;
import dev.stagecraft.internal.sql.algebra.Unnesting;
import dev.stagecraft.internal.sql.algebra.Window;
import dev.stagecraft.internal.sql.steps.Catalog;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import dev.stagecraft.internal.sql.syntax.QueryParser.AccessContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ArgumentContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ArgumentsContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ExpressionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.NameContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PrimaryContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.TypeTextContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Binds what looks like a call: of a function or an aggregate, {@code ROW_NUMBER()}, and the tests of a subquery. */
final class CallBinder {
    private static final List<String> AGGREGATES =
            List.of("count", "sum", "min", "max", "avg", "first", "last", "array_agg");
    private static final String QUANTIFIED =
            "write IN (SELECT ...), or compare with (SELECT MIN(...)) or (SELECT MAX(...)); for an array, write ARRAY_CONTAINS";
    private static final String WINDOWS = "write WINDOW TUMBLING (SIZE 1 HOUR) after FROM, and select window_start";
    private static final String SETS = "write one GROUP BY for each set, with UNION ALL";
    private static final Map<String, String> LACKING = Map.ofEntries(
            Map.entry("ANY", QUANTIFIED),
            Map.entry("SOME", QUANTIFIED),
            Map.entry("ALL", QUANTIFIED),
            Map.entry("ROLLUP", SETS),
            Map.entry("NOW", "use _time: a query reads no clock, so that a replay gives the same result"),
            Map.entry("TO_CHAR", "write FORMAT_TIMESTAMP"),
            Map.entry("LATEST_BY_OFFSET", "write LAST"),
            Map.entry("TUMBLE", WINDOWS),
            Map.entry("TUMBLE_START", WINDOWS),
            Map.entry("HOP", WINDOWS),
            Map.entry("CUBE", SETS),
            Map.entry("ON", "filter on ROW_NUMBER() in an outer query"),
            Map.entry("UNNEST", "it stands in FROM, as in FROM t, UNNEST(t.items) AS item"));

    /** For names that a plugin may give a function. */
    private static final Map<String, String> OTHER_AGGREGATES = Map.of(
            "STRING_AGG", "ARRAY_JOIN(ARRAY_AGG(x ORDER BY x), ', ')",
            "LISTAGG", "ARRAY_JOIN(ARRAY_AGG(x ORDER BY x), ', ')",
            "BOOL_OR", "MAX(condition)",
            "BOOL_AND", "MIN(condition)");

    private final Scope scope;
    private final ExprBinder expressions;
    private boolean allowsRanks;

    /** The query's, if nothing but a rank can use it. */
    private @Nullable Window window;

    private boolean hasRanked;
    private Unnesting.@Nullable Elements exploded;

    CallBinder(Scope scope, ExprBinder expressions) {
        this.scope = scope;
        this.expressions = expressions;
    }

    /** @param ungrouped a window that the query has no groups for */
    void allowRanks(@Nullable Window ungrouped) {
        allowsRanks = true;
        window = ungrouped;
        if (ungrouped != null) {
            scope.bounds.addAll(WindowClause.fieldsOf(ungrouped));
        }
    }

    boolean hasUnusedWindow() {
        return window != null && !hasRanked;
    }

    boolean isAggregate(PrimaryContext tree) {
        String name = aggregateNameOf(tree).replace("*", "");
        return tree.arguments() != null
                && tree.over() == null
                && (AGGREGATES.contains(name) || catalog().hasAggregate(name));
    }

    private String aggregateNameOf(PrimaryContext tree) {
        return DialectCalls.aggregateFor(unquote(tree.getStart()).toLowerCase(Locale.ROOT), scope.dialect());
    }

    Call aggregate(PrimaryContext tree) {
        ArgumentsContext arguments = tree.arguments();
        if (arguments.star == null
                && (arguments.argument().size() != 1 || arguments.argument(0).getChildCount() > 1)) {
            throw new QueryException(position(tree), "an aggregate takes one value; put several into STRUCT(...)");
        }
        Expr value = arguments.star != null
                ? null
                : expressions.read(arguments.argument(0).expression(0)).bare();
        return new Call(
                aggregateNameOf(tree).replace("*", ""),
                arguments.DISTINCT() != null || aggregateNameOf(tree).endsWith("*"),
                value,
                expressions.order(arguments.order(), expressions::read),
                tree.callFilter() == null
                        ? null
                        : expressions.read(tree.callFilter().expression()));
    }

    Expr bind(PrimaryContext tree) {
        Expr known = scope.known.get(tree);
        String name = unquote(tree.getStart()).toUpperCase(Locale.ROOT);
        int position = position(tree);
        if (known != null) {
            return known;
        }
        if (tree.over() != null) {
            return rank(tree, name);
        }
        if (isAggregate(tree)) {
            throw new QueryException(
                    position, "an aggregate stands in SELECT, HAVING or ORDER BY, and not inside another");
        }
        if (!catalog().functions().contains(name)
                && (LACKING.containsKey(name) || OTHER_AGGREGATES.containsKey(name))) {
            throw new QueryException(
                    position,
                    "there is no " + (name.equals("ON") ? "DISTINCT ON" : name) + " here: "
                            + LACKING.getOrDefault(name, "write " + OTHER_AGGREGATES.get(name)));
        }
        Expr translated = tree.arguments() == null
                ? null
                : DialectCalls.translate(tree, scope.dialect(), expressions::expression);
        if (translated != null) {
            return translated;
        }
        if (scope.dialect() == Dialect.KSQL && name.equals("EXPLODE") && tree.arguments() != null) {
            return explode(tree);
        }
        String start = Expr.quote(name) + "(";
        if (tree.subquery() != null) {
            Subquery subquery = new Subquery(scope, tree.subquery());
            return switch (name) {
                case "EXISTS" -> subquery.exists().enclosed();
                case "ARRAY" -> subquery.array();
                default -> Expr.joining(Form.CLOSED, start, "", ")", List.of(subquery.scalar()), position);
            };
        }
        ArgumentsContext arguments = tree.arguments();
        boolean isLikeAnAggregate = arguments.star != null
                || arguments.DISTINCT() != null
                || arguments.order() != null
                || tree.callFilter() != null;
        if (isLikeAnAggregate || !catalog().functions().contains(name)) {
            List<String> names = Stream.concat(
                            AGGREGATES.stream(), isLikeAnAggregate ? Stream.empty() : catalog().functions().stream())
                    .toList();
            throw new QueryException(
                    position,
                    Names.unknown(isLikeAnAggregate ? "aggregate" : "function", unquote(tree.getStart()), names)
                            + "\nthe aggregates are plugins', and: " + String.join(", ", AGGREGATES));
        }
        List<Expr> parts = new ArrayList<>();
        for (ArgumentContext argument : arguments.argument()) {
            parts.addAll(name.equals("STRUCT") ? fields(argument) : List.of(argument(argument, name)));
        }
        return Expr.joining(Form.CLOSED, start, ", ", ")", parts, position);
    }

    private Expr explode(PrimaryContext tree) {
        int position = position(tree);
        if (!allowsRanks
                || scope.groupKeys != null
                || tree.arguments().argument().size() != 1
                || tree.arguments().argument(0).getChildCount() > 1) {
            throw new QueryException(
                    position, "EXPLODE takes one array, and stands in the SELECT of a query without groups");
        }
        Expr array = expressions.read(tree.arguments().argument(0).expression(0));
        if (exploded == null) {
            exploded =
                    new Unnesting.Elements(array, new Column("", "element"), null, new Column("", "ordinality"), false);
            scope.setRows(new Unnesting(scope.rows(), exploded));
        } else if (!exploded.of().equals(array)) {
            throw new QueryException(
                    position,
                    "ksqlDB pairs the elements of several EXPLODEs by position; write FROM t, UNNEST(a) WITH ORDINALITY AS u(x, n), and select b[OFFSET(n - 1)]");
        }
        return Expr.of(exploded.element(), position);
    }

    static Expr struct(Map<String, Expr> fields, int position) {
        List<Expr> parts = fields.entrySet().stream()
                .map(field -> named(field.getKey(), field.getValue()))
                .toList();
        return Expr.joining(Form.CLOSED, "STRUCT(", ", ", ")", parts, position);
    }

    private Expr argument(ArgumentContext tree, String function) {
        List<String> words = new ArrayList<>(List.of(""));
        List<Expr> operands = new ArrayList<>();
        for (ParseTree child : tree.children) {
            if (!(child instanceof ExpressionContext operand)) {
                String text = child instanceof TypeTextContext type
                        ? Syntax.source(type)
                        : " " + child.getText().toUpperCase(Locale.ROOT) + " ";
                words.set(words.size() - 1, words.get(words.size() - 1) + text);
            } else {
                boolean namesAPart =
                        function.equals("EXTRACT") && operands.isEmpty() && sole(operand, NameContext.class) != null;
                operands.add(
                        namesAPart
                                ? Expr.word(operand.getText().toUpperCase(Locale.ROOT), position(operand))
                                : expressions.expression(operand));
                words.add("");
            }
        }
        return tree.getChildCount() == 1
                ? operands.get(0)
                : new Expr(Form.CLOSED, words, operands, null, position(tree));
    }

    /** Each gets its name spelt out, since the attribute behind it may be called otherwise. */
    private List<Expr> fields(ArgumentContext tree) {
        ExpressionContext first = tree.expression(0);
        Token alias = tree.getChildCount() == 1 ? ExprBinder.starIn(first) : null;
        if (alias != null) {
            return ExprBinder.each(
                    scope.fieldsOf(alias), field -> named(field.name(), Expr.of(field.column(), position(tree))));
        }
        AccessContext path = sole(first, AccessContext.class);
        NameContext name = sole(first, NameContext.class);
        if (tree.ASSIGN() != null && name != null) {
            return List.of(named(scope.dialect().spell(name.getStart()), expressions.expression(tree.expression(1))));
        }
        if (tree.AS() != null && tree.typeText().getChildCount() == 1) {
            return List.of(named(unquote(tree.getStop()), expressions.expression(first)));
        }
        if (tree.getChildCount() == 1
                && path != null
                && path.primary().name() != null
                && path.primary().STRING() == null) {
            return List.of(named(expressions.nameOf(path), expressions.expression(first)));
        }
        throw new QueryException(position(tree), "a field of a STRUCT needs a name; write value AS name");
    }

    private static Expr named(String name, Expr value) {
        return Expr.joining(Form.CLOSED, Expr.quote(name) + " := ", "", "", List.of(value), value.position());
    }

    private Expr rank(PrimaryContext tree, String name) {
        int position = position(tree);
        if (!name.equals("ROW_NUMBER") || tree.arguments().getChildCount() > 2 || tree.callFilter() != null) {
            throw new QueryException(
                    position,
                    "only ROW_NUMBER() takes OVER; for anything else, join to a query with GROUP BY, or write a subquery");
        }
        if (!allowsRanks || (window != null && (hasRanked || window.givesUpdates()))) {
            throw new QueryException(
                    position,
                    allowsRanks
                            ? "a window gives one ROW_NUMBER(), once it has closed"
                            : "ROW_NUMBER() stands in SELECT; give it a name there, and test that in an outer query");
        }
        scope.around.queries().countPart(position);
        hasRanked = true;
        allowsRanks = false;
        List<Expr> by = ExprBinder.each(tree.over().expression(), expressions::read);
        List<Order> order = expressions.order(tree.over().order(), expressions::read);
        allowsRanks = true;
        if (window != null) {
            List<Column> bounds = List.of(window.start(), window.end());
            by.removeIf(part ->
                    bounds.stream().anyMatch(bound -> bound.equals(part.bare().column())));
        }
        if (scope.around.correlation() != null) {
            by.addAll(scope.around.correlation().keysIn(scope.rows()));
        }
        Column rank = new Column(scope.around.alias(), "place");
        scope.setRows(new Ranking(
                scope.rows(),
                new Ranking.Race(by, order, rank, window, scope.around.alias(), position),
                Long.MAX_VALUE));
        return Expr.of(rank, position);
    }

    private Catalog catalog() {
        return scope.around.queries().catalog;
    }
}
