package dev.stagecraft.internal.core.operators;

import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.Timer;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A timer as its stage gets it.
 *
 * @param time in nanoseconds
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record DueTimer(
        TimeDomain domain,
        long time,
        PartitionKey key,
        @Nullable Object[] parts,
        RecordPosition position) implements Timer {
    @Override
    public @Nullable Object getKey() {
        return key.valueOf(parts);
    }

    @Override
    public TimeDomain getDomain() {
        return domain;
    }

    @Override
    public Instant getTime() {
        return Instant.EPOCH.plusNanos(time);
    }
}
