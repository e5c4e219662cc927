package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.BadValueException;

/** Undoes the escapes and doubled quotes of a cell. */
final class CsvEscapes {
    /** Those that PostgreSQL and MySQL have. There are no octal ones, since MySQL writes a NUL and "12" as \012. */
    private static final String LETTERS = "0bfnrtvZ";

    private static final String CONTROLS = "\0\b\f\n\r\t\u000b\u001a";

    private CsvEscapes() {}

    static String textOf(CsvField field, CsvSyntax syntax) {
        if (field.quoted()) {
            return unquote(field.written(), syntax);
        }
        return syntax.isEscapedText() ? unescape(field.written(), (char) syntax.escape()) : field.written();
    }

    /** Exporters that quote write a line break as it is, so the escape before a letter is text, as in C:\new. */
    private static String unquote(String written, CsvSyntax syntax) {
        if (written.indexOf(syntax.quote()) < 0 && written.indexOf(syntax.escape()) < 0) {
            return written;
        }
        StringBuilder text = new StringBuilder(written.length());
        for (int at = 0; at < written.length(); at++) {
            char next = written.charAt(at);
            if (next == syntax.quote()) {
                at++;
            } else if (next == syntax.escape()) {
                char escaped = written.charAt(at + 1);
                if (escaped == '0'
                        || escaped == syntax.quote()
                        || escaped == syntax.escape()
                        || ByteWindow.isLineBreak(escaped)) {
                    next = escaped == '0' ? '\0' : escaped;
                    at++;
                }
            }
            text.append(next);
        }
        return text.toString();
    }

    private static String unescape(String written, char escape) {
        if (written.indexOf(escape) < 0) {
            return written;
        }
        StringBuilder text = new StringBuilder(written.length());
        for (int at = 0; at < written.length(); at++) {
            char next = written.charAt(at);
            text.append(next == escape ? escapedAt(written, ++at) : next);
        }
        return text.toString();
    }

    private static char escapedAt(String written, int at) {
        if (at == written.length()) {
            throw new BadValueException("the cell ends in the middle of an escape; " + CsvDoubts.IF_NO_ESCAPES);
        }
        char escaped = written.charAt(at);
        int control = LETTERS.indexOf(escaped);
        if (control < 0 && Character.isLetterOrDigit(escaped)) {
            String sequence = written.substring(at - 1, at + 1);
            throw new BadValueException(sequence + " is no known escape; "
                    + (written.equals(sequence) && escaped == 'N'
                            ? CsvDoubts.ifNull(sequence)
                            : CsvDoubts.IF_NO_ESCAPES));
        }
        return control < 0 ? escaped : CONTROLS.charAt(control);
    }

    /** Whether a cell has backslashes, and a database could have written each of them as an escape. */
    static boolean looksEscaped(CsvField field) {
        String written = field.written();
        int first = written.indexOf('\\');
        if (first < 0) {
            return false;
        }
        String escapable = field.quoted() ? "\\0\r\n" : "\\" + LETTERS;
        for (int at = first; at >= 0; at = written.indexOf('\\', at + 2)) {
            // At the end of a bare cell it would have escaped the separator or the line break.
            if (at + 1 == written.length() ? field.quoted() : escapable.indexOf(written.charAt(at + 1)) < 0) {
                return false;
            }
        }
        return true;
    }
}
