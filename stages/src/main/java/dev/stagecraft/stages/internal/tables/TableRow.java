package dev.stagecraft.stages.internal.tables;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.Struct;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A row of a table as a stage keeps it.
 *
 * @param values null for a row that is deleted
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record TableRow(
        byte[] id, @Nullable Struct values, @Nullable Object key) {
    /** An event of a stream has an empty id. */
    public static TableRow of(Event event) {
        return new TableRow(
                requireNonNullElse(event.getRowId(), new byte[0]),
                event.isDelete() ? null : valuesOf(event),
                event.getKey());
    }

    public static Struct valuesOf(Event event) {
        @Nullable Object[] values = new Object[event.getSpec().getNoAttrs()];
        Arrays.setAll(values, event::get);
        return Struct.of(event.getSpec(), values);
    }

    public boolean isGone() {
        return values == null;
    }

    public @Nullable Object get(int index) {
        return requireNonNull(values).get(index);
    }
}
