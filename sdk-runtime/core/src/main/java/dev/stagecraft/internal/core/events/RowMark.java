package dev.stagecraft.internal.core.events;

import org.jspecify.annotations.Nullable;

/**
 * What an event of a table has beyond one of a stream.
 *
 * @param id tells its row from every other in the table
 * @param before the row as it was, which a stored delete leaves out, as it holds the same values
 * @param location the partition key that the row is under, in a step that has one and on its way from there
 * @param peer where a row that moves comes from, or for a delete goes to
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RowMark(
        byte[] id, @Nullable RuntimeEvent before, byte @Nullable [] location, byte @Nullable [] peer, Signal signal) {
    /** What an event says beside its row. A constant's position is its number in storage. */
    public enum Signal {
        NONE,
        /** A change of this row has failed, so its old version must go. */
        FAILED,
        /** It comes from a dead letter. */
        REPLAYED,
        /** It holds no row. The row is about to leave its location for its peer. */
        LEAVES,
        /** It holds no row. The row has come from its peer, and all that follows from that is said. */
        ARRIVED,
        /** It is a source's insert. */
        INSERTED,
        /** It follows the delete of the same row under its old key. */
        REKEYED
    }

    /** For a source's event, before its row is worked out. */
    public static RowMark unnamed(Signal signal) {
        return of(new byte[1]).saying(signal);
    }

    public static RowMark of(byte[] id) {
        return new RowMark(id, null, null, null, Signal.NONE);
    }

    public RowMark after(@Nullable RuntimeEvent row) {
        return new RowMark(id, row, location, peer, signal);
    }

    public RowMark at(byte @Nullable [] where, byte @Nullable [] other) {
        return new RowMark(id, before, where, other, signal);
    }

    public RowMark saying(Signal what) {
        return new RowMark(id, before, location, peer, what);
    }
}
