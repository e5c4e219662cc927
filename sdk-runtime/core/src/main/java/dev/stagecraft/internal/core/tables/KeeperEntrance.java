package dev.stagecraft.internal.core.tables;

import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.operators.Arrival;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.Operator;
import dev.stagecraft.internal.core.operators.RecordRunner;
import dev.stagecraft.internal.core.operators.RecordRunner.OnFailure;

/** The way into a {@link RowKeeper}, or its shuffle. The keeper itself knows whether a replayed change is still the latest. */
record KeeperEntrance(Operator operator, ChainContext chain) implements ChangeEntrance {
    @Override
    public void enter(RuntimeEvent event, Arrival arrival, RecordRunner records) {
        RowMark row = event.row().after(null);
        if (event.isDelete()) {
            run(RuntimeEvent.bareDelete(event.getSpec(), event, row), arrival, OnFailure.STOP, records);
        } else if (!run(event.marked(row), arrival, OnFailure.POLICY_OR_SKIP, records)
                && row.signal() != RowMark.Signal.REPLAYED) {
            enter(RuntimeEvent.bareDelete(event.getSpec(), event, row.saying(RowMark.Signal.FAILED)), arrival, records);
        }
    }

    @Override
    public void replay(RuntimeEvent change, Letter letter, RecordRunner records) {
        records.enter(this, change.marked(change.row().saying(RowMark.Signal.REPLAYED)), Arrival.NO_CHANNEL);
    }

    private boolean run(RuntimeEvent event, Arrival arrival, OnFailure onFailure, RecordRunner records) {
        return records.run(
                chain.recordOf(event, operator.id()),
                operator.id(),
                arrival,
                onFailure,
                () -> operator.inbox().add(event));
    }
}
