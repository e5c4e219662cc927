package dev.stagecraft.internal.core.chain;

import dev.stagecraft.internal.core.operators.BatchOperator;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.DeferredWork;
import dev.stagecraft.internal.core.operators.RecordRunner;
import java.util.List;

/** Runs a chain's timers and batches between its records, step by step, so that what one gives reaches the next in time. */
final class Scheduler {
    private final ChainContext chain;
    private final List<DeferredWork> deferred;
    private final RecordRunner records;

    Scheduler(ChainContext chain, List<DeferredWork> deferred, RecordRunner records) {
        this.chain = chain;
        this.deferred = deferred;
        this.records = records;
    }

    void runDue() {
        runDue(0);
    }

    void tick(long caughtUpTo) {
        for (int i = 0; i < deferred.size(); i++) {
            deferred.get(i).noteQuiet(caughtUpTo);
            runDue(i);
        }
    }

    boolean awaitsQuiet() {
        return !deferred.isEmpty() && deferred.stream().anyMatch(DeferredWork::awaitsQuiet);
    }

    long nextDue() {
        long next = Long.MAX_VALUE;
        for (DeferredWork work : deferred) {
            next = Math.min(next, work.nextDue());
        }
        return next;
    }

    long doneThrough() {
        return deferred.stream().mapToLong(DeferredWork::doneThrough).min().orElse(Long.MAX_VALUE);
    }

    void finish(Runnable afterEachPiece) {
        for (int i = 0; i < deferred.size(); i++) {
            int later = i + 1;
            deferred.get(i).finish(records, () -> {
                runDue(later);
                afterEachPiece.run();
            });
        }
    }

    void emptyBatches() {
        for (DeferredWork work : deferred) {
            if (work instanceof BatchOperator batches) {
                batches.finish(records, () -> {});
            }
        }
    }

    private void runDue(int firstStep) {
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
