package dev.stagecraft.internal.expressions;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.expressions.syntax.SqlParser;
import dev.stagecraft.internal.expressions.syntax.SqlParser.ExpressionContext;
import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.expressions.terms.Term;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Compiles SQL expressions. It is safe for several threads. */
public final class ExpressionCompiler {
    private record KnownNames(EventSpec spec, Set<String> ignoringCase) {}

    private final FunctionCatalog functions;

    /** A step may compile an expression for each of thousands of attributes. */
    private volatile @Nullable KnownNames last;

    public ExpressionCompiler(FunctionCatalog functions) {
        this.functions = functions;
    }

    /**
     * Checks an expression against the events that it will see.
     *
     * @param keyType the type of {@code _key}
     * @throws ConfigurationException if it is malformed or ill-typed; the message is one line, and names the character
     */
    public Expression compile(String text, EventSpec input, DataType keyType) {
        ExpressionContext tree = Syntax.parse(text);
        Scope scope = new Scope(input, namesOf(input), keyType);
        Term term = new TermBuilder(scope, functions).whole(tree);
        List<Integer> read = scope.attributesRead();
        Token soleName = Syntax.soleName(tree);
        return new CompiledExpression(
                text,
                term,
                input,
                read,
                soleName != null && !read.isEmpty(),
                !scope.readsMetadata() && hasOnlyOperators(tree));
    }

    /**
     * Whether an expression gives the same for a row whenever it is asked, also years later. A function might not: it can read
     * the clock, the rules of a time zone, or a limit that has been moved, and so can {@code ||}.
     */
    public static boolean isRepeatable(Expression expression) {
        return expression instanceof CompiledExpression compiled && compiled.isRepeatable();
    }

    private static boolean hasOnlyOperators(ParseTree tree) {
        if (tree instanceof SqlParser.PrimaryContext call
                && call.arguments() != null
                && !call.name().getText().equalsIgnoreCase("STRUCT")) {
            return false;
        }
        if (tree instanceof SqlParser.JoinedContext joined && joined.sum().size() > 1) {
            return false;
        }
        for (int i = 0; i < tree.getChildCount(); i++) {
            if (!hasOnlyOperators(tree.getChild(i))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Reads one call of an aggregate function.
     *
     * @param compiler of the expressions within it
     * @throws ConfigurationException if it is malformed or ill-typed
     */
    public AggregateCall compileAggregate(String text, Function<String, Expression> compiler) {
        SqlParser.AggregateContext call;
        try {
            call = Syntax.parseAggregate(text);
        } catch (ConfigurationException e) {
            throw new ConfigurationException(
                    "expected one call such as sum(amount), found " + text + ": " + e.getMessage()
                            + "\ncompute more from it in a later select",
                    e);
        }
        String name = Syntax.unquote(call.name().getStart()).toLowerCase(Locale.ROOT);
        return new CompiledCall(
                name,
                call.distinct() != null,
                call.value == null ? null : compiler.apply(Syntax.source(call.value)),
                call.order() == null
                        ? List.of()
                        : call.order().term().stream()
                                .map(term -> new AggregateCall.Order(
                                        compiler.apply(Syntax.source(term.expression())), term.DESC() != null))
                                .toList(),
                call.filter == null ? null : compiler.apply(Syntax.source(call.filter)),
                functions.aggregate(name));
    }

    @SuppressWarnings("ReferenceEquality") // To compare two specs takes as long as to list one.
    private Set<String> namesOf(EventSpec input) {
        KnownNames known = last;
        if (known == null || known.spec() != input) {
            known = new KnownNames(input, new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
            known.ignoringCase().addAll(Attributes.names(input));
            last = known;
        }
        return known.ignoringCase();
    }
}
