package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A table's header row, and how the rows under it are split. */
record CsvHeader(long line, int length, CsvDialect dialect, List<String> names) {
    /** Moves a window to the start of the header. */
    interface Finder {
        int MOST_LINES_ABOVE = 100;

        /** @throws ConfigurationException if there is no header, or doubt about which row it is */
        CsvHeader find(ByteWindow window) throws IOException;
    }

    /** Empty for a row that is malformed with this separator, as a title may be with any. */
    static Optional<List<String>> namesIn(CsvDialect dialect, byte[] row) {
        try {
            return Optional.of(dialect.cells(row).stream()
                    .map(cell -> cell.replace('\u00a0', ' ').strip())
                    .toList());
        } catch (BadValueException e) {
            return Optional.empty();
        }
    }

    List<CsvField> fieldsOf(byte[] row) {
        List<CsvField> cells = CsvTokenizer.fieldsOf(row, dialect);
        if (cells.size() != names.size()) {
            throw new BadValueException("expected %s cells, as in the header, found %s%s%s"
                    .formatted(
                            names.size(),
                            cells.size(),
                            cells.size() > names.size() ? "; a cell that holds the separator needs quotes" : "",
                            CsvDoubts.adviceOn(row, dialect)));
        }
        return cells;
    }
}
