package dev.stagecraft.internal.core.tables;

import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.state.StateAddress;
import dev.stagecraft.internal.core.state.StepStore;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredEvents;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a step with state has failed on. Its state lacks those rows, so their next change must not take them back.
 */
final class RejectedRows {
    private final StepStore store;
    private final StoredEvents form;
    private final InputView view;

    /** Spares nearly every pipeline a read for each change. */
    private boolean mayHoldAny;

    RejectedRows(PlannedStep step, StepStore store, ChainContext chain) {
        this.store = store;
        this.form = new StoredEvents(step.input().upstream(), chain.plan()::keysOf);
        this.view = step.input().view();
        this.mayHoldAny = store.mayHoldItems(PlannedStep.REJECTED);
    }

    /** The rejected change of the same row, if the last was one. */
    @Nullable
    RuntimeEvent lastOf(RuntimeEvent change) {
        byte[] stored = mayHoldAny ? store.get(addressOf(change)) : null;
        return stored == null ? null : form.read(stored).event();
    }

    void add(RuntimeEvent change) {
        mayHoldAny = true;
        store.put(
                addressOf(change),
                form.write(
                        change.marked(change.row().after(null).at(change.row().location(), null)), ""));
    }

    void remove(RuntimeEvent change) {
        store.put(addressOf(change), null);
    }

    private StateAddress addressOf(RuntimeEvent change) {
        return StateAddress.ofHost(
                PlannedStep.REJECTED,
                new Packer()
                        .text(view.inputOf(change))
                        .value(change.row().location())
                        .raw(change.row().id())
                        .toBytes());
    }
}
