package dev.stagecraft.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A {@link MapState} in the order of its keys, which can be read a page at a time. Structs go by their fields in turn, text by
 * code points, and nulls last. The host implements this interface, and it may grow.
 *
 * @param <K> the Java class of the keys' type
 * @param <V> the Java class of the values' type
 */
public interface SortedState<K, V> extends MapState<K, V> {
    /**
     * The next entries in order. It costs by how many it gives, and not by how many there are.
     *
     * @param key null to read from the first
     */
    List<Map.Entry<K, V>> after(@Nullable K key, int limit);
}
