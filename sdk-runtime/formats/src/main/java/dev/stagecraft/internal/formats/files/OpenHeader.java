package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.formats.files.CsvSample.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds a table's header where no names are required of it: by those that a schema knows, or else by the shape of the
 * first rows.
 */
final class OpenHeader implements CsvHeader.Finder {
    private static final Pattern STARTS_LIKE_DATA = Pattern.compile("[-+]?\\d.*");

    private final CsvLayout layout;
    private final CsvSyntax syntax;
    private final Predicate<String> known;

    OpenHeader(CsvLayout layout, CsvSyntax syntax, Predicate<String> known) {
        this.layout = layout;
        this.syntax = syntax;
        this.known = known;
    }

    @Override
    public CsvHeader find(ByteWindow window) throws IOException {
        Integer headerLine = layout.headerLine();
        while (headerLine != null && window.line() < headerLine && window.peek(0) != ByteWindow.END) {
            window.skip(window.lineLength());
            window.skipBlankLines();
        }
        if (headerLine != null && (window.line() != headerLine || window.peek(0) == ByteWindow.END)) {
            throw new ConfigurationException("there is no header on line " + headerLine);
        }
        List<CsvSample> samples = samples(window);
        Choice choice = byNames(samples).orElseGet(() -> byShape(samples));
        long firstLine = window.line();
        window.skip(choice.header().start());
        if (choice.doubtful()) {
            throw window.broken(
                    "the header could be this line or line " + firstLine + "; say which with --header-line");
        }
        byte[] row = window.copy(choice.header().end() - choice.header().start());
        if (choice.header().cells().isEmpty()) {
            throw unreadable(window, choice.sample().dialect(), row);
        }
        return new CsvHeader(
                window.line(),
                row.length,
                choice.sample().dialect().forRowsUnder(window, row.length),
                choice.header().cells());
    }

    private List<CsvSample> samples(ByteWindow window) throws IOException {
        Character separator = layout.separator();
        List<CsvSample> samples = new ArrayList<>();
        for (CsvDialect dialect :
                separator == null ? CsvDialect.forHeaders(syntax) : List.of(CsvDialect.forHeader(separator, syntax))) {
            samples.add(CsvSample.take(window, dialect));
        }
        samples.removeIf(sample -> sample.rows().isEmpty());
        if (samples.isEmpty()) {
            throw window.broken("expected a header, found only empty cells or a quote that is never closed");
        }
        return samples;
    }

    /** The first of the rows that have the most known names. */
    private Optional<Choice> byNames(List<CsvSample> samples) {
        return samples.stream()
                .flatMap(sample -> candidates(sample).map(row -> new Choice(sample, row, false)))
                .filter(choice -> knownIn(choice.header()) > 0)
                .min(Comparator.<Choice>comparingLong(choice -> -knownIn(choice.header()))
                        .thenComparingInt(choice -> choice.header().start()));
    }

    private long knownIn(Line row) {
        return row.cells().stream().filter(known).count();
    }

    private Stream<Line> candidates(CsvSample sample) {
        return sample.rows().stream().limit(layout.headerLine() == null ? MOST_LINES_ABOVE + 1 : 1);
    }

    /** The separator that splits the most rows alike, and the first such row that is no title. */
    private Choice byShape(List<CsvSample> samples) {
        CsvSample sample = Collections.min(
                samples,
                Comparator.<CsvSample>comparingLong(each -> -rowsSplitAlike(each))
                        .thenComparingInt(each -> -each.rows().get(0).cells().size()));
        int width = sample.width();
        Line first = sample.rows().get(0);
        Line header = candidates(sample)
                .filter(row -> row.cells().size() == width && !isTitle(row))
                .findFirst()
                .orElse(first);
        List<Line> above = sample.rows().subList(0, sample.rows().indexOf(header));
        if (above.isEmpty() || first.cells().isEmpty() || first.filled() > width) {
            return new Choice(sample, first, false);
        }
        // Bare semicolons, tabs and pipes could also be inside the cells of a table of one column.
        boolean titles = above.stream().allMatch(OpenHeader::isTitle)
                && (sample.dialect().separator() == ',' || first.cells().size() > 1);
        boolean names = header.cells().stream().noneMatch(STARTS_LIKE_DATA.asMatchPredicate());
        return new Choice(sample, header, !names || !(titles || header.afterGap()));
    }

    private long rowsSplitAlike(CsvSample sample) {
        int width = layout.headerLine() == null
                ? sample.width()
                : sample.rows().get(0).cells().size();
        return width > 1 ? sample.rowsWith(width) : 0;
    }

    private static boolean isTitle(Line row) {
        return row.filled() == 1 && !row.cells().get(0).isEmpty();
    }

    private static ConfigurationException unreadable(ByteWindow window, CsvDialect dialect, byte[] row) {
        try {
            return window.broken("expected a header, found " + dialect.cells(row));
        } catch (BadValueException e) {
            return window.broken("in the header, " + e.getMessage());
        }
    }

    private record Choice(CsvSample sample, Line header, boolean doubtful) {}
}
