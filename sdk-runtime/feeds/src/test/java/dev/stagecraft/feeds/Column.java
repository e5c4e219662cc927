package dev.stagecraft.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One line of a database's list of column types.
 *
 * @param text of the value, as it should be read; null for none
 * @param lostIn the modes in which Debezium does not send the value, or does not say what it means
 */
record Column(
        String name,
        String sqlType,
        String literal,
        DataType type,
        @Nullable String text,
        Set<String> lostIn) {
    static List<Column> of(String resource) throws IOException {
        try (InputStream in = requireNonNull(Column.class.getResourceAsStream("/" + resource))) {
            List<String> lines = new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
            return IntStream.range(0, lines.size())
                    .mapToObj(i -> parse("c" + i, lines.get(i)))
                    .toList();
        }
    }

    private static Column parse(String name, String line) {
        String[] cells = line.split(" \\| ", -1);
        return new Column(
                name,
                cells[0],
                cells[1],
                DataType.parse(cells[2]),
                cells[3].equals("null") ? null : cells[3].replace('␣', ' '),
                cells.length > 4 ? Set.of(cells[4].split(" ", -1)) : Set.of());
    }

    String label() {
        return name + " " + sqlType;
    }
}
