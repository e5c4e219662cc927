package dev.stagecraft.internal.core.events;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spells the ids of rows. The first byte says whether the row is an <em>extra</em> one, or made of one: a second output that a
 * stage gave for one row without having declared that it might. Such a row has no key of its own.
 */
public final class RowIds {
    /** A step's hash and an output's number. */
    public static final int SUFFIX_BYTES = 2 * Integer.BYTES;

    private static final byte[] NO_ROW = new byte[0];

    private RowIds() {}

    /** @param key bytes of which none is the start of another */
    public static byte[] of(byte[] key) {
        return ByteBuffer.allocate(1 + key.length).put((byte) 0).put(key).array();
    }

    /** Of a row that is made of one row, or none, of each of several tables. */
    public static byte[] of(List<byte @Nullable []> ids) {
        if (ids.size() == 1) {
            return requireNonNull(ids.get(0), "a row needs an id");
        }
        int length = 1;
        boolean isExtra = false;
        for (byte[] id : ids) {
            length += Integer.BYTES + (id == null ? 0 : id.length);
            isExtra |= id != null && isExtra(id);
        }
        ByteBuffer out = ByteBuffer.allocate(length).put((byte) (isExtra ? 1 : 0));
        for (byte[] id : ids) {
            byte[] part = requireNonNullElse(id, NO_ROW);
            out.putInt(part.length).put(part);
        }
        return out.array();
    }

    /** Of one of the outputs that a step gave for a row. */
    public static byte[] numbered(byte[] id, String step, int number, boolean isExtra) {
        byte[] longer = ByteBuffer.allocate(id.length + SUFFIX_BYTES)
                .put(id)
                .putInt(step.hashCode())
                .putInt(number)
                .array();
        longer[0] = isExtra ? 1 : id[0];
        return longer;
    }

    public static boolean isExtra(byte[] id) {
        return id[0] != 0;
    }
}
