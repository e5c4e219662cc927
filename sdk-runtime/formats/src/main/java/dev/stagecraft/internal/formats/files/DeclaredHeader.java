package dev.stagecraft.internal.formats.files;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds a table's header and separator by a spec's names. */
final class DeclaredHeader implements CsvHeader.Finder {
    private static final int MOST_NAMES_SHOWN = 30;

    private final List<CsvDialect> dialects;
    private final List<String> declared;

    DeclaredHeader(EventSpec spec, CsvSyntax syntax) {
        this.dialects = CsvDialect.forHeaders(syntax);
        this.declared = spec.getAttrs().stream()
                .filter(attr -> !attr.isRest())
                .map(AttrSpec::getName)
                .toList();
    }

    @Override
    public CsvHeader find(ByteWindow window) throws IOException {
        CsvHeader nearest = null;
        ConfigurationException notUtf8 = null;
        for (int lines = 0; lines <= MOST_LINES_ABOVE && window.skipBlankLines(); lines++) {
            CsvHeader candidate = bestReading(window);
            if (candidate != null && lacking(candidate).isEmpty()) {
                return candidate;
            }
            if (nearest == null
                    || (candidate != null
                            && lacking(candidate).size() < lacking(nearest).size())) {
                nearest = candidate;
            }
            notUtf8 = notUtf8 == null && (nearest == null || lacking(nearest).size() == declared.size())
                    ? encodingProblem(window)
                    : notUtf8;
            window.skip(window.lineLength());
        }
        if (notUtf8 != null) {
            throw notUtf8;
        }
        throw nearest == null ? window.broken("found no header above this line") : refusal(nearest);
    }

    /** The next row as a header, split so that it has the most declared names, and then the most cells. */
    private @Nullable CsvHeader bestReading(ByteWindow window) throws IOException {
        List<CsvHeader> readings = new ArrayList<>();
        for (CsvDialect dialect : dialects) {
            int length = dialect.rowLength(window);
            if (length == CsvDialect.UNCLOSED) {
                continue;
            }
            byte[] row = window.copy(length);
            if (dialect.isEmpty(row)) {
                return null;
            }
            CsvDialect rows = dialect.forRowsUnder(window, length);
            CsvHeader.namesIn(dialect, row)
                    .ifPresent(names -> readings.add(new CsvHeader(window.line(), length, rows, names)));
        }
        return readings.stream()
                .min(Comparator.<CsvHeader>comparingInt(
                                reading -> lacking(reading).size())
                        .thenComparingInt(reading -> -reading.names().size()))
                .orElse(null);
    }

    /** A line that cannot be read may be the header, unless an earlier one had some of the names. */
    private static @Nullable ConfigurationException encodingProblem(ByteWindow window) throws IOException {
        try {
            TextEncoding.textOf(window.copy(window.lineLength()));
            return null;
        } catch (BadValueException e) {
            return window.broken(e.getProblem());
        }
    }

    private List<String> lacking(CsvHeader header) {
        Set<String> present = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        present.addAll(header.names());
        return declared.stream().filter(name -> !present.contains(name)).toList();
    }

    private ConfigurationException refusal(CsvHeader header) {
        return new ConfigurationException("line %s: the header has %s (its columns are %s)"
                .formatted(
                        header.line(),
                        lacking(header).stream()
                                .map(name -> Names.unknown("column", name, header.names()))
                                .collect(joining(", ")),
                        header.names().stream()
                                .limit(MOST_NAMES_SHOWN)
                                .map(Values::describe)
                                .collect(joining(", "))));
    }
}
