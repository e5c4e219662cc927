package dev.stagecraft.internal.core.tables;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.planning.PlannedStep;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the keepers before a step what its rows are now. */
record CurrentRows(PlannedStep step, List<RowKeeper> keepers, ChainContext chain) {
    /** The change of a dead letter as its keeper has it; null if the row has changed since. */
    @Nullable
    RuntimeEvent latestOf(RuntimeEvent change, Letter letter) {
        RowMark row = RowMark.of(change.row().id());
        for (PlannedStep.Inlet inlet : step.inlets()) {
            for (RowKeeper keeper : keepers) {
                if (keeper.step.main().equals(inlet.edge())) {
                    RuntimeEvent stored = keeper.rowOf(row.id());
                    RuntimeEvent latest =
                            stored == null ? null : inlet.adapter().apply(stored.marked(row));
                    if (latest != null && keeper instanceof RecomputedRows) {
                        // It has the position of its input's last change, which may have left it as it was.
                        if (!change.isDelete() && latest.isSameRowAs(change)) {
                            return change.marked(row);
                        }
                    } else if (latest == null ? change.isDelete() : isThatOf(letter, latest)) {
                        return requireNonNullElse(latest, change);
                    }
                }
            }
        }
        return null;
    }

    /** One record can change a row twice, so its position alone does not tell. */
    private boolean isThatOf(Letter letter, RuntimeEvent change) {
        return change.envelope().position().address().equals(letter.position().address())
                && Arrays.equals(
                        chain.recordOf(change, step.id()).original().value(),
                        letter.content().value());
    }
}
