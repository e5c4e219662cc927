package dev.stagecraft.internal.core.sources;

/** What a source's records are to the steps. */
public enum ReadAs {
    /** Each is an event of its own, also a change to a row. */
    STREAM,
    /** Each sets or deletes one row. */
    TABLE
}
