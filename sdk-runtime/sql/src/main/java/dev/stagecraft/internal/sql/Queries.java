package dev.stagecraft.internal.sql;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.stepName;

import dev.stagecraft.internal.sql.algebra.Emitter;
import dev.stagecraft.internal.sql.algebra.Field;
import dev.stagecraft.internal.sql.binding.QueryBinder;
import dev.stagecraft.internal.sql.binding.StageOptions;
import dev.stagecraft.internal.sql.steps.Catalog;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.Step;
import dev.stagecraft.internal.sql.syntax.QueryParser.FactorContext;
import dev.stagecraft.internal.sql.syntax.QuerySyntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns queries into steps. */
public final class Queries {
    private Queries() {}

    /**
     * @param steps each after those that it reads; the last has the query's id
     * @param times the result's attributes that go with its events' time
     */
    public record Translation(List<Step> steps, Map<String, Lag> times) {}

    /** A stage that stands in a {@code FROM}, with its options as in {@link Step}. */
    public record StageUse(String stage, Map<String, Object> options, int position) {}

    /**
     * @throws QueryException if the query is wrong
     * @throws Catalog.ReportedException if the catalog does
     */
    public static Translation translate(String id, String text, Catalog catalog) {
        Emitter steps = new Emitter(id, catalog);
        QueryBinder.Result result = new QueryBinder(catalog, steps).bind(QuerySyntax.parse(text));
        Map<String, Lag> times = new HashMap<>();
        for (Field field : result.fields()) {
            Optional.ofNullable(result.rows().times().get(field.column()))
                    .ifPresent(lag -> times.put(field.name(), lag));
        }
        return new Translation(steps.finish(result.rows(), result.fields()), times);
    }

    /**
     * Needs nothing but the text.
     *
     * @throws QueryException if that is malformed
     */
    public static List<StageUse> stagesIn(String text) {
        return QuerySyntax.find(QuerySyntax.parse(text), FactorContext.class, true).stream()
                .filter(factor ->
                        factor.call() != null && !factor.source().getText().equalsIgnoreCase("UNNEST"))
                .map(factor ->
                        new StageUse(stepName(factor.source()), StageOptions.of(factor.call()), position(factor)))
                .toList();
    }
}
