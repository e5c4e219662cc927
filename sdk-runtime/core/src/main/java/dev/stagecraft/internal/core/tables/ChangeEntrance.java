package dev.stagecraft.internal.core.tables;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.operators.Entrance;
import dev.stagecraft.internal.core.operators.RecordRunner;

/** Takes the changes of a table into a step, so that one which fails leaves no old version of its row behind. */
public interface ChangeEntrance extends Entrance {
    /** Offers the change of a dead letter again, unless its row has changed since. */
    void replay(RuntimeEvent change, Letter letter, RecordRunner records);
}
