package dev.stagecraft.internal.core.state;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one instance of a step stores. The runtime writes to it only for records that have passed. */
public interface StepStore {
    byte @Nullable [] get(StateAddress address);

    /** @param value null to delete */
    void put(StateAddress address, byte @Nullable [] value);

    /** The items of a list or a map, by their own keys, in unsigned order. */
    List<Map.Entry<byte[], byte[]>> itemsOf(StateAddress head);

    /** The next items of a sorted map after an item's own key, in unsigned order. */
    List<Map.Entry<byte[], byte[]>> itemsAfter(StateAddress head, byte[] item, int limit);

    /** False only if a state has no item under any key. */
    default boolean mayHoldItems(String state) {
        return true;
    }

    /** @throws BadValueException if the host could not keep such an entry */
    default void checkSize(StateAddress address, byte[] value) {}

    /** Asked for once for each kind. */
    TimerQueue timers(TimerQueue.Kind kind);

    /**
     * For what belongs to the instance and to no key, such as its event time. A host that moves keys between instances
     * may keep it in memory, if it has watermarks of its own and empties the batches before each snapshot.
     */
    ByteStore unkeyed();
}
