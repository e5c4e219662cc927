package dev.stagecraft.internal.core.state;

import dev.stagecraft.internal.core.stored.Packer;
import java.util.Arrays;

/** The first byte of a key in a step's store. A region's position is that byte, so new ones go last. */
enum Region {
    /** Then a state's name and a partition key. */
    HEADS,
    /** The same, and then a list's position or a map's key. */
    ITEMS,
    /** Then a time and a partition key. */
    EVENT_TIMERS,
    WALL_TIMERS,
    /** Then a time and the key of a head that may have expired. */
    SWEEPS,
    EVENT_CLOCK,
    /** Then a position in the queue for a batch. */
    WAITING,
    /** Then the task that sent it. */
    WATERMARKS;

    byte[] prefix() {
        return new byte[] {number()};
    }

    Packer key() {
        return new Packer().raw(prefix());
    }

    @SuppressWarnings("EnumOrdinal") // It is the stored form.
    byte number() {
        return (byte) ordinal();
    }

    /** The first key after all that start with a prefix. */
    static byte[] endOf(byte[] prefix) {
        int last = prefix.length - 1;
        while (prefix[last] == (byte) 0xFF) {
            last--;
        }
        byte[] end = Arrays.copyOf(prefix, last + 1);
        end[last]++;
        return end;
    }
}
