package dev.stagecraft.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest row for each key of a topic. The host loads it before the first event, and then follows the topic. The host
 * implements this interface, and it may grow.
 */
public interface Table {
    /** The columns of its rows. */
    EventSpec getSpec();

    /** The type of its keys. For change data, it is a struct of the {@linkplain #getPrimaryKey primary key's} columns. */
    DataType getKeyType();

    /** The columns by which the rows of change data are found; none where rows go by their messages' keys. */
    List<String> getPrimaryKey();

    /**
     * The row of a key, or null if there is none. It does not work in planning.
     *
     * @throws BadValueException if the key does not fit its type, or the topic's message does not fit the columns
     */
    @Nullable
    Struct get(Object key);
}
