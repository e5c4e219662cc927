package dev.stagecraft.internal.formats.inference;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.formats.values.FieldPath;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** What all the shapes of one inference share: the user's word on maps, and the limits on their number. */
final class Paths {
    /** Avro's parser takes 1,000 levels of JSON, and a nullable record is four. */
    static final int MAX_DEPTH = 200;

    private static final int MOST_IN_MEMORY = 300_000;
    private static final int MOST_IN_SCHEMA = 50_000;
    private static final int NEW_BETWEEN_COUNTS = 50_000;

    /** So many characters of a path take as much memory as its shape. */
    private static final int CHARACTERS_PER_SHAPE = 100;

    private final Set<String> maps;
    private final Set<String> records;
    private final Shape root;
    private long uncounted;

    Paths(Set<String> maps, Set<String> records) {
        this.maps = Set.copyOf(maps);
        this.records = Set.copyOf(records);
        this.root = new Shape(this, FieldPath.ROOT, 0);
        for (String path : maps) {
            if (records.contains(path)) {
                throw new ConfigurationException("\"" + path + "\" cannot be both a map and a record");
            }
        }
    }

    Shape root() {
        return root;
    }

    boolean isMap(FieldPath path) {
        return maps.contains(path.text());
    }

    boolean isRecord(FieldPath path) {
        return records.contains(path.text());
    }

    /** Shapes also go away, when an object turns out to be a map, so they are counted afresh now and then. */
    Shape newShape(FieldPath path, int depth) {
        if (depth > MAX_DEPTH) {
            throw new BadValueException("a schema is inferred for at most " + MAX_DEPTH + " levels of nesting");
        }
        Shape shape = new Shape(this, path, depth);
        uncounted += weightOf(shape);
        if (uncounted > NEW_BETWEEN_COUNTS) {
            uncounted = 0;
            requireAtMost(MOST_IN_MEMORY, Paths::weightOf);
        }
        return shape;
    }

    void checkSettled() {
        requireAtMost(MOST_IN_SCHEMA, shape -> 1);
        List<String> objects = root.withDescendants().stream()
                .filter(shape -> shape.object() != null)
                .map(shape -> shape.path().text())
                .toList();
        Stream.concat(maps.stream(), records.stream())
                .filter(path -> !objects.contains(path))
                .sorted()
                .findFirst()
                .ifPresent(path -> {
                    throw new ConfigurationException("the samples have " + Names.unknown("object at", path, objects));
                });
    }

    private static int weightOf(Shape shape) {
        return 1 + shape.path().text().length() / CHARACTERS_PER_SHAPE;
    }

    private void requireAtMost(int most, ToIntFunction<Shape> weight) {
        List<Shape> shapes = root.withDescendants();
        if (shapes.stream().mapToInt(weight).sum() > most) {
            throw new BadValueException(
                    "the samples have too many different paths for a schema; if the keys of \"%s\" are data, say so with infer-schema --map"
                            .formatted(bushiest(root).path().text()));
        }
    }

    /** The place where the paths fan out, with no single child that holds most of them. */
    private static Shape bushiest(Shape shape) {
        int size = shape.withDescendants().size();
        return shape.children().stream()
                .filter(child -> child.withDescendants().size() > size / 2)
                .findFirst()
                .map(Paths::bushiest)
                .orElse(shape);
    }
}
