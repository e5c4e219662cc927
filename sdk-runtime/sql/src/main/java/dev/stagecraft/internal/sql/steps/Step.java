package dev.stagecraft.internal.sql.steps;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of the steps that a query becomes.
 *
 * @param inputNames one for each of {@code from}, or none
 * @param options each a map, a list, a {@link Placed} value, or a value's text
 * @param position the character of the query that it comes from, from 1
 * @param meaning changes when the events that reach it, or what it makes of them, would; null for a step on tables alone
 * @param storesEvents false if its state is known to hold nothing of a stream
 */
public record Step(
        String id,
        String stage,
        List<String> from,
        List<String> inputNames,
        Map<String, Object> options,
        int position,
        @Nullable String meaning,
        boolean storesEvents) {
    /** Between a query's id and the rest of the id of one of its steps. */
    public static final String SEPARATOR = "--";

    /** It leaves room for what a script adds to an id. */
    private static final int LONGEST_NAME = 48;

    /** The id of the step that a script makes for a topic or a file. */
    public static String idFor(String name) {
        String plain =
                name.replaceAll("[^A-Za-z0-9_-]", "_").replace(SEPARATOR, "__").replaceFirst("^(?![A-Za-z])", "x");
        return plain.length() <= LONGEST_NAME
                ? plain
                : plain.substring(0, LONGEST_NAME - 8)
                        + "%08x".formatted(name.toLowerCase(Locale.ROOT).hashCode());
    }

    /** A value with a position of its own. */
    public record Placed(Object value, int position) {
        @Override
        public String toString() {
            return value.toString();
        }
    }
}
