package dev.stagecraft.stages.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses the values for which MySQL and MariaDB give no proper error, even in strict mode. */
final class MySqlLimits {
    private static final Pattern TYPE = Pattern.compile("(\\w*)(?:\\((\\d+)(?:,(\\d+))?\\))?.*", Pattern.DOTALL);
    private static final Pattern NUMBER = Pattern.compile("\\s*[+-]?\\d+\\s*");

    /** A number or two quotes, and the column's name a few times. */
    private static final int BYTES_AROUND_A_VALUE = 300;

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

    /** The server hangs up on a larger statement, which looks like an outage. Connector/J sends bytes in hexadecimal. */
    static void requireWithinPacket(List<@Nullable Object> row, long packetBytes) {
        long bytes = 0;
        for (Object value : row) {
            bytes += BYTES_AROUND_A_VALUE
                    + (value instanceof byte[] binary
                            ? 2L * binary.length
                            : value instanceof String text ? bytesOf(text) : 0);
        }
        if (bytes > packetBytes) {
            throw new BadValueException("the row can take %s bytes to send, and the database's max_allowed_packet is %s"
                    .formatted(bytes, packetBytes));
        }
    }

    /** In UTF-8, with its escapes. */
    private static long bytesOf(String text) {
        long bytes = 0;
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            boolean escaped = unit < ' ' || unit == '\'' || unit == '"' || unit == '\\';
            bytes += unit < 0x80 && !escaped ? 1 : unit < 0x800 || Character.isSurrogate(unit) ? 2 : 3;
        }
        return bytes;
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
            BigDecimal digits =
                    new BigDecimal(kind.equals("float") ? Float.toString(number.floatValue()) : number.toString());
            return digits.stripTrailingZeros().scale() > scale ? "round " + digits : null;
        }
        return value instanceof String text ? changeOfText(text) : null;
    }

    private @Nullable String changeOfText(String text) {
        return switch (kind) {
            case "varchar" ->
                text.endsWith(" ") && text.codePointCount(0, text.length()) > length
                        ? "cut spaces off the value"
                        : null;
            case "enum", "set" ->
                NUMBER.matcher(text).matches() && !column.declaredType().contains("'" + text + "'")
                        ? "take " + text + " for the position of a label"
                        : null;
            default -> null;
        };
    }
}
