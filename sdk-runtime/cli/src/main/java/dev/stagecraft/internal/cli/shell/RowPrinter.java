package dev.stagecraft.internal.cli.shell;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.cli.display.Printable;
import dev.stagecraft.internal.formats.values.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints the rows of one result to standard output. */
public final class RowPrinter {
    /** What marks a row that is gone. */
    static final String DELETE = "_delete";

    private static final int MOST_HELD = 1000;
    private static final int WIDEST_PADDED = 60;

    public enum Form {
        TABLE,
        JSON
    }

    private final Form form;
    private final List<String> columns;
    private final int[] widths;

    /** A table's rows wait, so that its columns can be as wide as they need. */
    private final List<List<String>> held = new ArrayList<>();

    private boolean hasHeader;

    RowPrinter(Form form, List<String> columns) {
        this.form = form;
        this.columns = columns;
        this.widths = new int[columns.size()];
    }

    void print(Map<String, @Nullable Object> row) {
        if (form == Form.JSON) {
            System.out.println(Printable.of(Json.write(row)));
            return;
        }
        List<String> cells = new ArrayList<>(
                columns.stream().map(column -> textOf(row.get(column))).toList());
        Map<String, @Nullable Object> others = new LinkedHashMap<>(row);
        others.keySet().removeAll(columns);
        if (others.remove(DELETE) != null) {
            cells.add("(deleted)");
        } else if (!others.isEmpty()) {
            cells.add(textOf(others));
        }
        held.add(cells);
        if (held.size() == MOST_HELD) {
            flush();
        }
    }

    /** Called when no more rows are at hand. */
    void flush() {
        if (!held.isEmpty()) {
            end();
        }
    }

    /** Even a result without rows has its header. */
    void end() {
        if (form == Form.TABLE) {
            List<String> header = columns.stream().map(RowPrinter::textOf).toList();
            Stream.concat(Stream.of(header), held.stream())
                    .forEach(cells -> Arrays.setAll(
                            widths,
                            i -> Math.max(
                                    widths[i],
                                    Math.min(WIDEST_PADDED, cells.get(i).length()))));
            if (!hasHeader) {
                held.addAll(
                        0,
                        List.of(
                                header,
                                Arrays.stream(widths).mapToObj("-"::repeat).toList()));
                hasHeader = true;
            }
            held.forEach(cells -> System.out.println(IntStream.range(0, cells.size())
                    .mapToObj(i -> cells.get(i)
                            + " "
                                    .repeat(
                                            i < widths.length
                                                    ? Math.max(
                                                            0,
                                                            widths[i]
                                                                    - cells.get(i)
                                                                            .length())
                                                    : 0))
                    .collect(joining("  "))
                    .stripTrailing()));
            held.clear();
        }
        System.out.flush();
    }

    private static String textOf(@Nullable Object value) {
        String text = value == null
                ? "NULL"
                : value instanceof String plain ? plain : Json.write(value).replaceFirst("(?s)^\"(.*)\"$", "$1");
        return Printable.of(text);
    }
}
