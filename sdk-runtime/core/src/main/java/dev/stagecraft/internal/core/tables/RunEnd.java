package dev.stagecraft.internal.core.tables;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.planning.PlannedStep;
import org.jspecify.annotations.Nullable;

/** The keeper after a run of stages. It hears of each change that enters the run, since the run may give nothing for it. */
abstract class RunEnd extends RowKeeper {
    private @Nullable RuntimeEvent cause;

    RunEnd(PlannedStep step, ChainContext chain) {
        super(step, chain);
    }

    final void expect(RuntimeEvent change) {
        cause = change;
    }

    /** The change that entered the run. */
    final RuntimeEvent cause() {
        return requireNonNull(cause);
    }

    @Override
    final boolean hasWork() {
        return cause != null;
    }

    @Override
    final void clear() {
        super.clear();
        cause = null;
    }
}
