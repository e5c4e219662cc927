package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One place in a chain. The events of the current record gather in its inbox, and it then works on them together. */
public interface Operator {
    /** The step that a failure here counts against. */
    String id();

    List<RuntimeEvent> inbox();

    void run(Arrival arrival) throws Exception;

    /** After {@link #run} has thrown: the event that it was working on, where that is known. */
    default @Nullable RuntimeEvent failedEvent() {
        return inbox().size() == 1 ? inbox().get(0) : null;
    }

    void recordPassed(Arrival arrival);

    void recordFailed();
}
