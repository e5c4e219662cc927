package dev.stagecraft.testkit;

import dev.stagecraft.api.SourcePosition;
import dev.stagecraft.internal.testkit.Rejection;

/** A record that the error policy skipped, or made a dead letter. */
public final class BadRecord {
    private final Rejection rejection;

    BadRecord(Rejection rejection) {
        this.rejection = rejection;
    }

    /** The id of the step at which it failed. */
    public String step() {
        return rejection.step();
    }

    /** What was wrong with it. */
    public String error() {
        return rejection.error();
    }

    /** Where it was read. A test's messages have the offsets 0, 1, 2 and so on, for each source and partition. */
    public SourcePosition position() {
        return rejection.position();
    }

    @Override
    public String toString() {
        return position() + ": step \"" + step() + "\": " + error();
    }
}
