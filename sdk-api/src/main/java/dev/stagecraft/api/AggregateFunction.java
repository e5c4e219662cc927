package dev.stagecraft.api;

import org.jspecify.annotations.Nullable;

/**
 * A plugin's own aggregate function, which {@link Aggregator} names. It folds the values of a group into a <em>total</em> that
 * the host stores. One instance serves many threads, so it keeps nothing in its fields. It never sees a null value.
 */
public interface AggregateFunction {
    /**
     * Adds a value.
     *
     * @param total null for a group's first value
     * @return the new total
     */
    Object add(@Nullable Object total, Object value);

    /**
     * Takes back a value that was added, when its row changes in a table. Without this method the host keeps each group's values,
     * and adds them all anew.
     *
     * @return the new total, or null if this value cannot be taken back; only a function that declares {@link
     *     Aggregator#alwaysRemoves} is spared the keeping of values
     */
    default @Nullable Object remove(Object total, Object value) {
        return null;
    }

    /** The function's value for a group with at least one value; by default the total itself. */
    default @Nullable Object result(Object total) {
        return total;
    }
}
