package dev.stagecraft.stages.internal.jdbc;

import java.util.regex.Pattern;
import java.util.regex.Matcher;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import dev.stagecraft.api.BadValueException;
import static java.util.Objects.requireNonNullElse;
/** Refuses the values that MySQL and MariaDB change without an error, even in strict mode. */
final class MySqlLimits {
    private static final Pattern TYPE = Pattern.compile("(\\w*)(?:\\((\\d+)(?:,(\\d+))?\\))?.*", Pattern.DOTALL);
    private static final Pattern NUMBER = Pattern.compile("\\s*[+-]?\\d+\\s*");

    private final ColumnDefinition column;
    private final String kind;
    private final int length;
    private final int scale;

    MySqlLimits(ColumnDefinition column) {
        Matcher type = TYPE.matcher(column.declaredType());
        this.column = column;
        this.kind = type.matches() ? type.group(1) : "";
        this.length = Integer.parseInt(requireNonNullElse(type.group(2), "-1"));
        this.scale = Integer.parseInt(requireNonNullElse(type.group(3), "-1"));
    }

    void check(@Nullable Object value) {
        String change = changeOf(value);
        if (change != null) {
            throw new BadValueException("the column is " + column.declaredType() + ", and would " + change);
        }
    }

    private @Nullable String changeOf(@Nullable Object value) {
        if (value == null) {
            return kind.equals("timestamp") && !column.nullable() ? "take the current time for a null" : null;
        }
        if (value instanceof byte[] bytes) {
            return kind.equals("binary") && bytes.length < length ? "fill the value up with zeros" : null;
        }
        if (value instanceof Double number && scale >= 0) {
            BigDecimal digits = new BigDecimal(kind.equals("float") ? Float.toString(number.floatValue()) : number.toString());
            return digits.stripTrailingZeros().scale() > scale ? "round " + digits : null;
        }
        return value instanceof String text ? changeOfText(text) : null;
    }

    private @Nullable String changeOfText(String text) {
        return switch (kind) {
            case "varchar" ->
                text.endsWith(" ") && text.codePointCount(0, text.length()) > length ? "cut spaces off the value" : null;
            case "enum", "set" ->
                NUMBER.matcher(text).matches() && !column.declaredType().contains("'" + text + "'")
                        ? "take " + text + " for the position of a label"
                        : null;
            default -> null;
        };
    }
}
