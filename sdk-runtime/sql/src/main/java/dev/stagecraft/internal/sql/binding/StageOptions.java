package dev.stagecraft.internal.sql.binding;

import static dev.stagecraft.internal.sql.syntax.QuerySyntax.position;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.sole;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.unquote;
import static dev.stagecraft.internal.sql.syntax.QuerySyntax.upperCase;

import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Step;
import dev.stagecraft.internal.sql.syntax.QueryParser.AccessContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ArgumentContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.BracketsContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.CallContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ExpressionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.ParameterContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PrimaryContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SubqueryContext;
import java.util.LinkedHashMap;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the options of a stage that stands in {@code FROM}. */
public final class StageOptions {
    private StageOptions() {}

    /** Null for an option. */
    public static @Nullable ParserRuleContext inputIn(ParameterContext tree) {
        if (tree.TABLE() != null) {
            return tree.source() != null ? tree.source() : tree.subquery();
        }
        SubqueryContext subquery = sole(tree.expression(), SubqueryContext.class);
        return subquery != null ? subquery : tree.word() == null ? tree.expression() : null;
    }

    public static Map<String, Object> of(CallContext tree) {
        Map<String, Object> options = new LinkedHashMap<>();
        for (ParameterContext parameter : tree.parameter()) {
            if (inputIn(parameter) == null) {
                put(options, parameter.getStart(), parameter.expression());
            }
        }
        return options;
    }

    private static void put(Map<String, Object> values, Token name, ExpressionContext value) {
        if (values.put(unquote(name), new Step.Placed(valueOf(value), position(value))) != null) {
            throw new QueryException(position(name), "\"" + unquote(name) + "\" is given twice");
        }
    }

    /** Text in quotes is its content, an array a list, and a struct a map. Anything else is taken as it is written. */
    private static Object valueOf(ExpressionContext tree) {
        AccessContext access = sole(tree, AccessContext.class);
        PrimaryContext primary = access == null || !access.accessor().isEmpty() ? null : access.primary();
        String first = upperCase(tree.getStart());
        BracketsContext list = primary != null
                ? primary.brackets()
                : access != null
                                && access.primary().getText().equalsIgnoreCase("ARRAY")
                                && access.accessor().size() == 1
                        ? access.accessor(0).brackets()
                        : null;
        if (list != null) {
            return ExprBinder.each(list.expression(), item -> new Step.Placed(valueOf(item), position(item)));
        }
        if (primary != null && primary.literal != null && primary.STRING() != null) {
            return unquote(primary.literal);
        }
        if (primary == null || primary.arguments() == null || !(first.equals("STRUCT") || first.equals("MAP"))) {
            return Syntax.source(tree);
        }
        Map<String, Object> values = new LinkedHashMap<>();
        for (ArgumentContext entry : primary.arguments().argument()) {
            if (entry.ASSIGN() == null
                    || !entry.getStart().equals(entry.expression(0).getStop())) {
                throw new QueryException(
                        position(entry),
                        "expected name := value; an option that is an expression with STRUCT goes in quotes");
            }
            put(values, entry.getStart(), entry.expression(1));
        }
        return values;
    }
}
