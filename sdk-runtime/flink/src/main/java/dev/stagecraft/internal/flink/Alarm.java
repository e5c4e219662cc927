package dev.stagecraft.internal.flink;

import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;

/**
 * A timer that Flink keeps for one partition key.
 *
 * @param time in nanoseconds
 * @param state whose expiry it checks; empty for a stage's own timer
 */
record Alarm(TimeDomain domain, long time, String state) {
    static Alarm read(byte[] bytes) {
        Unpacker in = Unpacker.versioned(StoredForm.NAMED_TIMER, bytes);
        return new Alarm(in.number() == 0 ? TimeDomain.EVENT_TIME : TimeDomain.WALL_CLOCK, in.number(), in.text());
    }

    boolean isSweep() {
        return !state.isEmpty();
    }

    byte[] toBytes() {
        return Packer.versioned(StoredForm.NAMED_TIMER)
                .number(domain == TimeDomain.EVENT_TIME ? 0 : 1)
                .number(time)
                .text(state)
                .toBytes();
    }
}
