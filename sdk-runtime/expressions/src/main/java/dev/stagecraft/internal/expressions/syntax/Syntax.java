package dev.stagecraft.internal.expressions.syntax;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.expressions.syntax.SqlParser.AngledContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.ExpressionContext;
import dev.stagecraft.internal.expressions.syntax.SqlParser.PrimaryContext;
import dev.stagecraft.internal.expressions.terms.Limits;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Parses an expression, and reads the parts of its tree. */
public final class Syntax {
    private Syntax() {}

    /** The tree of an expression; malformed text, or text past a limit, is a {@link ConfigurationException}. */
    public static ExpressionContext parse(String text) {
        return parserOf(text).whole().expression();
    }

    /** Like {@link #parse}, for one call of an aggregate function. */
    public static SqlParser.AggregateContext parseAggregate(String text) {
        return parserOf(text).aggregate();
    }

    private static SqlParser parserOf(String text) {
        if (text.length() > Limits.EXPRESSION_LENGTH) {
            throw new ConfigurationException("expected an expression of at most %s characters, found %s"
                    .formatted(Limits.EXPRESSION_LENGTH, text.length()));
        }
        SqlParser parser = new SqlParser(new CommonTokenStream(new SqlLexer(CharStreams.fromString(text))));
        parser.addParseListener(
                new DepthLimit(rule -> rule instanceof ExpressionContext || rule instanceof AngledContext));
        parser.setErrorHandler(new SyntaxErrorStrategy());
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        return parser;
    }

    /** The character at which a token starts, from 1. */
    public static int position(Token token) {
        return token.getStartIndex() + 1;
    }

    public static int position(ParserRuleContext tree) {
        return position(tree.getStart());
    }

    /** The tree as it was typed, with its spaces. */
    public static String source(ParserRuleContext tree) {
        Token start = tree.getStart();
        return start.getInputStream()
                .getText(Interval.of(start.getStartIndex(), tree.getStop().getStopIndex()));
    }

    /** The text of a name or a string, without its quotes. */
    public static String unquote(Token token) {
        String text = token.getText();
        return switch (token.getType()) {
            case SqlLexer.STRING, SqlLexer.BACKTICKED, SqlLexer.DOUBLE_QUOTED -> {
                String quote = text.substring(0, 1);
                yield text.substring(1, text.length() - 1).replace(quote + quote, quote);
            }
            default -> text;
        };
    }

    /** The one operand that the tree consists of, parentheses aside; null if it has an operator. */
    public static @Nullable PrimaryContext soleOperand(ParseTree tree) {
        if (tree instanceof PrimaryContext primary) {
            return primary.expression() == null ? primary : soleOperand(primary.expression());
        }
        return tree.getChildCount() == 1 ? soleOperand(tree.getChild(0)) : null;
    }

    /** What is between the parentheses, where the tree is nothing else; otherwise null. */
    public static @Nullable ExpressionContext parenthesised(ParseTree tree) {
        if (tree instanceof PrimaryContext primary) {
            return primary.expression();
        }
        return tree.getChildCount() == 1 ? parenthesised(tree.getChild(0)) : null;
    }

    /** Whether the whole expression is more than this tree, parentheses aside. */
    public static boolean isUnderAnOperator(ParseTree tree) {
        ParseTree parent = tree.getParent();
        if (parent instanceof SqlParser.WholeContext) {
            return false;
        }
        return (parent.getChildCount() > 1 && !(parent instanceof PrimaryContext)) || isUnderAnOperator(parent);
    }

    /** The one name that the tree consists of, or null. */
    public static @Nullable Token soleName(ParseTree tree) {
        PrimaryContext operand = soleOperand(tree);
        return operand != null && operand.name() != null && operand.getChildCount() == 1 ? operand.getStart() : null;
    }
}
