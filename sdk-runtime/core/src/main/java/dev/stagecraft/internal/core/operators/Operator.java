package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import java.util.List;

/** One place in a chain. The events of the current record gather in its inbox, and it then works on them together. */
public interface Operator {
    /** The step that a failure here counts against. */
    String id();

    List<RuntimeEvent> inbox();

    void run(Arrival arrival) throws Exception;

    void recordPassed(Arrival arrival);

    void recordFailed();
}
