package dev.stagecraft.internal.sql.steps;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Input;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The events of one edge.
 *
 * @param rowKey the attributes that tell a table's rows apart, where any do
 * @param times the attributes that are known to go with the events' time
 * @param keyColumns for the result of a query in a dialect, the attributes that belong in a message's key; otherwise null
 */
public record Relation(
        String edge,
        Input.Kind kind,
        EventSpec spec,
        DataType keyType,
        List<String> rowKey,
        Map<String, Lag> times,
        @Nullable List<String> keyColumns) {}
