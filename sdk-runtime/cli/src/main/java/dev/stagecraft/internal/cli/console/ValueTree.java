package dev.stagecraft.internal.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.formats.values.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the start of a value for the page, however large the value is. Every scalar goes as text beside its kind, since
 * a browser would round a long number.
 */
final class ValueTree {
    static final int LONGEST_TEXT = 500;

    private static final int MOST_NODES = 300;
    private static final int MOST_CHARACTERS = 10_000;
    private static final int MOST_ITEMS = 20;
    private static final int DEEPEST = 12;

    private record Child(String name, @Nullable Object value) {}

    private int nodes = MOST_NODES;
    private int characters = MOST_CHARACTERS;

    private ValueTree() {}

    /** A scalar has a {@code kind} and a {@code text}. An object or array has {@code children}, and {@code more} left out. */
    static Map<String, Object> of(@Nullable Object value) {
        return new ValueTree().copy(value, 0);
    }

    /** Also hides secrets, and mends half a surrogate pair, which JSON could not carry. */
    static String clip(String text, int length) {
        String start = text.length() > length ? text.substring(0, length) + "..." : text;
        return new String(Redaction.apply(start).getBytes(UTF_8), UTF_8);
    }

    private Map<String, Object> copy(@Nullable Object value, int depth) {
        nodes--;
        if (value instanceof Struct struct) {
            int size = struct.getSpec().getNoAttrs();
            return container(
                    "object", IntStream.range(0, size).iterator(), size, depth, index -> childOf(struct, index));
        }
        if (value instanceof Map<?, ?> map) {
            return container(
                    "object",
                    map.entrySet().iterator(),
                    map.size(),
                    depth,
                    entry -> new Child(String.valueOf(entry.getKey()), entry.getValue()));
        }
        if (value instanceof List<?> list) {
            // A long array is not to crowd out the fields after it.
            Iterator<Integer> first =
                    IntStream.range(0, Math.min(list.size(), MOST_ITEMS)).iterator();
            return container("array", first, list.size(), depth, index -> new Child("", list.get(index)));
        }
        return scalar(value);
    }

    private static Child childOf(Struct struct, int index) {
        boolean absent = struct instanceof Event event && event.isAbsent(index);
        return new Child(struct.getSpec().getAttr(index).getName(), absent ? Absent.VALUE : struct.get(index));
    }

    private <T> Map<String, Object> container(
            String kind, Iterator<T> items, int size, int depth, Function<T, Child> reader) {
        List<Object> children = new ArrayList<>();
        while (items.hasNext() && nodes > 0 && characters > 0 && depth < DEEPEST) {
            Child child = reader.apply(items.next());
            children.add(List.of(spend(child.name()), copy(child.value(), depth + 1)));
        }
        return Map.of("kind", kind, "children", children, "more", size - children.size());
    }

    private Map<String, Object> scalar(@Nullable Object value) {
        if (value instanceof String text) {
            return Map.of("kind", "string", "text", spend(text));
        }
        if (value == Absent.VALUE) {
            return Map.of("kind", "absent", "text", "not captured");
        }
        String json = Json.write(
                value instanceof byte[] bytes ? Arrays.copyOf(bytes, Math.min(bytes.length, LONGEST_TEXT)) : value);
        return json.startsWith("\"")
                ? Map.of("kind", "string", "text", spend(json.substring(1, json.length() - 1)))
                : Map.of("kind", value instanceof Number ? "number" : "word", "text", spend(json));
    }

    private String spend(String text) {
        String clipped = clip(text, LONGEST_TEXT);
        characters -= clipped.length();
        return clipped;
    }
}
