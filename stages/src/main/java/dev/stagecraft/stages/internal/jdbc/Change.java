package dev.stagecraft.stages.internal.jdbc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one event does to the table.
 *
 * @param values by attribute, in the columns' types
 * @param given the positions of the values to write or, for a delete, to match
 * @param key the {@linkplain KeyEquality#identityOf identities} of the key's values, with null for those that a delete of several rows leaves open
 */
record Change(boolean delete, List<@Nullable Object> values, List<Integer> given, List<@Nullable Object> key) {
    /** Any order serves, as long as all writers use the same. */
    static final Comparator<List<@Nullable Object>> KEY_ORDER = (one, other) -> {
        int order = 0;
        for (int i = 0; order == 0 && i < one.size(); i++) {
            order = compare(one.get(i), other.get(i));
        }
        return order;
    };

    @SuppressWarnings("unchecked") // The values of one column are of one class, which is Comparable.
    private static int compare(@Nullable Object one, @Nullable Object other) {
        if (one == null || other == null) {
            return Boolean.compare(one != null, other != null);
        }
        return ((Comparable<Object>) one).compareTo(other);
    }

    boolean deletesSeveral() {
        return delete && given.size() < key.size();
    }

    /** Whether it writes only some columns, and leaves the others as they are. */
    boolean isPartial() {
        return !delete && given.size() < values.size();
    }

    /** This partial change, laid over an earlier one to the same row. */
    Change over(Change earlier) {
        List<@Nullable Object> merged = new ArrayList<>(earlier.values);
        given.forEach(i -> merged.set(i, values.get(i)));
        return new Change(
                false,
                merged,
                Stream.concat(given.stream(), earlier.given.stream())
                        .distinct()
                        .sorted()
                        .toList(),
                key);
    }
}
