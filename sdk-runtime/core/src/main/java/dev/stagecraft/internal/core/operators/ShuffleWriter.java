package dev.stagecraft.internal.core.operators;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredEvents;
import dev.stagecraft.internal.core.time.ChainTime;
import dev.stagecraft.internal.core.time.Watermarks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Sends the events for a shuffled step to the instance that their key belongs to. */
public final class ShuffleWriter implements Operator {
    private final PlannedStep step;
    private final ChainContext chain;
    private final ShuffleRoute route;
    private final String channel;
    private final LongSupplier watermark;
    private final List<RuntimeEvent> inbox = new ArrayList<>();

    /** @param watermark goes with each event, so that its receiver need not wait for the next that is sent on its own */
    public ShuffleWriter(PlannedStep step, ChainContext chain, LongSupplier watermark) {
        this.watermark = watermark;
        this.step = step;
        this.chain = chain;
        this.route = ShuffleRoute.to(step, chain);
        this.channel = ChainTime.channelOf(chain.origin(), chain.host().partition());
    }

    @Override
    public String id() {
        return step.id();
    }

    @Override
    public List<RuntimeEvent> inbox() {
        return inbox;
    }

    @Override
    public void run(Arrival arrival) {
        for (RuntimeEvent event : inbox) {
            if (!event.isDelete() || step.deletes() != DeleteHandling.DROP) {
                StoredEvents.Stored sent = arrival.hasChannel()
                        ? new StoredEvents.Stored(event.placed(), channel, watermark.getAsLong())
                        : new StoredEvents.Stored(event.placed(), arrival.channel(), Watermarks.NONE);
                chain.outbox().add(route.prepare(sent, keyOf(event)));
            }
        }
    }

    /** Whether the shuffle can take a change together with the row as it was. */
    public boolean fits(RuntimeEvent change) {
        try {
            route.prepare(new StoredEvents.Stored(change, channel, Watermarks.NONE), keyOf(change));
            return true;
        } catch (BadValueException e) {
            return false;
        }
    }

    private byte[] keyOf(RuntimeEvent event) {
        RowMark row = event.envelope().row();
        if (row != null && step.placesRows()) {
            return requireNonNull(row.location());
        }
        PartitionKey key = step.state().key();
        if (key != null) {
            return KeyedStep.bytesOf(key.partsOf(step.input().view().show(event)));
        }
        // A batch step that several chains feed: all that counts is that each input partition keeps its order.
        return new Packer().text(channel).toBytes();
    }

    @Override
    public void recordPassed(Arrival arrival) {
        if (step.deletes() == DeleteHandling.DROP) {
            int deletes = (int) inbox.stream().filter(RuntimeEvent::isDelete).count();
            chain.runtime().metricsOf(step.id()).done(deletes, 0, deletes, 0);
        }
        inbox.clear();
    }

    @Override
    public void recordFailed() {
        inbox.clear();
    }
}
