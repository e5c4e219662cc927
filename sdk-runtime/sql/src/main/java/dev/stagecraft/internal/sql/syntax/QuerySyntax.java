package dev.stagecraft.internal.sql.syntax;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.expressions.syntax.DepthLimit;
import dev.stagecraft.internal.expressions.syntax.SqlParser.AngledContext;
import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.QueryParser.ExpressionContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.PrimaryContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.QueryContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.RelationContext;
import dev.stagecraft.internal.sql.syntax.QueryParser.SubqueryContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Parses a query, and reads the parts of its tree. */
public final class QuerySyntax {
    private static final int LONGEST = 200_000;
    private static final Set<String> AFTER_A_QUERY = Set.of("UNION", "ORDER", "LIMIT", ")", "INTERSECT", "EXCEPT");

    private QuerySyntax() {}

    /** @throws QueryException if the text is malformed, or past a limit */
    public static QueryContext parse(String text, Dialect dialect) {
        if (text.length() > LONGEST) {
            throw new QueryException(
                    1, "expected a query of at most %s characters, found %s".formatted(LONGEST, text.length()));
        }
        CommonTokenStream tokens = new CommonTokenStream(new QueryLexer(CharStreams.fromString(text)));
        tokens.fill();
        markSubqueries(tokens.getTokens());
        if (dialect == Dialect.LENSES) {
            markForLenses(tokens.getTokens());
        }
        QueryParser parser = new QueryParser(tokens);
        parser.addParseListener(new DepthLimit(QuerySyntax::nests));
        parser.setErrorHandler(new QueryErrorStrategy());
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        try {
            return parser.statement().query();
        } catch (ConfigurationException e) {
            throw QueryException.of(e, position -> position);
        }
    }

    private static void markForLenses(List<Token> tokens) {
        for (int i = 1; i + 1 < tokens.size(); i++) {
            CommonToken token = (CommonToken) tokens.get(i);
            if (token.getType() == QueryLexer.DOUBLE_QUOTED) {
                throw new QueryException(
                        position(token),
                        "Lenses reads double quotes as text, and Stagecraft as a name; write '"
                                + unquote(token).replace("'", "''") + "' for text, or put a name in backticks");
            }
            if (tokens.get(i - 1).getType() == QueryLexer.SELECT
                    && upperCase(token).equals("STREAM")) {
                token.setType(QueryParser.STREAM);
            }
            // The fields of the value are the columns.
            if (upperCase(token).equals("_VALUE") && tokens.get(i + 1).getText().equals(".")) {
                token.setChannel(Token.HIDDEN_CHANNEL);
                ((CommonToken) tokens.get(i + 1)).setChannel(Token.HIDDEN_CHANNEL);
            }
        }
    }

    private static void markSubqueries(List<Token> tokens) {
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i + 1 < tokens.size(); i++) {
            Token next = tokens.get(i + 1);
            if (tokens.get(i).getText().equals("(")) {
                open.push(i);
                if (upperCase(next).equals("VALUES")
                        && tokens.get(i + 2).getText().equals("(")) {
                    throw new QueryException(
                            position(next),
                            "there is no VALUES here: read constant rows from a file or a topic, or write IN (1, 2)");
                }
                if (next.getType() == QueryLexer.SELECT || next.getType() == QueryLexer.WITH) {
                    ((CommonToken) tokens.get(i)).setType(QueryParser.SUBQUERY);
                }
            } else if (tokens.get(i).getText().equals(")") && !open.isEmpty()) {
                int start = open.pop();
                // As in ((SELECT ...) UNION ALL (SELECT ...)).
                if (tokens.get(start).getType() == QueryParser.SUBQUERY
                        && Objects.equals(open.peek(), start - 1)
                        && AFTER_A_QUERY.contains(upperCase(next))) {
                    ((CommonToken) tokens.get(start - 1)).setType(QueryParser.SUBQUERY);
                }
            }
        }
    }

    /** The character at which a tree or a token starts, from 1. */
    public static int position(ParserRuleContext tree) {
        return Syntax.position(tree);
    }

    public static int position(Token token) {
        return Syntax.position(token);
    }

    public static String upperCase(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    /** The text of a name or a string, without its quotes. */
    public static String unquote(Token token) {
        String text = token.getText();
        String quote = text.substring(0, 1);
        return "'`\"".contains(quote) ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
    }

    /** The name of a step, which may have hyphens and an output. */
    public static String stepName(ParseTree tree) {
        return tree instanceof TerminalNode node
                ? unquote(node.getSymbol())
                : IntStream.range(0, tree.getChildCount())
                        .mapToObj(i -> stepName(tree.getChild(i)))
                        .collect(joining());
    }

    /** The one part of a kind that the tree consists of, parentheses aside; otherwise null. */
    public static <T extends ParseTree> @Nullable T sole(ParseTree tree, Class<T> kind) {
        ParseTree inner = tree;
        while (!kind.isInstance(inner) || inParentheses(inner) != null) {
            if (inner instanceof PrimaryContext primary && primary.expression() != null) {
                inner = primary.expression();
            } else if (inner.getChildCount() == 1) {
                inner = inner.getChild(0);
            } else {
                return null;
            }
        }
        return kind.cast(inner);
    }

    /** What is between the parentheses, where the tree is nothing else; otherwise null. */
    public static QueryParser.@Nullable ExpressionContext inParentheses(ParseTree tree) {
        ParseTree inner = tree;
        while (inner.getChildCount() == 1) {
            inner = inner.getChild(0);
        }
        return inner instanceof PrimaryContext primary ? primary.expression() : null;
    }

    /** The parts of a kind, in the text's order. */
    public static <T> List<T> find(ParseTree tree, Class<T> kind, boolean inSubqueries) {
        List<T> found = new ArrayList<>();
        Deque<ParseTree> left = new ArrayDeque<>(List.of(tree));
        while (!left.isEmpty()) {
            ParseTree next = left.pop();
            if (kind.isInstance(next)) {
                found.add(kind.cast(next));
            }
            if (inSubqueries || !(next instanceof QueryParser.SubqueryContext)) {
                for (int i = next.getChildCount() - 1; i >= 0; i--) {
                    left.push(next.getChild(i));
                }
            }
        }
        return found;
    }

    private static boolean nests(ParserRuleContext rule) {
        return rule instanceof ExpressionContext
                || rule instanceof AngledContext
                || rule instanceof SubqueryContext
                || rule instanceof RelationContext;
    }
}
