package dev.stagecraft.internal.core.layout;

import dev.stagecraft.internal.core.planning.Edge;
import org.jspecify.annotations.Nullable;

/**
 * A reason why a plan cannot go on from what one step has stored, should that be anything.
 *
 * @param migration what the stage would have to declare to read its data; null where that cannot help
 */
public record Conflict(
        String step, Holder holder, String reason, @Nullable String migration) {
    public Conflict(String step, Holder holder, String reason) {
        this(step, holder, reason, null);
    }

    /** Where the data is. */
    public enum Holder {
        STATE,
        WAITING_EVENTS,
        SHUFFLE
    }

    /** For data whose topic somebody has deleted. */
    public String explanationOfLoss() {
        return reason + "\nrun once with --discard-state " + wholeStep()
                + " to go on without it; or rebuild all state from the input with stagecraft reset";
    }

    /** For a step on a table, whose state the steps around it rely on. */
    public String explanationForTable() {
        return "what it has stored does not fit the pipeline any more: " + reason + "\n" + waysToKeepData()
                + "; or rebuild the tables from the input with stagecraft reset";
    }

    /** The id in the pipeline file, which the parts of a step share. */
    public String wholeStep() {
        return Edge.parse(step).step();
    }

    /** The ways out that lose nothing. */
    public String waysToKeepData() {
        return migration == null
                ? "undo the change"
                : "if the stage is your own, keep the data: " + migration + "\notherwise undo the change";
    }

    /** The reason, and the ways out. */
    public String explanation() {
        String discard = "run once with --discard-state " + wholeStep();
        return switch (holder) {
            case STATE ->
                "its stored state does not fit the pipeline any more: " + reason + "\n" + waysToKeepData() + "; or "
                        + discard
                        + " to start the step empty; or rebuild all state from the input with stagecraft reset";
            case WAITING_EVENTS, SHUFFLE ->
                "events are waiting for it that do not fit the pipeline any more: " + reason
                        + "\nrun the pipeline as it was with --drain first; or " + discard + " to lose them";
        };
    }
}
