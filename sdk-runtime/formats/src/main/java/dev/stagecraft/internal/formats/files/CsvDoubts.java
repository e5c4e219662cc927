package dev.stagecraft.internal.formats.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stagecraft.api.BadValueException;
import java.util.regex.Pattern;

/**
 * Notices the signs that a table has another syntax than the one it is read with, and says which option settles it. A
 * plain sign makes the row bad. One that ordinary text could also have gives a warning.
 */
final class CsvDoubts {
    static final String IF_NO_ESCAPES = "if the file has no escapes, set escape: none (--escape)";
    static final String IF_NO_QUOTES = "if quotes are plain text in this file, set quote: none (--quote)";
    static final String WHICH_QUOTE = IF_NO_QUOTES + ", and otherwise quote: '\"'";

    private static final String IF_ESCAPED_TEXT = "if backslashes escape and quotes are plain text, as in PostgreSQL's "
            + "and MySQL's text formats, set escape: '\\' and quote: none (--escape, --quote)";
    private static final String IF_ESCAPED_QUOTES = "if a backslash escapes inside quotes, set escape: '\\' (--escape)";
    private static final String ONE_LINE_END =
            "with escapes and no quotes, every row must end with the same line break as the header";
    private static final Pattern ESCAPED_BOUNDARY = Pattern.compile("\\\\(?:[,;|\\t]|$)");

    private CsvDoubts() {}

    /** @param mayBeText whether the cell's column takes any text */
    static void check(CsvField field, boolean mayBeText, CsvDialect dialect, FileWarnings warnings) {
        CsvSyntax syntax = dialect.syntax();
        String written = field.written();
        boolean tabs = dialect.separator() == '\t';
        if (field.quoted()) {
            if (dialect.mayHaveBareQuotes() && (syntax.marksNulls() || syntax.escape() != CsvSyntax.NONE)) {
                throw new BadValueException(
                        "the cell is in quotes, which databases seldom put between tabs; " + WHICH_QUOTE);
            }
            if (!syntax.statesEscape() && CsvEscapes.looksEscaped(field) && written.indexOf(syntax.quote()) < 0) {
                warnings.warn("backslashes are read as text; " + IF_ESCAPED_QUOTES + ", and otherwise escape: none");
            }
        } else if (written.endsWith("\r")) {
            warnings.warn("a carriage return at the end of a cell is read as text; " + ONE_LINE_END);
        } else if (syntax.nullMarker() == null && isUsualNullMarker(written)) {
            raise(
                    !mayBeText || written.equals("\\N"),
                    written + " could be null or text; " + ifNull(written)
                            + ", and otherwise nullMarker: "
                            + (written.equals("NULL") ? "'\\N' if that is the file's marker, or none" : "none")
                            + (tabs && !syntax.statesEscape() ? "; " + IF_ESCAPED_TEXT : ""),
                    warnings);
        } else if (!syntax.statesEscape() && CsvEscapes.looksEscaped(field)) {
            warnings.warn("backslashes are read as text; " + IF_ESCAPED_TEXT + ", and otherwise escape: none");
        } else if (!syntax.statesQuote() && written.indexOf(syntax.escape()) >= 0) {
            throw new BadValueException(
                    "an escape outside quotes counts only in a file that has no quotes; " + WHICH_QUOTE);
        } else if (!syntax.statesQuote() && written.length() > 1 && written.startsWith("'") && written.endsWith("'")) {
            raise(
                    !mayBeText,
                    "apostrophes around a cell are read as text; if they are its quotes, set quote: \"'\" (--quote), "
                            + "and otherwise quote: '\"'",
                    warnings);
        }
    }

    private static void raise(boolean plain, String doubt, FileWarnings warnings) {
        if (plain) {
            throw new BadValueException(doubt);
        }
        warnings.warn(doubt);
    }

    static boolean isUsualNullMarker(String text) {
        return text.equals("\\N") || text.equals("NULL");
    }

    static String ifNull(String marker) {
        return "if it means null, set nullMarker: '" + marker + "' (--null-marker)";
    }

    /** What to add to the complaint about a row that cannot be split as it should; empty if no option is likely to help. */
    static String adviceOn(byte[] row, CsvDialect dialect) {
        CsvSyntax syntax = dialect.syntax();
        String text = new String(row, ISO_8859_1);
        StringBuilder advice = new StringBuilder();
        boolean quotes = text.indexOf(syntax.quote()) >= 0;
        if (!syntax.statesEscape() && quotes && text.contains("\\" + (char) syntax.quote())) {
            advice.append("; ").append(IF_ESCAPED_QUOTES);
        }
        if (!syntax.isEscapedText()
                && (ESCAPED_BOUNDARY.matcher(text).find() || (dialect.separator() == '\t' && text.contains("\\")))) {
            advice.append("; ").append(IF_ESCAPED_TEXT);
        } else if (!syntax.statesQuote() && quotes) {
            advice.append("; ").append(IF_NO_QUOTES);
        } else if (!syntax.statesQuote() && (text.startsWith("'") || text.contains(dialect.separator() + "'"))) {
            advice.append("; if apostrophes are the quotes, set quote: \"'\" (--quote)");
        }
        if (syntax.isEscapedText() && (text.contains("\n") || text.contains("\r"))) {
            advice.append("; ").append(ONE_LINE_END);
        }
        return advice.toString();
    }
}
