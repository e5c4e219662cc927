package dev.stagecraft.internal.formats.inference;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.files.Cell;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Takes samples one at a time, and keeps only a summary of each path. The result depends on the samples' order only for
 * the order of fields.
 */
public final class Inference {
    private final Paths paths;
    private final Shape root;

    public Inference() {
        this(Set.of(), Set.of());
    }

    /**
     * With the user's word on some objects, at paths such as {@code items[].labels}.
     *
     * @param maps where keys are data
     * @param records where keys are names
     */
    public Inference(Set<String> maps, Set<String> records) {
        this.paths = new Paths(maps, records);
        this.root = paths.root();
    }

    /**
     * Adds a {@code json} value, or a row of {@linkplain Cell cells}.
     *
     * @throws BadValueException if it passes a limit
     */
    public void add(@Nullable Object sample) {
        root.add(sample);
    }

    /** Adds a table's columns, which count even if it has no rows. */
    public void addColumns(List<String> columns) {
        root.objects().addColumns(columns);
    }

    /** A row's values, in which a cell is a number or a boolean only if its whole column is. */
    public Map<String, @Nullable Object> valuesOf(Map<?, ?> row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        row.forEach((column, given) -> {
            if (!(given instanceof Cell cell)) {
                values.put((String) column, null);
                return;
            }
            Shape shape = root.objects().fields().get(column);
            boolean typed = shape != null && !shape.holdsOnlyText();
            if (typed && cell.literal() == null && !cell.text().isBlank()) {
                throw new BadValueException((String) column, "the file changed while it was read");
            }
            values.put((String) column, typed ? cell.literal() : cell.text());
        });
        return values;
    }

    /**
     * The schema that holds every sample. No more may be added.
     *
     * @param name the top record's full name
     * @throws BadValueException if there are no samples
     * @throws ConfigurationException if there is no object at one of the user's paths
     */
    public Schema schema(String name) {
        return new SchemaMaker(name).top(settled());
    }

    /** The spec that holds every sample, with the same conditions as {@link #schema}. */
    public EventSpec spec() {
        return SpecMaker.top(settled());
    }

    private Shape settled() {
        if (root.count() == 0 && root.object() == null) {
            throw new BadValueException("there are no records to infer a schema from");
        }
        root.settle();
        paths.checkSettled();
        return root;
    }
}
