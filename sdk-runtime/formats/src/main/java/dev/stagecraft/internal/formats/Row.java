package dev.stagecraft.internal.formats;

import dev.stagecraft.api.internal.values.Absent;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of one event, as a decoder read them.
 *
 * @param values in the spec's order, with {@link Absent#VALUE} for a column that a change did not capture
 * @param delete whether the row is gone, which exempts it from {@code not null}
 */
@SuppressWarnings("ArrayRecordComponent") // The array becomes the event's own, without a copy.
public record Row(@Nullable Object[] values, boolean delete, Origin origin) {
    /** Where a table may find what a change did not capture. */
    public enum Origin {
        /** In the row of its key. */
        SAME_ROW,
        /** Nowhere, as it is an insert. */
        NEW_ROW,
        /** In the row that was deleted just before, whose key has changed. */
        OLD_KEY
    }

    public Row(@Nullable Object[] values, boolean delete) {
        this(values, delete, Origin.SAME_ROW);
    }
}
