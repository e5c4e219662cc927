package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.DatabaseErrors;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Spells text as a collation of MySQL or MariaDB weighs it, character by character, so that equal text has one spelling. The
 * database is asked once for each character.
 */
final class CollationWeights implements UnaryOperator<String> {
    private final ColumnProbe probe;
    private final boolean ignoresPadding;
    private final Map<Integer, String> weights = new ConcurrentHashMap<>();

    CollationWeights(ColumnProbe probe, boolean ignoresPadding) throws SQLException {
        this.probe = probe;
        this.ignoresPadding = ignoresPadding;
        List<String> ascii =
                IntStream.rangeClosed(' ', '~').mapToObj(Character::toString).toList();
        List<String> known = probe.weigh(ascii).orElse(List.of());
        for (int i = 0; i < known.size(); i++) {
            weights.put(ascii.get(i).codePointAt(0), known.get(i));
        }
    }

    @Override
    public String apply(String text) {
        StringBuilder spelling = new StringBuilder();
        String space = weightOf(' ');
        int end = 0;
        for (int character : text.codePoints().toArray()) {
            String weight = weightOf(character);
            spelling.append(weight);
            if (!weight.isEmpty() && !(ignoresPadding && weight.equals(space))) {
                end = spelling.length();
            }
        }
        return spelling.substring(0, end);
    }

    /** A character that the column cannot hold equals only itself. */
    private String weightOf(int character) {
        String weight = weights.get(character);
        if (weight == null) {
            try {
                weight = probe.weigh(List.of(Character.toString(character)))
                        .map(found -> found.get(0))
                        .orElse("(" + character + ")");
            } catch (SQLException e) {
                throw DatabaseErrors.stopping(
                        "learn the collation of " + probe.column().name(), e);
            }
            weights.put(character, weight);
        }
        return weight;
    }
}
