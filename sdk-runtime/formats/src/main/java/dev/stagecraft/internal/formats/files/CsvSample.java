package dev.stagecraft.internal.formats.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A table's first rows that are not empty, as one separator splits them. */
record CsvSample(CsvDialect dialect, List<Line> rows) {
    private static final int MOST_ROWS = 2 * CsvHeader.Finder.MOST_LINES_ABOVE + 1;

    /** Well inside the lowest limit on a record. */
    private static final int HORIZON = 1 << 19;

    /**
     * A row, by its place in the window.
     *
     * @param cells none if it is malformed
     * @param afterGap whether an empty row comes before it
     */
    record Line(int start, int end, List<String> cells, boolean afterGap) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }
    }

    static CsvSample take(ByteWindow window, CsvDialect dialect) throws IOException {
        List<Line> rows = new ArrayList<>();
        boolean afterGap = false;
        int start = 0;
        while (rows.size() < MOST_ROWS && start < HORIZON && window.peek(start) != ByteWindow.END) {
            int end = dialect.rowEnd(window, start, HORIZON);
            if (end == CsvDialect.UNCLOSED) {
                break;
            }
            byte[] row = window.copy(start, end);
            boolean empty = dialect.isEmpty(row);
            if (!empty) {
                rows.add(new Line(start, end, CsvHeader.namesIn(dialect, row).orElse(List.of()), afterGap));
            }
            afterGap = empty;
            start = end + Math.max(1, dialect.lineEndAt(window, end));
        }
        return new CsvSample(dialect, rows);
    }

    /** The number of cells that most rows have, or the higher of two such. */
    int width() {
        return rows.stream()
                .map(row -> row.cells().size())
                .filter(size -> size > 0)
                .distinct()
                .max(Comparator.<Integer>comparingLong(this::rowsWith).thenComparingInt(size -> size))
                .orElse(0);
    }

    long rowsWith(int cells) {
        return rows.stream().filter(row -> row.cells().size() == cells).count();
    }
}
