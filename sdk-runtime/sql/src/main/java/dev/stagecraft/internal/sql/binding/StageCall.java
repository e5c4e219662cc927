package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.stepName;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;

import dev.stagecraft.internal.sql.algebra.Emitter;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Relation;
import dev.stagecraft.internal.sql.syntax.QueryParser.FactorContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ParameterContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SubqueryContext;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * A stage in {@code FROM}, as in {@code mask-phone(contacts, keep => 4)}. It becomes a step at once, since only planning it
 * tells its columns.
 */
final class StageCall {
    private final FactorContext tree;
    private final Surroundings around;
    private final List<Relation> inputs = new ArrayList<>();
    private final List<String> inputNames = new ArrayList<>();

    StageCall(FactorContext tree, Surroundings around) {
        this.tree = tree;
        this.around = around;
    }

    Relation emit() {
        int position = position(tree);
        if (tree.call().subquery() != null) {
            inputs.add(input(tree.call().subquery()));
        }
        for (ParameterContext parameter : tree.call().parameter()) {
            ParserRuleContext input = StageOptions.inputIn(parameter);
            if (input != null) {
                inputs.add(input(input));
                if (parameter.word() != null) {
                    inputNames.add(unquote(parameter.getStart()));
                }
            }
        }
        if (inputs.isEmpty()
                || (inputNames.isEmpty() ? inputs.stream().map(Relation::edge) : inputNames.stream())
                                .distinct()
                                .count()
                        != inputs.size()) {
            throw new QueryException(
                    position,
                    "a stage takes its inputs once each, as stage(input, option => value) or stage(left => TABLE a, right => TABLE b)");
        }
        String stage = stepName(tree.source());
        Relation main = around.queries()
                .steps
                .add(stage, new Emitter.Work(stage, inputs, inputNames, StageOptions.of(tree.call())), position);
        return tree.output == null
                ? main
                : QueryException.at(
                        position(tree.output),
                        () -> around.queries().catalog.relation(main.edge() + "." + unquote(tree.output.getStart())));
    }

    private Relation input(ParserRuleContext input) {
        int position = position(input);
        String alias = FromBinder.aliasOf(tree);
        Selection rows;
        if (input instanceof SubqueryContext subquery) {
            rows = around.queries().table(subquery.query(), around.inner(alias));
        } else if (Sources.definitionOf(stepName(input), around) != null) {
            rows = Sources.read(stepName(input), alias, around, position);
        } else {
            return Sources.step(stepName(input), around, position);
        }
        return around.queries().steps.give(rows.rows(), rows.fields(), "before-" + alias, position);
    }
}
