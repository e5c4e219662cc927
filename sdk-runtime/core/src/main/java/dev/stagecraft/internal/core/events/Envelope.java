package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Header;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All of an event but its attributes: what an output inherits.
 *
 * @param time in nanoseconds
 * @param row null in a stream
 * @param movedBy a step whose stage changed, unannounced, what the event's partition was chosen by
 */
public record Envelope(
        MessageKey key,
        long time,
        List<Header> headers,
        RecordPosition position,
        boolean delete,
        @Nullable String movedBy,
        @Nullable RowMark row) {
    private static final long NANOS_IN_A_MILLI = 1_000_000;

    public Envelope(MessageKey key, long time, List<Header> headers, RecordPosition position, boolean delete) {
        this(key, time, headers, position, delete, null, null);
    }

    /** For the events of a record that was just read. */
    public static Envelope of(MessageKey key, List<Header> headers, RecordPosition position, boolean delete) {
        return new Envelope(key, nanosOf(position.getTimestamp()), headers, position, delete);
    }

    public static long nanosOf(Instant time) {
        try {
            return Math.addExact(Math.multiplyExact(time.getEpochSecond(), 1_000_000_000L), time.getNano());
        } catch (ArithmeticException e) {
            throw new BadValueException("_time", "expected a time in the years 1678 to 2261, found " + time);
        }
    }

    public long timeMillis() {
        return Math.floorDiv(time, NANOS_IN_A_MILLI);
    }

    public Envelope withKey(MessageKey other) {
        return new Envelope(other, time, headers, position, delete, movedBy, row);
    }

    Envelope withTime(long other) {
        return new Envelope(key, other, headers, position, delete, movedBy, row);
    }

    Envelope withHeaders(List<Header> other) {
        return new Envelope(key, time, List.copyOf(other), position, delete, movedBy, row);
    }

    public Envelope withDelete(boolean other) {
        return new Envelope(key, time, headers, position, other, movedBy, row);
    }

    Envelope withMovedBy(@Nullable String step) {
        return new Envelope(key, time, headers, position, delete, step, row);
    }

    public Envelope withRow(@Nullable RowMark other) {
        return new Envelope(key, time, headers, position, delete, movedBy, other);
    }
}
