package dev.stagecraft.internal.core.host;

import dev.stagecraft.internal.core.progress.TaskNotes;

/** What the runtime needs to keep event time itself. */
public interface Channels {
    /** How many instances of a chain there are, in all processes. */
    int instancesOf(String origin);

    /** Those that the task's predecessor committed. */
    TaskNotes restoredNotes();

    /** Sends a watermark through a step's shuffle to every instance, behind the events so far. */
    void broadcast(String step, byte[] watermark);

    /** The least time between two watermarks for a step, in milliseconds. */
    long watermarkInterval(String step);
}
