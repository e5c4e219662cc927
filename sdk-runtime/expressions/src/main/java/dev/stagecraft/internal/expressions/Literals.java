package dev.stagecraft.internal.expressions;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.functions.EncodingFunctions;
import dev.stagecraft.internal.expressions.syntax.SqlLexer;
import dev.stagecraft.internal.expressions.syntax.Syntax;
import dev.stagecraft.internal.expressions.terms.Coercions;
import dev.stagecraft.internal.expressions.terms.Problems;
import dev.stagecraft.internal.expressions.terms.Term;
import java.math.BigDecimal;
import java.util.Locale;
import org.antlr.v4.runtime.Token;

/** Reads constants. */
final class Literals {
    private Literals() {}

    static Term plain(Token token) {
        int position = Syntax.position(token);
        return switch (token.getType()) {
            case SqlLexer.NULL -> Term.untypedNull(position);
            case SqlLexer.STRING -> Term.constant(DataType.STRING, Syntax.unquote(token), position);
            case SqlLexer.NUMBER -> number(token.getText(), position);
            default -> Term.constant(DataType.BOOLEAN, token.getType() == SqlLexer.TRUE, position);
        };
    }

    /** The narrowest of int, long and decimal that holds it, or a double if it has an exponent. */
    static Term number(String text, int position) {
        if (text.contains("e") || text.contains("E")) {
            double value = Double.parseDouble(text);
            if (Double.isInfinite(value)) {
                throw Problems.expected("a number that a double holds", position, Values.describe(text));
            }
            return Term.constant(DataType.DOUBLE, value, position);
        }
        if (text.chars().filter(Character::isDigit).count() > DataType.MAX_PRECISION) {
            throw Problems.expected(
                    "a number of at most " + DataType.MAX_PRECISION + " digits", position, Values.describe(text));
        }
        BigDecimal value = new BigDecimal(text);
        int bits = value.unscaledValue().bitLength();
        if (text.contains(".") || bits >= Long.SIZE) {
            return Term.constant(
                    DataType.decimal(Math.max(value.precision(), value.scale()), value.scale()), value, position);
        }
        return bits < Integer.SIZE
                ? Term.constant(DataType.INT, value.intValue(), position)
                : Term.constant(DataType.LONG, value.longValue(), position);
    }

    /** Such as {@code DATE '2024-02-29'}. */
    static Term typed(Token name, Token text) {
        int position = Syntax.position(name);
        Term content = plain(text);
        DataType type = switch (name.getText().toUpperCase(Locale.ROOT)) {
            case "DATE" -> DataType.DATE;
            case "TIME" -> DataType.TIME;
            case "TIMESTAMP" -> DataType.TIMESTAMP;
            case "LOCAL_TIMESTAMP" -> DataType.LOCAL_TIMESTAMP;
            case "X" -> DataType.BYTES;
            case "INTERVAL" ->
                throw Problems.expected(
                        "a value",
                        position,
                        "an interval",
                        "it can only follow a date or time, as in at + INTERVAL '1' DAY");
            default -> throw Problems.expected("an operator", content.position(), content.describe());
        };
        Term literal = type.equals(DataType.BYTES)
                ? content.convert(type, value -> EncodingFunctions.fromHex((String) value))
                : Coercions.to(content, type);
        if (literal.value() == null) {
            throw Problems.expected("a " + type, content, "");
        }
        return Term.constant(type, literal.value(), position);
    }
}
