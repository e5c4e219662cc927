package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.host.Channels;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.stored.StoredWatermark;
import dev.stagecraft.internal.core.time.ChainTime;
import dev.stagecraft.internal.core.time.Watermarks;
import java.time.Clock;

/** Sends a task's watermark to every instance of a shuffled step, when it has moved, and no more often than the host likes. */
public final class WatermarkWriter implements DeferredWork {
    private final String step;
    private final String sender;
    private final Channels channels;
    private final Clock clock;
    private final long interval;
    private long watermark = Watermarks.NONE;
    private long unsentSince = Long.MAX_VALUE;
    private long nextSendAt;

    public WatermarkWriter(PlannedStep step, ChainContext chain) {
        this.step = step.id();
        this.sender = ChainTime.channelOf(chain.origin(), chain.host().partition());
        this.channels = chain.host().channels().orElseThrow();
        this.clock = chain.runtime().clock();
        this.interval = channels.watermarkInterval(step.id());
        chain.time().onWatermark(step.id(), this::advanceTo);
    }

    public long watermark() {
        return watermark;
    }

    private long advanceTo(long input) {
        if (input > watermark) {
            watermark = input;
            if (unsentSince == Long.MAX_VALUE) {
                unsentSince = clock.millis();
            }
        }
        return input;
    }

    @Override
    public long nextDue() {
        return unsentSince == Long.MAX_VALUE ? Long.MAX_VALUE : nextSendAt;
    }

    @Override
    public boolean runDue(RecordRunner records) {
        channels.broadcast(step, new StoredWatermark(sender, watermark).toBytes());
        unsentSince = Long.MAX_VALUE;
        nextSendAt = interval == 0 ? 0 : clock.millis() + interval;
        return true;
    }

    @Override
    public long doneThrough() {
        return unsentSince;
    }

    /** The steps after the shuffle are finished in their turn, whatever their watermark. */
    @Override
    public void finish(RecordRunner records, Runnable afterEachPiece) {}
}
