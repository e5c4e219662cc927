package dev.stagecraft.internal.cli.convert;

import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.files.Cell;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the columns of a table that are mostly numbers, and become text for a cell such as 1,5 or n/a. */
final class SpoiltColumns {
    private static final Pattern WITH_MARKS = Pattern.compile("-?\\d[\\d\\h'.,]{0,50}[.,]\\d{1,50}");

    /** Such as 0012 or +44, which say that the column is meant as text. */
    private static final Pattern CODE = Pattern.compile("[0+]\\d+");

    /** 01.02.2024 and 10.0.0.1 are no numbers with either mark. */
    private static final Pattern BADLY_GROUPED = Pattern.compile("[\\h'.,](\\d{0,2}|\\d{4,})[\\h'.,]");

    private final Map<Object, Column> columns = new LinkedHashMap<>();

    private static final class Column {
        long numbers;
        long others;
        boolean codes;

        @Nullable
        String cause;
    }

    void add(Map<?, ?> row) {
        row.forEach((name, value) -> {
            if (value instanceof Cell cell) {
                add(columns.computeIfAbsent(name, unused -> new Column()), cell);
            }
        });
    }

    List<String> warnings() {
        return columns.entrySet().stream()
                .filter(entry -> entry.getValue().cause != null
                        && !entry.getValue().codes
                        && entry.getValue().numbers > entry.getValue().others)
                .map(entry -> "the column %s is read as text, because of %s"
                        .formatted(Values.describe(entry.getKey()), entry.getValue().cause))
                .toList();
    }

    private static void add(Column column, Cell cell) {
        String text = cell.text();
        if (cell.literal() instanceof Number) {
            column.numbers++;
        } else if (!text.isBlank()) {
            boolean marked = WITH_MARKS.matcher(text).matches()
                    && !BADLY_GROUPED.matcher(text).find();
            column.numbers += marked ? 1 : 0;
            column.others += marked ? 0 : 1;
            column.codes |= CODE.matcher(text).matches();
            if (column.cause == null) {
                column.cause =
                        Values.describe(text) + (marked ? "; --decimal-mark says how to read it as a number" : "");
            }
        }
    }
}
