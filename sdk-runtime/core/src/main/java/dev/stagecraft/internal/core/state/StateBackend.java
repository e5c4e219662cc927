package dev.stagecraft.internal.core.state;

import java.util.Set;

/** Where a host keeps what the steps of one chain instance store. */
public interface StateBackend {
    /** @param states the names of the keyed states that the step declares */
    StepStore open(String step, Set<String> states);
}
