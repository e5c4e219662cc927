package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.progress.TaskNotes;

/** What a step does between records: its timers, its batches, or sending its watermark. */
public interface DeferredWork {
    /** When it may next have work without more input, in milliseconds; {@link Long#MAX_VALUE} for never. */
    long nextDue();

    /** Does one piece of the work that is due, and says whether there was any. */
    boolean runDue(RecordRunner records);

    /** A wall-clock time such that it has done all that the input from before then calls for. */
    long doneThrough();

    /** Adds what other tasks need to know. */
    default void addNotes(TaskNotes notes) {}

    /** Does all that waits, as no more input will come. */
    void finish(RecordRunner records, Runnable afterEachPiece);
}
