package dev.stagecraft.internal.sql;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.stepName;

import dev.stagecraft.internal.sql.algebra.Emitter;
import dev.stagecraft.internal.sql.binding.QueryBinder;
import dev.stagecraft.internal.sql.binding.StageOptions;
import dev.stagecraft.internal.sql.steps.Catalog;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Step;
import dev.stagecraft.internal.sql.syntax.Dialect;
import dev.stagecraft.internal.sql.syntax.QueryLexer;
import dev.stagecraft.internal.sql.syntax.QueryParser.DefinitionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.FactorContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.QueryContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SubqueryContext;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Turns queries into steps, and tells what their text alone shows. Each method throws {@link QueryException} for a wrong query. */
public final class Queries {
    private Queries() {}

    /** @param steps each after those that it reads; the last has the query's id */
    public record Translation(List<Step> steps, QueryBinder.Result result) {}

    /** A stage that stands in a {@code FROM}, with its options as in {@link Step}. */
    public record StageUse(String stage, Map<String, Object> options, int position) {}

    /** What a {@code FROM} names, where that is no stage and no query of its own {@code WITH}. */
    public record Read(String name, boolean isFile, int position) {}

    /**
     * A query as the shell runs it.
     *
     * @param mostRows how many rows to print
     * @param isNumbered whether its last column has been added, to hold the order of the rows
     */
    public record Printable(String text, long mostRows, boolean isNumbered) {}

    /** @throws Catalog.ReportedException if the catalog does */
    public static Translation translate(String id, String text, Dialect dialect, Catalog catalog) {
        Emitter steps = new Emitter(id, catalog, dialect != Dialect.STAGECRAFT);
        QueryBinder.Result result = new QueryBinder(catalog, steps, dialect).emit(QuerySyntax.parse(text, dialect));
        return new Translation(steps.steps(), result);
    }

    public static List<StageUse> stagesIn(String text, Dialect dialect) {
        return QuerySyntax.find(QuerySyntax.parse(text, dialect), FactorContext.class, true).stream()
                .filter(Queries::callsAStage)
                .map(factor ->
                        new StageUse(stepName(factor.source()), StageOptions.of(factor.call()), position(factor)))
                .toList();
    }

    private static boolean callsAStage(FactorContext factor) {
        return factor.call() != null && !factor.source().getText().equalsIgnoreCase("UNNEST");
    }

    /** Those of the outermost {@code FROM} come first. */
    public static List<Read> readsOf(String text, Dialect dialect) {
        QueryContext query = QuerySyntax.parse(text, dialect);
        Set<String> defined = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        QuerySyntax.find(query, DefinitionContext.class, true)
                .forEach(definition -> defined.add(stepName(definition.name())));
        return Stream.of(false, true)
                .flatMap(inSubqueries -> QuerySyntax.find(query, FactorContext.class, inSubqueries).stream())
                .distinct()
                .flatMap(factor -> callsAStage(factor)
                        ? factor.call().parameter().stream()
                                .flatMap(parameter -> Stream.ofNullable(StageOptions.inputIn(parameter)))
                        : Stream.<ParserRuleContext>ofNullable(factor.call() == null ? factor.source() : null))
                .filter(input -> !(input instanceof SubqueryContext) && !defined.contains(stepName(input)))
                .map(input ->
                        new Read(stepName(input), input.getStart().getType() == QueryLexer.STRING, position(input)))
                .toList();
    }

    /** There a {@code LIMIT} without an order only says when to stop. */
    public static Printable printable(String text, Dialect dialect) {
        QueryContext query = QuerySyntax.parse(text, dialect);
        if (query.limit == null
                || query.ordinality != null
                || !query.limit.getText().matches("\\d{1,18}")) {
            return new Printable(text, Long.MAX_VALUE, false);
        }
        return query.order() != null
                ? new Printable(text + " WITH ORDINALITY", Long.MAX_VALUE, true)
                : new Printable(
                        text.substring(
                                0,
                                text.offsetByCodePoints(
                                        0, query.LIMIT().getSymbol().getStartIndex())),
                        Long.parseLong(query.limit.getText()),
                        false);
    }
}
