package dev.stagecraft.internal.core.host;

import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.state.StateBackend;
import dev.stagecraft.internal.core.surroundings.Sender;
import java.util.Optional;

/**
 * What a host gives one instance of a chain. Each part is one that a host has or lacks. The planner refuses a step that
 * needs a part which its {@link HostProfile} lacks, so a chain asks only for those that are there.
 */
public interface Host {
    /** The partition of the chain's input. */
    int partition();

    /** Where state, timers and waiting events are kept. */
    default Optional<StateBackend> state() {
        return Optional.empty();
    }

    default Optional<Shuffle> shuffle() {
        return Optional.empty();
    }

    default Optional<HandOver> handOver() {
        return Optional.empty();
    }

    /** Takes the messages for the connection that the pipeline reads. Without it they go through the producer pool. */
    default Optional<Sender> sender() {
        return Optional.empty();
    }

    /** Takes the events of the outputs that no step reads. Without it they end there. */
    default Optional<Exits> exits() {
        return Optional.empty();
    }

    /** Takes dead letters. Without it they are sent to their topics. */
    default Optional<LetterSink> deadLetters() {
        return Optional.empty();
    }

    default Optional<Tables> tables() {
        return Optional.empty();
    }

    /** Lets the runtime keep event time. A host without it has watermarks of its own, and tells the chain of them. */
    default Optional<Channels> channels() {
        return Optional.empty();
    }

    /** Where copies take over each other's input. Without it, a sink needs no fence. */
    default Optional<Membership> membership() {
        return Optional.empty();
    }

    /** Whether a row's changes may wait for the next flush, and become one. Its readers must see nothing before a commit. */
    default boolean mergesChanges() {
        return false;
    }

    /** Whether timers and batches may go on now. Otherwise they wait, so that a transaction does not outlast its limit. */
    default boolean hasTimeLeft() {
        return true;
    }
}
