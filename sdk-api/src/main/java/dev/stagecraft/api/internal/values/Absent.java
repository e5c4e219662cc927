package dev.stagecraft.api.internal.values;

/** Stands in an event's array of values for a column that a change did not capture. It never reaches a stage. */
public enum Absent {
    VALUE
}
