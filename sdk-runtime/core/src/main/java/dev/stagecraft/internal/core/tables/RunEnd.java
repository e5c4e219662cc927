package dev.stagecraft.internal.core.tables;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.planning.PlannedStep;

/** The keeper after a run of stages, which has to hear of a change even if the run gives nothing for it. */
interface RunEnd {
    /** Called as a change enters the run. */
    void expect(RuntimeEvent change);

    PlannedStep step();
}
