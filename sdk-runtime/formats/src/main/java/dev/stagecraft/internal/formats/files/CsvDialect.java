package dev.stagecraft.internal.formats.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.stagecraft.api.BadValueException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a table's cells are set apart. Quoting is RFC 4180's.
 *
 * @param padded whether spaces around a cell are layout rather than text
 */
record CsvDialect(char separator, boolean padded, CsvQuote quote) {
    static final int UNCLOSED = -1;
    static final String BARE_QUOTES = "; if quotes are plain text in this file, give its source quote: none";

    /** The ways to read a header, where spaces never count. */
    static final List<CsvDialect> FOR_HEADERS = Stream.of(',', ';', '\t', '|')
            .map(separator -> new CsvDialect(separator, true, CsvQuote.UNSTATED))
            .toList();

    /** Six times what a spreadsheet has. */
    private static final int MOST_CELLS = 100_000;

    /** A cell is bounded by its record. */
    private static final CsvFactory EXACT = CsvFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final CsvFactory TRIMMING = EXACT.copy().enable(CsvParser.Feature.TRIM_SPACES);

    /** The rows under a header are padded if it has a space after every separator. */
    CsvDialect forRowsUnder(byte[] header) {
        int[] separators = IntStream.range(0, header.length - 1)
                .filter(at -> header[at] == separator)
                .toArray();
        return new CsvDialect(
                separator,
                separators.length > 0 && Arrays.stream(separators).allMatch(at -> header[at + 1] == ' '),
                quote);
    }

    CsvDialect with(CsvQuote stated) {
        return new CsvDialect(separator, padded, stated);
    }

    /** Databases and logs write tabs between cells, and quote nothing. */
    boolean mayHaveBareQuotes() {
        return separator == '\t' && !quote.isStated();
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
            if (quoted) {
                quoted = next != quote.mark();
            } else if (ByteWindow.isLineBreak(next)) {
                return at;
            } else if (next == quote.mark() && mayOpen) {
                quoted = true;
            } else {
                mayOpen = next == separator || (mayOpen && padded && next == ' ');
            }
        }
    }

    /** Whether a row is only separators, spaces and empty quotes, as a spreadsheet saves an empty one. */
    boolean isEmpty(byte[] row) {
        for (int i = 0; i < row.length; i++) {
            boolean emptyQuotes = row[i] == quote.mark()
                    && (i == 0 || row[i - 1] == separator || (padded && row[i - 1] == ' '))
                    && i + 1 < row.length
                    && row[i + 1] == quote.mark();
            if (emptyQuotes) {
                i++;
            } else if (row[i] != separator && !ByteWindow.isWhitespace(row[i])) {
                return false;
            }
        }
        return true;
    }

    List<String> cells(byte[] row) {
        return cells(row, EmptyCells.TEXT).stream().map(Objects::requireNonNull).toList();
    }

    List<@Nullable String> cells(byte[] row, EmptyCells empty) {
        List<@Nullable String> cells = new ArrayList<>();
        try (CsvParser parser = (padded ? TRIMMING : EXACT).createParser(TextEncoding.textOf(row))) {
            parser.configure(CsvParser.Feature.EMPTY_UNQUOTED_STRING_AS_NULL, empty == EmptyCells.NULL);
            CsvSchema schema = CsvSchema.emptySchema().withColumnSeparator(separator);
            parser.setSchema(
                    quote.equals(CsvQuote.NONE)
                            ? schema.withoutQuoteChar()
                            : schema.withQuoteChar((char) quote.mark()));
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    cells.add(token == JsonToken.VALUE_NULL ? null : parser.getText());
                }
                if (cells.size() > MOST_CELLS) {
                    throw new BadValueException("the row has more than " + MOST_CELLS + " cells");
                }
            }
            return cells;
        } catch (JsonProcessingException e) {
            throw new BadValueException("malformed CSV: cell " + (cells.size() + 1)
                    + " goes on after its closing quote; a quote inside quotes is written twice"
                    + (mayHaveBareQuotes() ? BARE_QUOTES : ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
