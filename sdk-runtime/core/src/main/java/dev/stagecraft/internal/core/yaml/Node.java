package dev.stagecraft.internal.core.yaml;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A YAML value and where it stands. Scalars stay text until something knows the type that they should have. */
public sealed interface Node {
    Location location();

    /** A few words on the value, for "found ..." in a message. */
    String describe();

    /**
     * A single value.
     *
     * @param plain whether it was written without quotes
     * @param source null for one that no file holds
     */
    record Scalar(
            String text,
            boolean plain,
            Location location,
            @Nullable ScalarSource source) implements Node {
        public Scalar(String text, boolean plain, Location location) {
            this(text, plain, location, null);
        }

        /** With its variables as the file has them. */
        public String written() {
            return source == null ? text : source.written();
        }

        /** Where one of its characters stands, counted in code points from 1. */
        public Location locateCharacter(int position) {
            return source == null ? location : source.locate(position, location);
        }

        public boolean isNull() {
            return plain && (text.isEmpty() || text.equals("~") || text.equalsIgnoreCase("null"));
        }

        @Override
        public String describe() {
            return isNull() ? "nothing" : "a single value";
        }
    }

    /** A list. */
    record Sequence(List<Node> items, Location location) implements Node {
        @Override
        public String describe() {
            return "a list";
        }
    }

    /** A key's place, and its value. */
    record Entry(Location keyLocation, Node value) {}

    /** Values by key, in the file's order. */
    record Mapping(Map<String, Entry> entries, Location location) implements Node {
        public static Mapping empty(Location location) {
            return new Mapping(Map.of(), location);
        }

        @Override
        public String describe() {
            return "keys and values";
        }
    }

    /** From nodes, maps, lists, and single values as their text. */
    static Node of(Object value, Location location) {
        if (value instanceof Node node) {
            return node;
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, Entry> entries = new LinkedHashMap<>();
            map.forEach((key, item) -> {
                Node node = of(item, location);
                entries.put(String.valueOf(key), new Entry(node.location(), node));
            });
            return new Mapping(entries, location);
        }
        if (value instanceof List<?> list) {
            return new Sequence(list.stream().map(item -> of(item, location)).toList(), location);
        }
        return new Scalar(value.toString(), false, location);
    }

    /** Where a dotted path such as {@code match.id} or {@code keys.0} stands, or else the nearest part of it that does. */
    default Location locate(String path) {
        for (Map.Entry<String, Node> child : children().entrySet()) {
            if (path.equals(child.getKey())) {
                return child.getValue().location();
            }
            if (path.startsWith(child.getKey() + ".")) {
                return child.getValue().locate(path.substring(child.getKey().length() + 1));
            }
        }
        return location();
    }

    /** Every scalar below this node, by its dotted path. */
    default Map<String, String> flatten() {
        Map<String, String> flat = new LinkedHashMap<>();
        children().forEach((name, child) -> {
            if (!(child instanceof Scalar scalar)) {
                child.flatten().forEach((path, text) -> flat.put(name + "." + path, text));
            } else if (!scalar.isNull()) {
                flat.put(name, scalar.text());
            }
        });
        return Collections.unmodifiableMap(flat);
    }

    private Map<String, Node> children() {
        Map<String, Node> children = new LinkedHashMap<>();
        if (this instanceof Mapping mapping) {
            mapping.entries().forEach((key, entry) -> children.put(key, entry.value()));
        } else if (this instanceof Sequence sequence) {
            sequence.items().forEach(item -> children.put(Integer.toString(children.size()), item));
        }
        return children;
    }
}
