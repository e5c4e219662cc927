package dev.stagecraft.internal.core.layout;

import dev.stagecraft.internal.core.planning.Edge;

/** A reason why a plan cannot go on from what one step has stored, should that be anything. */
public record Conflict(String step, Holder holder, String reason) {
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
        return "what it has stored does not fit the pipeline any more: " + reason
                + "\nundo the change; or rebuild the tables from the input with stagecraft reset";
    }

    /** The id in the pipeline file, which the parts of a step share. */
    public String wholeStep() {
        return Edge.parse(step).step();
    }

    /** The reason, and the ways out. */
    public String explanation() {
        String discard = "run once with --discard-state " + wholeStep();
        return switch (holder) {
            case STATE ->
                "its stored state does not fit the pipeline any more: " + reason + "\nundo the change; or " + discard
                        + " to start the step empty; or rebuild all state from the input with stagecraft reset";
            case WAITING_EVENTS, SHUFFLE ->
                "events are waiting for it that do not fit the pipeline any more: " + reason
                        + "\nrun the pipeline as it was with --drain first; or " + discard + " to lose them";
        };
    }
}
