package dev.stagecraft.internal.core.host;

import dev.stagecraft.internal.core.failures.HostError;
import java.util.Set;

/** A task's place among the copies that share a pipeline's input. The task can lose it without noticing, as in a long pause. */
public interface Membership {
    /** Tells the copies from those of any other pipeline, also one of the same name on another cluster. */
    String group();

    /** The member that holds the task. One that drops out comes back under another name. */
    String member();

    /**
     * Asks who the members are now.
     *
     * @throws HostError if this one is not among them
     */
    Set<String> confirm();
}
