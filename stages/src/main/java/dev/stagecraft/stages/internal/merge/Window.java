package dev.stagecraft.stages.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The extent of a group of rows, and when it closes. */
record Window(Instant first, Instant last, Instant closes, int size) {
    static final EventSpec SPEC = EventSpec.parse("first:timestamp, last:timestamp, closes:timestamp, size:int");

    static @Nullable Window of(@Nullable Struct stored) {
        return stored == null
                ? null
                : new Window(
                        requireNonNull(stored.getInstant("first")),
                        requireNonNull(stored.getInstant("last")),
                        requireNonNull(stored.getInstant("closes")),
                        requireNonNull(stored.getInt("size")));
    }

    /** @param before null for a row that opens a group */
    static Window with(@Nullable Window before, Instant row, MergeIntoArray.Options options) {
        Instant first = before == null || row.isBefore(before.first) ? row : before.first;
        Instant last = before == null || row.isAfter(before.last) ? row : before.last;
        Instant afterGap = options.gap() == null ? Instant.MAX : last.plus(options.gap());
        Instant afterWait = options.maxWait() == null ? Instant.MAX : first.plus(options.maxWait());
        return new Window(
                first, last, afterGap.isBefore(afterWait) ? afterGap : afterWait, before == null ? 1 : before.size + 1);
    }

    /** The longest that a group stays open after its last row. */
    static Duration longestWait(MergeIntoArray.Options options) {
        Duration gap = options.gap();
        Duration maxWait = options.maxWait();
        return requireNonNull(gap == null || (maxWait != null && maxWait.compareTo(gap) < 0) ? maxWait : gap);
    }

    Struct toStruct() {
        return Struct.of(SPEC, first, last, closes, size);
    }
}
