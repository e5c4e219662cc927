package dev.stagecraft.internal.sql.steps;

/**
 * How far an event's time lies after a timestamp in one of its columns, in milliseconds.
 *
 * @param fixesTime whether events that agree on the column are results of one window, and so have the same time
 */
public record Lag(long least, long most, boolean fixesTime) {
    /** Of the event's own time. */
    public static final Lag NONE = new Lag(0, 0, false);
}
