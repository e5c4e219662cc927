package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.BadValueException;
import java.util.ArrayList;
import java.util.List;

/** Cuts one row into its cells. */
final class CsvTokenizer {
    /** Six times what a spreadsheet has. */
    private static final int MOST_CELLS = 100_000;

    private final byte[] row;
    private final String text;
    private final CsvDialect dialect;
    private final CsvSyntax syntax;
    private final List<CsvField> fields = new ArrayList<>();
    private int at;

    private CsvTokenizer(byte[] row, CsvDialect dialect) {
        this.row = row;
        this.text = TextEncoding.textOf(row);
        this.dialect = dialect;
        this.syntax = dialect.syntax();
    }

    /** @throws BadValueException if the row is malformed */
    static List<CsvField> fieldsOf(byte[] row, CsvDialect dialect) {
        return new CsvTokenizer(row, dialect).fields();
    }

    private List<CsvField> fields() {
        for (; at <= text.length(); at++) {
            if (fields.size() == MOST_CELLS) {
                throw new BadValueException("the row has more than " + MOST_CELLS + " cells");
            }
            if (dialect.padded()) {
                skipSpaces();
            }
            fields.add(isAt(at, syntax.quote()) ? quoted() : bare());
        }
        return fields;
    }

    private CsvField bare() {
        int start = at;
        boolean escapes = syntax.isEscapedText();
        while (!atCellEnd()) {
            at += escapes && isAt(at, syntax.escape()) && at + 1 < text.length() ? 2 : 1;
        }
        String written = text.substring(start, at);
        return new CsvField(dialect.padded() ? written.trim() : written, false);
    }

    private CsvField quoted() {
        int start = ++at;
        while (!isAt(at, syntax.quote()) || isAt(at + 1, syntax.quote())) {
            if (at >= text.length()) {
                throw malformed("has no closing quote");
            }
            at += isAt(at, syntax.quote()) || isAt(at, syntax.escape()) ? 2 : 1;
        }
        CsvField field = new CsvField(text.substring(start, at++), true);
        skipSpaces();
        if (!atCellEnd()) {
            throw malformed("goes on after its closing quote; a quote inside quotes is written twice");
        }
        return field;
    }

    private void skipSpaces() {
        while (!atCellEnd() && text.charAt(at) <= ' ') {
            at++;
        }
    }

    private boolean atCellEnd() {
        return at == text.length() || text.charAt(at) == dialect.separator();
    }

    private boolean isAt(int index, int mark) {
        return index < text.length() && text.charAt(index) == mark;
    }

    private BadValueException malformed(String problem) {
        return new BadValueException(
                "malformed CSV: cell " + (fields.size() + 1) + " " + problem + CsvDoubts.adviceOn(row, dialect));
    }
}
