package dev.stagecraft.stages.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.StageContext;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** For a column whose values pass as text. */
final class TextCodec extends ColumnCodec {
    private static final Pattern UUID_DIGITS =
            Pattern.compile("(\\p{XDigit}{8})(\\p{XDigit}{4})(\\p{XDigit}{4})(\\p{XDigit}{4})(\\p{XDigit}{12})");
    private static final Pattern UUID_MARKS = Pattern.compile("^\\{|-|}$");

    private final boolean uuid;

    TextCodec(DatabaseColumn column, DataType attrType, StageContext context) {
        super(column, DataType.STRING, attrType, context);
        this.uuid = column.is("uuid");
    }

    @Override
    public Condition condition(String name) {
        if (column.product() == Product.ORACLE && column.isPadded()) {
            // Oracle pads neither side when it compares a CHAR with a parameter, and how many spaces a value has
            // depends on
            // its charset. The range lets an index find every padding. The dots are there since '' is null.
            return new Condition(
                    "%1$s BETWEEN ? AND ? || RPAD(' ', %2$s) AND RTRIM(%1$s) || '.' = RTRIM(?) || '.'"
                            .formatted(name, Math.max(1, column.precision())),
                    3);
        }
        // H2 fails for text that is none of an enum's labels.
        return super.condition(
                column.product() == Product.H2 && column.isEnum() ? "CAST(" + name + " AS VARCHAR)" : name);
    }

    @Override
    public Object encode(Object value) {
        String text = (String) requireNonNull(super.encode(value));
        if (uuid) {
            return asUuid(text);
        }
        if (!column.isPadded()) {
            return text;
        }
        String unpadded = withoutPadding(text);
        return unpadded.isEmpty() && column.product() == Product.ORACLE ? " " : unpadded;
    }

    /** Only spaces pad; a tab at the end counts. */
    static String withoutPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private static String asUuid(String text) {
        Matcher digits = UUID_DIGITS.matcher(UUID_MARKS.matcher(text).replaceAll(""));
        if (!digits.matches()) {
            throw new BadValueException("expected a UUID, which has 32 hexadecimal digits");
        }
        return digits.replaceFirst("$1-$2-$3-$4-$5").toLowerCase(Locale.ROOT);
    }
}
