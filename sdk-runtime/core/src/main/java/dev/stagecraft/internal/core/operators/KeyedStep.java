package dev.stagecraft.internal.core.operators;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.pipeline.ShuffleChoice;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.state.EventClock;
import dev.stagecraft.internal.core.state.KeyedState;
import dev.stagecraft.internal.core.state.KeyedTimers;
import dev.stagecraft.internal.core.state.PendingWrites;
import dev.stagecraft.internal.core.state.StepStore;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.Unpacker;
import dev.stagecraft.internal.core.time.ClockLead;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The keyed state and timers of one instance of a step. */
public final class KeyedStep {
    final PartitionKey key;
    final PendingWrites writes;
    final KeyedState state;
    final KeyedTimers timers;
    final EventClock eventClock;

    private final PlannedStep step;
    private final ChainContext chain;
    private final Duration maxAhead;

    public KeyedStep(PlannedStep step, PartitionKey key, ChainContext chain) {
        Clock clock = chain.runtime().clock();
        StepStore store = chain.openStore(step);
        this.maxAhead = chain.plan().definition().settings().maxAhead();
        this.key = key;
        this.step = step;
        this.chain = chain;
        this.writes = new PendingWrites(store);
        this.state = new KeyedState(writes, step.state().states(), clock);
        this.eventClock = new EventClock(store.unkeyed());
        this.timers = new KeyedTimers(writes, state, step.state().timers(), eventClock, clock);
    }

    public static byte[] bytesOf(@Nullable Object[] keyParts) {
        Packer out = new Packer();
        for (Object part : keyParts) {
            out.key(part);
        }
        return out.toBytes();
    }

    @Nullable
    Object[] partsOf(byte[] keyBytes) {
        Unpacker in = new Unpacker(keyBytes, 0);
        @Nullable Object[] parts = new Object[key.spec().getNoAttrs()];
        Arrays.setAll(parts, i -> in.value(key.spec().getAttr(i).getType()));
        return parts;
    }

    public StepStore store() {
        return writes.store();
    }

    /** Turns to the key of an event, as the stage sees it. */
    void select(RuntimeEvent event) {
        String movedBy = event.envelope().movedBy();
        if (movedBy != null && step.input().definition().shuffle() != ShuffleChoice.NEVER) {
            throw new ConfigurationException(
                    "step \"%s\" changed what the event's partition was chosen by without declaring it, so its state may be in another partition; add shuffle: always to step \"%s\", or have the stage declare the change in plan or in its outputSpec"
                            .formatted(movedBy, step.id()));
        }
        // A window's result has the time of its end, which is ahead when the input ends early.
        if (step.hasEventTimers()
                && !event.isDelete()
                && !event.envelope().position().isTimer()) {
            ClockLead.check(event.getTime(), chain.runtime().clock().millis(), maxAhead);
        }
        RowMark row = event.envelope().row();
        state.select(row == null ? bytesOf(key.partsOf(event)) : row.location());
    }
}
