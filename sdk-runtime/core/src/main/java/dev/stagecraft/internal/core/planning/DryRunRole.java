package dev.stagecraft.internal.core.planning;

/** What a dry run does with a step. Outside one, each just runs. */
public enum DryRunRole {
    RUNS,

    /** It runs, and the events that it takes are printed in place of what it would write. */
    SHOWN,

    /** Its stage knows nothing of dry runs, so what it does in a database is rolled back. */
    GUARDED,

    /** A sink that knows nothing of dry runs. It is not called, and its events are printed. */
    REPLACED;

    public boolean isPrinted() {
        return this == SHOWN || this == REPLACED;
    }
}
