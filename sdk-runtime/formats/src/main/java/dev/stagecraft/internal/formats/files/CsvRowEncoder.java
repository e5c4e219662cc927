package dev.stagecraft.internal.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.values.Containers;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Texts;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes objects as rows. Null is an empty cell, empty text a pair of quotes, and a nested value JSON text. */
final class CsvRowEncoder {
    private static final Logger LOG = LoggerFactory.getLogger(CsvRowEncoder.class);

    /** Spreadsheets take the full-width signs too, and some skip spaces first. */
    private static final Pattern FORMULA_START = Pattern.compile("[\\t\\r\\n]|\\h*+[-+=@－＋＝＠]");

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d++(?:[.,]\\d++)?(?:[eE][-+]?\\d++)?");

    /** Every usual separator is quoted, since a spreadsheet splits at the one of its own locale. */
    private static final String NEEDS_QUOTES = "\",;\t|\r\n\uFEFF";

    private final List<String> columns;
    private final Map<String, Integer> positions = new HashMap<>();
    private final CsvStyle style;
    private final WhenAbsent whenAbsent;
    private boolean warned;

    CsvRowEncoder(List<String> columns, CsvStyle style, WhenAbsent whenAbsent) {
        this.columns = List.copyOf(columns);
        this.style = style;
        this.whenAbsent = whenAbsent;
        columns.forEach(column -> positions.put(column, positions.size()));
    }

    String header() {
        return columns.isEmpty() ? "" : row(columns.stream().map(this::cell).toArray(String[]::new)) + "\n";
    }

    byte[] encode(@Nullable Object value) {
        if (columns.isEmpty()) {
            throw new BadValueException("no record has a field, and a table needs a column");
        }
        String[] cells = new String[columns.size()];
        Arrays.fill(cells, "");
        if (value instanceof Struct struct) {
            for (int i = 0; i < struct.getSpec().getNoAttrs(); i++) {
                fill(cells, struct.getSpec().getAttr(i).getName(), Containers.valueAt(struct, i));
            }
        } else if (value instanceof Map) {
            Containers.forEachField(value, (name, field) -> fill(cells, name, field));
        } else {
            throw Mismatch.of("an object, for a row of CSV", value);
        }
        return row(cells).getBytes(UTF_8);
    }

    private void fill(String[] cells, String name, @Nullable Object value) {
        Integer position = positions.get(name);
        if (position == null) {
            throw new BadValueException(name, "the header has no such column");
        }
        if (value instanceof Absent && whenAbsent == WhenAbsent.FAIL) {
            throw Mismatch.absent(name);
        }
        try {
            cells[position] = value == null || value instanceof Absent ? "" : cell(value);
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    /** A blank line would be no row at all. */
    private String row(String[] cells) {
        String row = String.join(String.valueOf(style.separator()), cells);
        return row.isEmpty() ? "\"\"" : row;
    }

    private String cell(Object value) {
        String text = Texts.toText(value);
        if (value instanceof Number) {
            return text;
        }
        if (style.guardsFormulas()
                && FORMULA_START.matcher(text).lookingAt()
                && !NUMBER.matcher(text).matches()) {
            warnOnce();
            return quoted("'" + text);
        }
        return needsQuotes(text) ? quoted(text) : text;
    }

    private void warnOnce() {
        if (!warned) {
            warned = true;
            LOG.warn("Some text would run as a formula in a spreadsheet, so in CSV it gets an apostrophe before it");
        }
    }

    private static boolean needsQuotes(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (NEEDS_QUOTES.indexOf(text.charAt(i)) >= 0) {
                return true;
            }
        }
        // Without quotes, a reader would be in doubt whether these are a database's null or escapes.
        return text.isEmpty()
                || text.startsWith(" ")
                || text.endsWith(" ")
                || CsvDoubts.isUsualNullMarker(text)
                || CsvEscapes.looksEscaped(new CsvField(text, false));
    }

    private static String quoted(String text) {
        return '"' + text.replace("\"", "\"\"") + '"';
    }
}
