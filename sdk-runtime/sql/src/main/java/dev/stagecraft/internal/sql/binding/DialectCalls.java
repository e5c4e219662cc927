package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.sole;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.upperCase;

import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.sql.algebra.Column;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.algebra.Expr.Form;
import dev.stagecraft.internal.sql.algebra.Window;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import dev.stagecraft.internal.sql.syntax.QueryLexer;
import dev.stagecraft.internal.sql.syntax.QueryParser.ArgumentContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ClauseContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ConjunctionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ExpressionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.JoinContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PredicateContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PrimaryContext;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** The functions of ksqlDB and Lenses: those that are ours by another name, and those whose name means something else here. */
final class DialectCalls {
    static final Map<String, String> PSEUDOCOLUMNS = new TreeMap<>(
            Map.of("ROWTIME", "TO_EPOCH_MILLIS(_time)", "ROWPARTITION", "_partition", "ROWOFFSET", "_offset"));

    /** The starred ones take distinct values. */
    private static final Map<String, String> AGGREGATES = Map.of(
            "count_distinct", "count*",
            "latest_by_offset", "last",
            "earliest_by_offset", "first",
            "collect_list", "array_agg",
            "collect_set", "array_agg*");

    /** A template for each number of arguments. */
    private static final Map<Dialect, Map<String, List<String>>> FUNCTIONS = Map.of(
            Dialect.KSQL,
            Map.ofEntries(
                    Map.entry("UCASE", List.of("UPPER(?)")),
                    Map.entry("LCASE", List.of("LOWER(?)")),
                    Map.entry("LEN", List.of("LENGTH(?)")),
                    Map.entry("AS_VALUE", List.of("COALESCE(?)")),
                    Map.entry("EXTRACTJSONFIELD", List.of("JSON_VALUE(?, ?)")),
                    Map.entry("TO_JSON_STRING", List.of("TO_JSON(?)")),
                    Map.entry("REGEXP_SPLIT_TO_ARRAY", List.of("REGEXP_SPLIT(?, ?)")),
                    Map.entry("URL_ENCODE_PARAM", List.of("URL_ENCODE(?)")),
                    Map.entry("URL_DECODE_PARAM", List.of("URL_DECODE(?)")),
                    Map.entry("FROM_UNIXTIME", List.of("FROM_EPOCH_MILLIS(?)")),
                    Map.entry("UNIX_TIMESTAMP", List.of("TO_EPOCH_MILLIS(?)")),
                    Map.entry(
                            "TIMESTAMPTOSTRING",
                            List.of(
                                    "FORMAT_TIMESTAMP(FROM_EPOCH_MILLIS(?), ?)",
                                    "FORMAT_TIMESTAMP(FROM_EPOCH_MILLIS(?), ?, ?)")),
                    Map.entry(
                            "STRINGTOTIMESTAMP",
                            List.of(
                                    "TO_EPOCH_MILLIS(PARSE_TIMESTAMP(?, ?))",
                                    "TO_EPOCH_MILLIS(PARSE_TIMESTAMP(?, ?, ?))"))),
            Dialect.LENSES,
            Map.of(
                    "UPPERCASE", List.of("UPPER(?)"),
                    "LOWERCASE", List.of("LOWER(?)"),
                    "LEN", List.of("LENGTH(?)"),
                    "SIZEOF", List.of("CARDINALITY(?)"),
                    "ISNULL", List.of("(? IS NULL)"),
                    "ISNOTNULL", List.of("(? IS NOT NULL)"),
                    "AS_NULLABLE", List.of("COALESCE(?)")));

    private static final String ROUNDS_UP =
            "rounds a negative half up, and Stagecraft away from zero; write FLOOR(x + 0.5), or for two places FLOOR(x + 0.005, 2)";
    private static final String FROM_0 = "counts its position from 0, and Stagecraft from 1; add 1 to it";
    private static final Map<Dialect, Map<String, String>> DIFFERING = Map.of(
            Dialect.KSQL,
            Map.of(
                    "ROUND",
                    ROUNDS_UP,
                    "INITCAP",
                    "starts a word only after a space, and Stagecraft also after a hyphen or a quote",
                    "GREATEST",
                    "skips nulls, and Stagecraft gives null; write ARRAY_MAX(ARRAY[a, b])",
                    "LEAST",
                    "skips nulls, and Stagecraft gives null; write ARRAY_MIN(ARRAY[a, b])",
                    "ARRAY_CONCAT",
                    "takes a null array as empty, and Stagecraft gives null; put COALESCE around the arrays",
                    "ARRAY_JOIN",
                    "writes a null element as the word null, and Stagecraft leaves it out"),
            Dialect.LENSES,
            Map.of("ROUND", ROUNDS_UP, "SUBSTR", FROM_0, "SUBSTRING", FROM_0));

    private DialectCalls() {}

    /** @param name in lower case */
    static String aggregateFor(String name, Dialect dialect) {
        return dialect == Dialect.KSQL ? AGGREGATES.getOrDefault(name, name) : name;
    }

