package dev.stagecraft.stages.internal.jdbc;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.BadValueException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes PostgreSQL's literal of an array, which serves for elements of any type, enums and domains too. */
final class PostgresArrays {
    private PostgresArrays() {}

    /** @throws BadValueException for nested lists that are no rectangle, which some versions would reshape silently */
    static String literalOf(List<?> values) {
        if (!values.isEmpty()) {
            shapeOf(values);
        }
        return textOf(values);
    }

    private static List<Integer> shapeOf(@Nullable Object value) {
        if (!(value instanceof List<?> values)) {
            return List.of();
        }
        List<List<Integer>> shapes =
                values.stream().map(PostgresArrays::shapeOf).distinct().toList();
        if (shapes.size() != 1) {
            throw new BadValueException(
                    "in PostgreSQL the arrays within an array must be of one length, and neither empty nor null");
        }
        return Stream.concat(Stream.of(values.size()), shapes.get(0).stream()).toList();
    }

    private static String textOf(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        if (value instanceof List<?> values) {
            return values.stream().map(PostgresArrays::textOf).collect(joining(",", "{", "}"));
        }
        String text = value instanceof byte[] bytes ? "\\x" + HexFormat.of().formatHex(bytes) : value.toString();
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
