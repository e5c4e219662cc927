package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.formats.RowDecoder;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a table's header, and then its rows. */
final class CsvSplitter implements RecordSplitter {
    private final ByteWindow window;
    private final CsvHeader.Finder finder;
    private final Function<CsvHeader, RowDecoder> decoders;
    private @Nullable CsvHeader header;
    private @Nullable RowDecoder decoder;
    private byte[] headerBytes = {};

    /** @param decoders throws {@link BadValueException} for a header that is ambiguous */
    CsvSplitter(ByteWindow window, CsvHeader.Finder finder, Function<CsvHeader, RowDecoder> decoders) {
        this.window = window;
        this.finder = finder;
        this.decoders = decoders;
    }

    @Override
    public @Nullable FileRecord next() throws IOException {
        while (header == null ? window.skipBlankLines() : skipToRow(header)) {
            if (header == null || decoder == null) {
                readHeader();
                continue;
            }
            int length = header.dialect().rowLength(window);
            if (length == CsvDialect.UNCLOSED) {
                throw window.broken("a quote in this row is never closed"
                        + CsvDoubts.adviceOn(window.copy(window.lineLength()), header.dialect()));
            }
            byte[] row = window.copy(length);
            if (header.dialect().mayBeSeveralRows(row, header.names().size())) {
                throw window.broken("a quote joins this line to the next, though each could be a whole row; "
                        + CsvDoubts.WHICH_QUOTE);
            }
            // Files that were joined repeat their header. With one column, that could as well be a value.
            boolean repeatsHeader = header.names().size() > 1 && Arrays.equals(row, headerBytes);
            if (!repeatsHeader
                    && (!header.dialect().isFiller(row)
                            || (takesEveryLine(header)
                                    && !header.dialect().syntax().isEscapedText()))) {
                return window.take(length, decoder);
            }
            window.skip(length);
        }
        return null;
    }

    private boolean skipToRow(CsvHeader found) throws IOException {
        return takesEveryLine(found)
                ? found.dialect().skipLineEnd(window)
                : found.dialect().skipToRow(window);
    }

    /** In a database's export of one column, an empty line is a null or an empty text. */
    private static boolean takesEveryLine(CsvHeader found) {
        return found.names().size() == 1 && found.dialect().syntax().marksNulls();
    }

    private void readHeader() throws IOException {
        CsvHeader found = finder.find(window);
        try {
            decoder = decoders.apply(found);
        } catch (BadValueException e) {
            throw window.broken("in the header, " + e.getMessage());
        }
        header = found;
        headerBytes = window.copy(found.length());
        window.skip(found.length());
    }
}
