package dev.stagecraft.internal.formats.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a table's rows and cells are set apart.
 *
 * @param padded whether spaces around a cell are layout rather than text
 * @param lineEnd the only line break that ends a row, or empty if any does
 */
record CsvDialect(char separator, boolean padded, CsvSyntax syntax, String lineEnd) {
    static final int UNCLOSED = -1;

    /** The ways to read a header. */
    static List<CsvDialect> forHeaders(CsvSyntax syntax) {
        return Stream.of(',', ';', '\t', '|')
                .map(separator -> forHeader(separator, syntax))
                .toList();
    }

    /** Spaces never count in a header. */
    static CsvDialect forHeader(char separator, CsvSyntax syntax) {
        return new CsvDialect(separator, true, syntax, "");
    }

    /**
     * For the rows under the header at the window's start. They are padded if it has a space after every separator. In
     * escaped text they end as it does, since MySQL escapes no other line break than the one that ends its rows.
     */
    CsvDialect forRowsUnder(ByteWindow window, int length) throws IOException {
        byte[] header = window.copy(length);
        int[] separators = IntStream.range(0, header.length - 1)
                .filter(at -> header[at] == separator)
                .toArray();
        return new CsvDialect(
                separator,
                separators.length > 0 && Arrays.stream(separators).allMatch(at -> header[at + 1] == ' '),
                syntax,
                syntax.isEscapedText()
                        ? new String(window.copy(length, length + lineEndAt(window, length)), ISO_8859_1)
                        : "");
    }

    /** The length of the line break that would end a row this far into the window, or 0. */
    int lineEndAt(ByteWindow window, int at) throws IOException {
        if (lineEnd.isEmpty()) {
            int next = window.peek(at);
            return !ByteWindow.isLineBreak(next) ? 0 : next == '\r' && window.peek(at + 1) == '\n' ? 2 : 1;
        }
        for (int i = 0; i < lineEnd.length(); i++) {
            if (window.peek(at + i) != lineEnd.charAt(i)) {
                return 0;
            }
        }
        return lineEnd.length();
    }

    /** Moves to the next row, if there is one. In escaped text, a line of spaces and tabs is a row. */
    boolean skipToRow(ByteWindow window) throws IOException {
        if (!syntax.isEscapedText()) {
            return window.skipBlankLines();
        }
        for (int length = lineEndAt(window, 0); length > 0; length = lineEndAt(window, 0)) {
            window.skip(length);
            window.skipByteOrderMark();
        }
        return window.peek(0) != ByteWindow.END;
    }

    /** Moves past the end of the last row, and says whether another follows. */
    boolean skipLineEnd(ByteWindow window) throws IOException {
        window.skip(lineEndAt(window, 0));
        return window.peek(0) != ByteWindow.END;
    }

    /** Whether a row is no data: a spreadsheet's empty one, or in escaped text PostgreSQL's mark of the end. */
    boolean isFiller(byte[] row) {
        return syntax.isEscapedText() ? row.length == 2 && row[0] == '\\' && row[1] == '.' : isEmpty(row);
    }

    /** Databases and logs write tabs between cells, and quote nothing. */
    boolean mayHaveBareQuotes() {
        return separator == '\t' && !syntax.statesQuote();
    }

    /** Whether a row with line breaks inside quotes could as well be several rows of so many cells. */
    boolean mayBeSeveralRows(byte[] row, int cells) {
        if (!mayHaveBareQuotes()
                || cells == 1
                || IntStream.range(0, row.length).noneMatch(at -> ByteWindow.isLineBreak(row[at]))) {
            return false;
        }
        return new String(row, ISO_8859_1)
                .lines()
                .filter(line -> !line.isEmpty())
                .allMatch(line ->
                        line.chars().filter(letter -> letter == separator).count() == cells - 1);
    }

    /** The length of the row at the window's start, with the line breaks inside quotes, or {@link #UNCLOSED}. */
    int rowLength(ByteWindow window) throws IOException {
        return rowEnd(window, 0, Integer.MAX_VALUE);
    }

    /** Where the row that starts this far into the window ends. It is {@link #UNCLOSED} also if quoted at the horizon. */
    int rowEnd(ByteWindow window, int from, int horizon) throws IOException {
        boolean quoted = false;
        // True at a cell's start, and after a closing quote, where another one makes a doubled quote.
        boolean mayOpen = true;
        for (int at = from; ; at++) {
            int next = window.peek(at);
            if (next == ByteWindow.END || (quoted && at > horizon)) {
                return quoted ? UNCLOSED : at;
            }
            if (next == syntax.escape() && (quoted || syntax.isEscapedText())) {
                at += window.peek(at + 1) == ByteWindow.END ? 0 : 1;
            } else if (quoted) {
                quoted = next != syntax.quote();
            } else if (ByteWindow.isLineBreak(next) && lineEndAt(window, at) > 0) {
                return at;
            } else if (next == syntax.quote() && mayOpen) {
                quoted = true;
            } else {
                mayOpen = next == separator || (mayOpen && padded && next == ' ');
            }
        }
    }

    /** Whether a row is only separators, spaces and empty quotes, as a spreadsheet saves an empty one. */
    boolean isEmpty(byte[] row) {
        for (int i = 0; i < row.length; i++) {
            boolean emptyQuotes = row[i] == syntax.quote()
                    && (i == 0 || row[i - 1] == separator || (padded && row[i - 1] == ' '))
                    && i + 1 < row.length
                    && row[i + 1] == syntax.quote();
            if (emptyQuotes) {
                i++;
            } else if (row[i] != separator && !ByteWindow.isWhitespace(row[i])) {
                return false;
            }
        }
        return true;
    }

    /** A row's cells as text, where nothing stands for null. */
    List<String> cells(byte[] row) {
        return CsvTokenizer.fieldsOf(row, this).stream()
                .map(field -> syntax.isNull(field) ? field.written() : CsvEscapes.textOf(field, syntax))
                .toList();
    }
}
