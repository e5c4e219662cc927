package dev.stagecraft.internal.core.chain;

import dev.stagecraft.internal.core.operators.BatchOperator;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.DeferredWork;
import dev.stagecraft.internal.core.operators.RecordRunner;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.tables.MergedChanges;
import java.util.List;

/** Runs a chain's timers, batches and watermarks between its records, step by step, so that what one gives reaches the next in time. */
final class Scheduler {
    private final ChainContext chain;
    private final List<DeferredWork> deferred;
    private final List<MergedChanges> merged;
    private final RecordRunner records;

    Scheduler(ChainContext chain, List<DeferredWork> deferred, List<MergedChanges> merged, RecordRunner records) {
        this.merged = merged;
        this.chain = chain;
        this.deferred = deferred;
        this.records = records;
    }

    void runDue() {
        runDue(0);
    }

    void releaseChanges() {
        merged.forEach(changes -> changes.release(records));
    }

    void addNotes(TaskNotes notes) {
        deferred.forEach(work -> work.addNotes(notes));
        long since = deferred.stream().mapToLong(DeferredWork::doneThrough).reduce(Long.MAX_VALUE, Math::min);
        long now = chain.runtime().clock().millis();
        if (since <= now) {
            notes.put(TaskNotes.WHOLE_TASK, Note.OWES_SINCE.key(), since);
            notes.put(TaskNotes.WHOLE_TASK, Note.OWES_AT.key(), now);
        }
    }

    long nextDue() {
        long next = Long.MAX_VALUE;
        for (DeferredWork work : deferred) {
            next = Math.min(next, work.nextDue());
        }
        return next;
    }

    void finish(Runnable afterEachPiece) {
        for (int i = 0; i < deferred.size(); i++) {
            int later = i + 1;
            releaseChanges();
            deferred.get(i).finish(records, () -> {
                runDue(later);
                afterEachPiece.run();
            });
        }
        releaseChanges();
        afterEachPiece.run();
    }

    void emptyBatches() {
        for (DeferredWork work : deferred) {
            if (work instanceof BatchOperator batches) {
                releaseChanges();
                batches.finish(records, () -> {});
            }
        }
    }

    private void runDue(int firstStep) {
        for (MergedChanges changes : merged) {
            changes.releaseIfFull(records);
        }
        chain.time().propagate();
        for (int i = firstStep; i < deferred.size(); i++) {
            DeferredWork work = deferred.get(i);
            while (work.nextDue() <= chain.runtime().clock().millis()
                    && chain.host().hasTimeLeft()
                    && work.runDue(records)) {
                runDue(i + 1);
            }
        }
    }
}
