package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.errors.BadRecords;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.runtime.Activity;
import dev.stagecraft.internal.core.sources.SourceRecord;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes one record through a chain, all or nothing.
 *
 * <p>It goes through one step at a time, in the file's order, so no stage is called from inside another, and each knows
 * when the record has ended. What it writes and sends waits until the last step is done.
 */
public final class RecordRunner {

    /** What becomes of a record that is to blame for its failure. */
    public enum OnFailure {
        /** It goes to its step's error policy. */
        POLICY,
        /** The same, for a change of a table. Many can have one position, so {@code --skip} passes only those that fail. */
        POLICY_OR_SKIP,
        /** Nothing, as it only follows up a failure that was reported. */
        IGNORE,
        /** The run stops, as a table would be wrong without it. */
        STOP
    }

    private final ChainContext chain;
    private final List<Operator> operators;
    private final BadRecords badRecords;
    private boolean isDelivering;

    public RecordRunner(ChainContext chain, List<Operator> operators) {
        this.chain = chain;
        this.operators = operators;
        this.badRecords = new BadRecords(
                chain.runtime(), chain.host(), connection -> chain.outbox().senderFor(chain.origin(), connection));
    }

    /**
     * Runs a record, or else takes it to its error policy, and says whether it passed.
     *
     * @param step what a failure to start counts against
     * @param start puts its events where they enter; called again for each try
     * @throws RunFailedException if the run must stop; the host then commits neither this record nor any after it
     */
    public boolean run(SourceRecord record, String step, Arrival arrival, StageClass.Call start) {
        return run(record, step, arrival, OnFailure.POLICY, start);
    }

    public boolean run(SourceRecord record, String step, Arrival arrival, OnFailure onFailure, StageClass.Call start) {
        if (onFailure == OnFailure.POLICY && isSkipped(record.position(), step)) {
            return false;
        }
        boolean passed;
        try {
            passed = attempt(record, step, arrival, onFailure, start);
        } catch (RunFailedException e) {
            passed = chain.runtime().retry().again(e, () -> attempt(record, step, arrival, onFailure, start));
        }
        // Never tried again: some of the record's messages may already have left.
        if (passed) {
            for (Operator operator : operators) {
                operator.recordPassed(arrival);
            }
            // A send can wait for its cluster, and a sink for its database.
            chain.activity().begin(step, record.position());
            try {
                chain.outbox().release();
            } finally {
                chain.activity().end();
            }
        }
        chain.sinkRejections().handTo(badRecords);
        deliver(arrival);
        return passed;
    }

    /** Takes an event in, and then all that it leads to. */
    public void enter(Entrance entrance, RuntimeEvent event, Arrival arrival) {
        chain.wiring().detached.add(new Wiring.Detached(entrance, event));
        deliver(arrival);
    }

    /** In the order in which they were given, so that no change of a row overtakes another. */
    private void deliver(Arrival arrival) {
        Queue<Wiring.Detached> waiting = chain.wiring().detached;
        if (isDelivering || waiting.isEmpty()) {
            return;
        }
        isDelivering = true;
        try {
            for (Wiring.Detached next = waiting.poll(); next != null; next = waiting.poll()) {
                next.entrance().enter(next.event(), arrival, this);
            }
        } finally {
            isDelivering = false;
        }
    }

    /** Runs an event that a step gave between records. */
    public void passOn(String step, Edge edge, RuntimeEvent event, Arrival arrival) {
        List<Consumer<RuntimeEvent>> readers = chain.wiring().readersOf(edge);
        if (!readers.isEmpty()) {
            run(
                    new EventRecord(event, chain.after(edge)),
                    step,
                    arrival,
                    event.envelope().row() == null ? OnFailure.POLICY : OnFailure.STOP,
                    () -> readers.forEach(reader -> reader.accept(event)));
        }
    }

    /** Ends the time in which the records so far can be rejected. */
    public void flushed() {
        chain.sinkRejections().handTo(badRecords);
        chain.sinkRejections().flushed();
    }

    /** For an event that a step has failed on between records. */
    public void reject(EventRecord record, String step, OnFailure onFailure, Failure failure) {
        reject(record, step, onFailure, failure, record.event());
    }

    private void reject(
            SourceRecord record, String step, OnFailure onFailure, Failure failure, @Nullable RuntimeEvent event) {
        if (onFailure == OnFailure.STOP) {
            throw RunFailedException.ofBadRecord(
                    failure,
                    describe(record.position(), step) + ": " + failure.message()
                            + "\n  a table would stay wrong without this change, so no error policy can pass it");
        }
        if (onFailure == OnFailure.POLICY
                || (onFailure == OnFailure.POLICY_OR_SKIP && !isSkipped(record.position(), step))) {
            badRecords.handle(record, step, failure, event);
        }
    }

    boolean isSkipped(RecordPosition position, String step) {
        boolean skipped = chain.runtime().skips(position);
        if (skipped) {
            badRecords.skip(position, step);
        }
        return skipped;
    }

    private boolean attempt(
            SourceRecord record, String step, Arrival arrival, OnFailure onFailure, StageClass.Call start) {
        Activity.Call call = chain.activity().begin(step, record.position());
        chain.sinkRejections().begin(record);
        Operator running = null;
        try {
            start.run();
            for (Operator operator : operators) {
                running = operator;
                call.step = operator.id();
                operator.run(arrival);
            }
            return true;
        } catch (Exception e) {
            fail(record, step, call.step, onFailure, e, running == null ? null : running.failedEvent());
            return false;
        } catch (HostError e) {
            throw e;
        } catch (Error e) {
            throw new RunFailedException(Failure.Kind.UNEXPECTED, describe(record.position(), call.step) + ": " + e, e);
        } finally {
            chain.activity().end();
        }
    }

    private void fail(
            SourceRecord record,
            String entry,
            String step,
            OnFailure onFailure,
            Exception thrown,
            @Nullable RuntimeEvent event) {
        Failure failure = Failure.of(thrown);
        if (failure.blamesTheRecord()) {
            countUndone(entry, step);
            chain.outbox().reportUndone(step);
        }
        chain.outbox().discard();
        chain.sinkRejections().recordFailed();
        operators.forEach(Operator::recordFailed);
        if (!failure.blamesTheRecord()) {
            throw RunFailedException.of(describe(record.position(), step), thrown);
        }
        reject(record, step, onFailure, failure, event);
    }

    /** Counts a bad record's events up to the step that failed, but for the one that is to blame. */
    private void countUndone(String entry, String failed) {
        if (!entry.equals(failed)
                && operators.stream().noneMatch(operator -> operator.id().equals(entry))) {
            chain.runtime().metricsOf(entry).undo(1);
        }
        for (Operator operator : operators) {
            int events = operator.inbox().size();
            if (operator.id().equals(failed)) {
                chain.runtime().metricsOf(failed).undo(Math.max(0, events - 1));
                return;
            }
            chain.runtime().metricsOf(operator.id()).undo(events);
        }
    }

    static String describe(RecordPosition position, String step) {
        return "step \"" + step + "\", at " + position;
    }
}
