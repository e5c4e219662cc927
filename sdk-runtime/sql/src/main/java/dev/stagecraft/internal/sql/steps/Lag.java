package dev.stagecraft.internal.sql.steps;

/**
 * How far an event's time lies after a timestamp in one of its columns, in milliseconds.
 *
 * @param fixesTime whether events that agree on the column have the same time, as the results of one window do
 */
public record Lag(long least, long most, boolean fixesTime) {
    public static final Lag NONE = new Lag(0, 0, true);
}
