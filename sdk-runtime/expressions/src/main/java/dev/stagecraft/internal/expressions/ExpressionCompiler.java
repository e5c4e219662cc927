package dev.stagecraft.internal.expressions;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.expressions.syntax.SqlParser.ExpressionContext;
import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.expressions.terms.Term;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.antlr.v4.runtime.Token;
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
        return new CompiledExpression(text, term, input, read, soleName != null && !read.isEmpty());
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