    /** Null for a call that means what it says. In backticks, a name always means our own function. */
    static @Nullable Expr translate(PrimaryContext call, Dialect dialect, Function<ExpressionContext, Expr> binder) {
        String name = upperCase(call.getStart());
        List<ArgumentContext> arguments = call.arguments().argument();
        String difference = DIFFERING.getOrDefault(dialect, Map.of()).get(name);
        if (dialect == Dialect.KSQL
                && name.matches("REGEXP_EXTRACT(_ALL)?")
                && arguments.size() > 1
                && (isText(arguments.get(0)) || !isText(arguments.get(1)))) {
            difference = "takes its pattern first, and Stagecraft the text; write %s(%s, %s%s)"
                    .formatted(
                            name,
                            Syntax.source(arguments.get(1)),
                            Syntax.source(arguments.get(0)),
                            arguments.size() > 2 ? ", " + Syntax.source(arguments.get(2)) : "");
        }
        if (difference != null) {
            throw new QueryException(
                    position(call),
                    "in " + (dialect == Dialect.KSQL ? "ksqlDB " : "Lenses ") + name + " " + difference
                            + "\nto have Stagecraft's function, write `" + name + "`(...)");
        }
        List<String> templates = FUNCTIONS.getOrDefault(dialect, Map.of()).get(name);
        if (templates == null) {
            return null;
        }
        boolean arePlain = arguments.stream().allMatch(argument -> argument.getChildCount() == 1)
                && call.arguments().DISTINCT() == null
                && call.arguments().order() == null
                && call.callFilter() == null;
        String template = templates.stream()
                .filter(form ->
                        arePlain && form.chars().filter(letter -> letter == '?').count() == arguments.size())
                .findFirst()
                .orElseThrow(() -> new QueryException(
                        position(call), name + " takes the arguments of " + String.join(" or ", templates)));
        return Expr.of(
                Form.CLOSED,
                template,
                ExprBinder.each(arguments, argument -> binder.apply(argument.expression(0)))
                        .toArray(Expr[]::new));
    }

    /** In ksqlDB a comparison with null is false. A filter cannot tell, and has to keep its plain form for joins. */
    static Expr decided(Expr test, PredicateContext tree, Dialect dialect) {
        boolean compares = tree.comparison() != null
                || tree.between() != null
                || (tree.inList() != null && tree.inList().subquery() == null);
        return dialect != Dialect.KSQL || !compares || (tree.NOT() == null && onlyFilters(tree))
                ? test
                : Expr.of(Form.CLOSED, tree.NOT() == null ? "COALESCE(?, FALSE)" : "COALESCE(?, TRUE)", test);
    }

    private static boolean onlyFilters(PredicateContext test) {
        ParserRuleContext around = test.getParent();
        while (around.getChildCount() == 1
                || around instanceof ExpressionContext
                || around instanceof ConjunctionContext
                || (around instanceof PrimaryContext primary && primary.expression() != null)) {
            around = around.getParent();
        }
        return around instanceof JoinContext
                || (around instanceof ClauseContext clause && (clause.WHERE() != null || clause.HAVING() != null));
    }

    private static boolean isText(ParserRuleContext tree) {
        return tree.getStart().equals(tree.getStop()) && tree.getStart().getType() == QueryLexer.STRING;
    }

    /** For ksqlDB: the position or key between brackets, once it cannot be taken for one that counts from 1. */
    static ExpressionContext subscriptIn(ExpressionContext tree) {
        PrimaryContext call = sole(tree, PrimaryContext.class);
        if (call != null
                && call.arguments() != null
                && upperCase(call.getStart()).matches("OFFSET|KEY")
                && call.arguments().argument().size() == 1) {
            return call.arguments().argument(0).expression(0);
        }
        if (isText(tree)) {
            return tree;
        }
        String text = Syntax.source(tree);
        throw new QueryException(
                position(tree),
                "ksqlDB counts an array's elements from 1, and Stagecraft from 0; "
                        + (text.startsWith("-")
                                ? "for the last, write ARRAY_LAST(...)"
                                : "write [OFFSET("
                                        + (text.matches("\\d{1,9}") ? Integer.parseInt(text) - 1 : text + " - 1")
                                        + ")], or for a map [KEY(" + text + ")]"));
    }

    /** For ksqlDB's {@code WINDOWSTART} and {@code WINDOWEND}; otherwise null. There a session ends with its last event. */
    static @Nullable Expr boundOf(Token name, Scope scope) {
        Window window = scope.window;
        if (scope.dialect() != Dialect.KSQL || window == null || scope.bounds.isEmpty()) {
            return null;
        }
        return switch (upperCase(name)) {
            case "WINDOWSTART" -> millisOf(window.start(), 0, position(name));
            case "WINDOWEND" -> millisOf(window.end(), window.gap(), position(name));
            default -> null;
        };
    }

    static Expr millisOf(Column time, long less, int position) {
        return Expr.of(
                Form.CLOSED,
                less == 0 ? "TO_EPOCH_MILLIS(?)" : "(TO_EPOCH_MILLIS(?) - " + less + ")",
                Expr.of(time, position));
    }
}
