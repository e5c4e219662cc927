package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the planner knows about the events on one edge of the pipeline.
 *
 * @param avroKey whether the source's keys are Avro or a plugin's, whose bytes may mean something only to that connection's registry
 * @param changeData whether deletes are to be expected
 * @param lostInDeletes attributes that deletes lack because they went around a step by default, with that step's id
 * @param table null for a stream
 */
public record Shape(
        EventSpec spec,
        DataType keyType,
        boolean avroKey,
        boolean changeData,
        Map<String, String> lostInDeletes,
        @Nullable TableShape table) {
    /** Of a stream. */
    public Shape(
            EventSpec spec, DataType keyType, boolean avroKey, boolean changeData, Map<String, String> lostInDeletes) {
        this(spec, keyType, avroKey, changeData, lostInDeletes, null);
    }

    public Shape asTable(DataType key, TableShape rows) {
        return new Shape(spec, key, avroKey && key.equals(keyType), true, Map.of(), rows);
    }
}
