package dev.stagecraft.internal.core.tables;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.operators.Arrival;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.Entrance;
import dev.stagecraft.internal.core.operators.KeyedStep;
import dev.stagecraft.internal.core.operators.RecordRunner;
import dev.stagecraft.internal.core.operators.RecordRunner.OnFailure;
import dev.stagecraft.internal.core.planning.PlannedStep;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out under which partition key of a step each change belongs. A row that moves to another becomes a delete under the old
 * key and a new row under the other.
 */
record RowRouter(PlannedStep step, Entrance next, Predicate<RuntimeEvent> fits, CurrentRows current, ChainContext chain)
        implements ChangeEntrance {
    @Override
    public void enter(RuntimeEvent change, Arrival arrival, RecordRunner records) {
        RowMark row = change.row();
        RuntimeEvent before = row.before();
        // A row whose key fails never got in, which was reported then.
        byte[] from = before == null ? null : locationOf(before, OnFailure.IGNORE, records);
        byte[] to = change.isDelete() ? null : locationOf(change, OnFailure.POLICY_OR_SKIP, records);
        RuntimeEvent inPlace = change.marked(row.at(to, null));
        if (to != null && Arrays.equals(from, to) && fits.test(inPlace)) {
            next.enter(inPlace, arrival, records);
            return;
        }
        if (before != null && from != null) {
            next.enter(before.deletedBy(change, row.at(from, to)), arrival, records);
        }
        if (to != null) {
            next.enter(change.marked(row.after(null).at(to, from)), arrival, records);
        }
    }

    @Override
    public void replay(RuntimeEvent change, Letter letter, RecordRunner records) {
        if (change.row().location() != null && next instanceof ChangeEntrance placed) {
            placed.replay(change, letter, records);
            return;
        }
        RuntimeEvent latest = current.latestOf(change, letter);
        if (latest != null) {
            records.enter(this, latest, Arrival.NO_CHANNEL);
        }
    }

    private byte @Nullable [] locationOf(RuntimeEvent row, OnFailure onFailure, RecordRunner records) {
        try {
            return KeyedStep.bytesOf(requireNonNull(step.state().key())
                    .partsOf(step.input().view().show(row)));
        } catch (RuntimeException e) {
            Failure failure = Failure.of(e);
            if (!failure.blamesTheRecord()) {
                throw RunFailedException.of("the key of step \"" + step.id() + "\"", e);
            }
            records.reject(
                    chain.recordOf(row.marked(RowMark.of(row.row().id())), step.id()), step.id(), onFailure, failure);
            return null;
        }
    }
}
