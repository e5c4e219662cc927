package dev.stagecraft.internal.expressions;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.syntax.SqlLexer;
import dev.stagecraft.internal.expressions.syntax.SqlParser.ArgumentContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.ExpressionContext;
import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.expressions.terms.Casts;
import dev.stagecraft.internal.expressions.terms.Constructors;
import dev.stagecraft.internal.expressions.terms.Problems;
import dev.stagecraft.internal.expressions.terms.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Builds calls, including those whose arguments are more than a list of values. */
final class CallBuilder {
    /** What looks like a function but takes types or names. */
    static final Set<String> SPECIAL_FORMS = Set.of("CAST", "TRY_CAST", "STRUCT", "EXTRACT");

    /** The functions that take a keyword or a sign in place of a comma. */
    private static final Map<String, Integer> SEPARATORS = Map.of("MAP", SqlLexer.ASSIGN, "SUBSTRING", SqlLexer.FROM);

    private final FunctionCatalog functions;
    private final Function<ExpressionContext, Term> operands;

    CallBuilder(FunctionCatalog functions, Function<ExpressionContext, Term> operands) {
        this.functions = functions;
        this.operands = operands;
    }

    Term build(Token function, List<ArgumentContext> arguments) {
        String name = Syntax.unquote(function);
        String upperCase = name.toUpperCase(Locale.ROOT);
        int position = Syntax.position(function);
        return switch (upperCase) {
            case "CAST", "TRY_CAST" -> cast(upperCase, position, arguments);
            case "STRUCT" -> struct(position, arguments);
            case "EXTRACT" -> extract(position, arguments);
            default -> {
                functions.requireKnown(name, position);
                List<Term> values = new ArrayList<>();
                for (ArgumentContext argument : arguments) {
                    requireOnly(argument, SEPARATORS.getOrDefault(upperCase, Token.INVALID_TYPE));
                    argument.expression().forEach(value -> values.add(operands.apply(value)));
                }
                yield functions.call(name, position, values);
            }
        };
    }

    private Term cast(String name, int position, List<ArgumentContext> arguments) {
        if (arguments.size() != 1 || arguments.get(0).AS() == null) {
            throw Problems.expected(name + "(value AS type)", position, "other arguments");
        }
        ArgumentContext argument = arguments.get(0);
        Term operand = operands.apply(argument.expression(0));
        DataType type = TypeNames.parse(Syntax.source(argument.typeText()), Syntax.position(argument.typeText()));
        return name.equals("CAST") ? Casts.cast(operand, type, position) : Casts.tryCast(operand, type, position);
    }

    private Term extract(int position, List<ArgumentContext> arguments) {
        Token part = arguments.size() == 1 ? Syntax.soleName(arguments.get(0).expression(0)) : null;
        if (part == null || arguments.get(0).FROM() == null || arguments.get(0).FOR() != null) {
            throw Problems.expected("EXTRACT(part FROM value)", position, "other arguments");
        }
        Term partName = Term.constant(DataType.STRING, Syntax.unquote(part), Syntax.position(part));
        return functions.call(
                "DATE_PART",
                position,
                List.of(partName, operands.apply(arguments.get(0).expression(1))));
    }

    private Term struct(int position, List<ArgumentContext> arguments) {
        List<String> names = new ArrayList<>();
        List<Term> fields = new ArrayList<>();
        for (ArgumentContext argument : arguments) {
            Token name = fieldName(argument);
            if (name == null || argument.FROM() != null) {
                throw Problems.expected(
                        "name := value, or value AS name,",
                        Syntax.position(argument),
                        Values.describe(Syntax.source(argument)));
            }
            Term field = operands.apply(argument.expression(argument.ASSIGN() == null ? 0 : 1));
            // A lone attribute keeps the spec's spelling, however it was typed.
            names.add(argument.getChildCount() == 1 ? field.origin().paths().get(0) : Syntax.unquote(name));
            fields.add(field);
        }
        return Constructors.struct(names, fields, position);
    }

    private static @Nullable Token fieldName(ArgumentContext argument) {
        if (argument.AS() == null) {
            return Syntax.soleName(argument.expression(0));
        }
        return argument.typeText().getChildCount() == 1 ? argument.typeText().getStart() : null;
    }

    private static void requireOnly(ArgumentContext argument, int allowedToken) {
        if (argument.getChild(1) instanceof TerminalNode node
                && node.getSymbol().getType() != allowedToken) {
            throw Problems.expected(
                    "\",\" or \")\"", Syntax.position(node.getSymbol()), Values.describe(node.getText()));
        }
    }
}
