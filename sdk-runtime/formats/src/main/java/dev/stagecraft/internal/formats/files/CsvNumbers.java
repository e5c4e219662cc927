package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.values.Notation;
import java.util.regex.Pattern;

/** Knows the valid numbers that a spreadsheet may have meant otherwise. */
final class CsvNumbers {
    private static final Pattern MAYBE_THOUSANDS = Pattern.compile("\\s*[-+\u2212]?[1-9]\\d{0,2}\\.\\d{3}\\s*");
    private static final Pattern SHORTENED = Pattern.compile("\\s*-?\\d([.,]\\d+)?E\\+\\d\\d\\s*");

    private CsvNumbers() {}

    static void refuseDoubtful(String column, DataType type, String cell, CsvDialect dialect, Notation notation) {
        Kind kind = type.getKind();
        boolean whole = kind == Kind.INT || kind == Kind.LONG || (kind == Kind.DECIMAL && type.getScale() == 0);
        boolean fractional = kind == Kind.FLOAT || kind == Kind.DOUBLE || (kind == Kind.DECIMAL && type.getScale() < 3);
        if (notation.decimalMark() == null
                && ((whole && MAYBE_THOUSANDS.matcher(cell).matches())
                        || (fractional && mayBeGrouped(cell, dialect)))) {
            throw new BadValueException(
                    column,
                    "the point in " + Values.describe(cell) + " could group thousands, which is never guessed; "
                            + "set the option decimalMark (--decimal-mark) to comma or point");
        }
        if (whole && SHORTENED.matcher(cell).matches()) {
            throw new BadValueException(
                    column,
                    Values.describe(cell)
                            + " is how a spreadsheet shortens a long number; save it with all its digits");
        }
    }

    /** Semicolons are the mark of a locale whose point groups thousands. */
    static boolean mayBeGrouped(String cell, CsvDialect dialect) {
        return dialect.separator() == ';' && MAYBE_THOUSANDS.matcher(cell).matches();
    }
}
