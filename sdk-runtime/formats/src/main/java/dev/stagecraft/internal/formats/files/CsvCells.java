package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Says what the cells under one header stand for. */
record CsvCells(CsvDialect dialect, ReadOptions options) {
    /** SQL Server's bcp writes empty text so, since its empty cell is null. */
    private static final CsvField BCP_EMPTY_TEXT = new CsvField("\0", false);

    /** What is to be converted to a type: null, text, or a boolean. */
    @Nullable
    Object valueOf(String column, CsvField field, DataType type) {
        Kind kind = type.getKind();
        String text = textOf(column, field, kind == Kind.STRING || kind == Kind.JSON);
        if (text == null) {
            return null;
        }
        CsvNumbers.refuseDoubtful(column, type, text, dialect, options.rules().notation());
        return kind == Kind.BOOLEAN ? truthOf(text) : text;
    }

    @Nullable
    String textOf(String column, CsvField field) {
        return textOf(column, field, true);
    }

    private @Nullable String textOf(String column, CsvField field, boolean mayBeText) {
        CsvSyntax syntax = dialect.syntax();
        if (syntax.isNull(field)) {
            return null;
        }
        if (field.written().isEmpty() && !field.quoted()) {
            return options.emptyCells() == EmptyCells.NULL && !syntax.marksNulls() ? null : "";
        }
        try {
            CsvDoubts.check(field, mayBeText, dialect, options.warnings());
            return field.equals(BCP_EMPTY_TEXT) ? "" : CsvEscapes.textOf(field, syntax);
        } catch (BadValueException e) {
            throw e.inField(column);
        }
    }

    /** Databases export a boolean in their own ways. */
    private static Object truthOf(String cell) {
        return switch (cell.strip().toLowerCase(Locale.ROOT)) {
            case "t", "1", "y", "yes" -> true;
            case "f", "0", "n", "no" -> false;
            default -> cell;
        };
    }
}
