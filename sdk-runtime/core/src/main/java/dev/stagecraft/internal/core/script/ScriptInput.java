package dev.stagecraft.internal.core.script;

import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A topic or a file that a script can read.
 *
 * @param source {@code kafka} or {@code file}
 * @param options those of the source, as text or nodes
 * @param columns as a statement declares them, in its order
 * @param keyColumns those of them that are the key of a message
 * @param view the query that gives it those columns, with {@code %s} for the source; null where the source has them all
 * @param newTopic the options with which a missing topic is made; null if it is not to be
 */
public record ScriptInput(
        String source,
        Map<String, Object> options,
        List<String> columns,
        List<String> keyColumns,
        @Nullable String view,
        @Nullable Map<String, Object> newTopic,
        Location location) {
    /** One that no statement declares. */
    public static ScriptInput of(String source, Map<String, Object> options, Location location) {
        return new ScriptInput(source, options, List.of(), List.of(), null, null, location);
    }

    /** The empty text if it is not set. */
    public String option(String name) {
        return textOf(options.getOrDefault(name, ""));
    }

    static String textOf(Object value) {
        return value instanceof Node.Scalar scalar ? scalar.text() : value.toString();
    }

    /** The step that reads it. */
    public Map<String, Object> step(String id) {
        Map<String, Object> step = new LinkedHashMap<>(Map.of("id", id));
        step.put("source", source);
        step.put("with", options);
        return step;
    }
}
