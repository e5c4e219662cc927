package dev.stagecraft.internal.core.state;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The place of one entry of keyed state.
 *
 * @param key the partition key
 * @param item a list's position or a map's key; null for the head, which holds a value or the number of items
 */
@SuppressWarnings("ArrayRecordComponent") // Compared only through ORDER.
public record StateAddress(String state, byte[] key, byte @Nullable [] item) {
    /** A head comes just before its items. */
    static final Comparator<StateAddress> ORDER = (one, other) -> {
        int order = one.state.equals(other.state) ? 0 : one.state.compareTo(other.state);
        order = order != 0 ? order : Arrays.compareUnsigned(one.key, other.key);
        return order != 0 ? order : Arrays.compareUnsigned(one.item, other.item);
    };

    /** Starts the items of a sorted map, and no others, so that a host with unsorted maps knows which to index. */
    public static final byte SORTED = (byte) 0xFE;

    private static final byte[] OF_HOST = new byte[0];

    /** For what the host keeps of a table's rows. A host that files all state by key uses the one that it has in hand. */
    public static StateAddress ofHost(String state, byte[] item) {
        return new StateAddress(state, OF_HOST, item);
    }

    /** Such an item stands alone, with no head. A stage's key can be empty too, so only the array itself tells. */
    boolean isOfHost() {
        return key == OF_HOST;
    }

    public boolean isSortedItem() {
        return item != null && item.length > 0 && item[0] == SORTED;
    }

    StateAddress withItem(byte[] itemKey) {
        return new StateAddress(state, key, itemKey);
    }

    boolean isInCellOf(StateAddress head) {
        return state.equals(head.state) && Arrays.equals(key, head.key);
    }
}
