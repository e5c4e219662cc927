package dev.stagecraft.internal.core.operators;

/** What a step does between records: its timers, or its batches. */
public interface DeferredWork {
    /** When it may next have work without more input, in milliseconds; {@link Long#MAX_VALUE} for never. */
    long nextDue();

    /** Does one piece of the work that is due, and says whether there was any. */
    boolean runDue(RecordRunner records);

    /** Whether it waits to hear that its input is quiet. */
    default boolean awaitsQuiet() {
        return false;
    }

    /** @param caughtUpTo a wall-clock time such that all earlier input has been processed */
    default void noteQuiet(long caughtUpTo) {}

    /** A wall-clock time such that it has done all that the input from before then calls for. */
    long doneThrough();

    /** Does all that waits, as no more input will come. */
    void finish(RecordRunner records, Runnable afterEachPiece);
}
