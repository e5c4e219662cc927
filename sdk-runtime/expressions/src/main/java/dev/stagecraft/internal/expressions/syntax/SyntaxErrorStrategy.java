package dev.stagecraft.internal.expressions.syntax;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Problems;
import java.util.Map;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Stops at the first token that does not fit, and says in plain words what would have. */
public class SyntaxErrorStrategy extends DefaultErrorStrategy {
    private static final Map<String, String> CLOSERS =
            Map.of("'", "a closing quote", "\"", "a closing double quote", "`", "a closing backtick");
    private static final Map<String, String> HINTS = Map.of(
            "=", "equality is a single =",
            "&", "write AND",
            "|", "write OR, or || to join text",
            "!", "write NOT",
            "?", "write CASE WHEN ... THEN ... ELSE ... END",
            ":", "write CAST(value AS type) to convert, or name := value in a STRUCT",
            "\u2018", "text goes in straight single quotes",
            "\u2019", "text goes in straight single quotes",
            "\u201C", "text goes in straight single quotes");

    /** Reports a stray token where it stands, while every rule that could go on from there is still open. */
    @Override
    public void sync(Parser parser) {
        int next = parser.getCurrentToken().getType();
        IntervalSet withinRule = parser.getExpectedTokensWithinCurrentRule();
        if (!withinRule.contains(next) && !withinRule.contains(Token.EPSILON)) {
            throw problem(parser);
        }
    }

    @Override
    public void reportError(Parser parser, RecognitionException e) {
        throw problem(parser);
    }

    @Override
    public Token recoverInline(Parser parser) {
        throw problem(parser);
    }

    private ConfigurationException problem(Parser parser) {
        Token token = parser.getCurrentToken();
        String text = token.getText();
        int position = Syntax.position(token);
        String closer = token.getType() == parser.getTokenType("OPEN_COMMENT") ? "*/" : CLOSERS.get(text);
        if (closer != null) {
            return Problems.expected(closer + " for what opens", position, "the end");
        }
        IntervalSet expected = parser.getExpectedTokens();
        String found = token.getType() == Token.EOF ? "the end" : Values.describe(text);
        return Problems.expected(describe(parser, expected), position, found, hintFor(parser, expected));
    }

    /** A likely fix for the current token, or the empty text. */
    protected String hintFor(Parser parser, IntervalSet expected) {
        Token token = parser.getCurrentToken();
        int name = parser.getTokenType("NAME");
        boolean isKeyword =
                token.getType() != name && Character.isLetter(token.getText().charAt(0));
        return isKeyword && expected.contains(name)
                ? "if that is a name, put it in backticks"
                : HINTS.getOrDefault(token.getText(), "");
    }

    protected String describe(Parser parser, IntervalSet expected) {
        if (expected.contains(Token.EOF)) {
            return "an operator or the end";
        }
        if (expected.contains(SqlLexer.OTHER)) {
            return "the rest of the type";
        }
        if (expected.contains(SqlLexer.NAME) && expected.contains(SqlLexer.NUMBER)) {
            return "a value";
        }
        if (expected.contains(SqlLexer.NAME)) {
            return parser.getContext().getParent() instanceof SqlParser.AccessorContext ? "a name" : "a name or a type";
        }
        return Problems.anyOf(
                expected.toList().stream().map(type -> spell(parser, type)).toList());
    }

    protected static String spell(Parser parser, int tokenType) {
        String name = parser.getVocabulary().getDisplayName(tokenType).replace("'", "");
        return switch (name) {
            case "STRING" -> "text in single quotes";
            case "NUMBER" -> "a number";
            default -> Character.isLetter(name.charAt(0)) ? name : '"' + name + '"';
        };
    }
}
