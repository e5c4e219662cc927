package dev.stagecraft.internal.core.operators;

import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.LetterBody;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.state.KeyedTimers;
import dev.stagecraft.internal.core.time.Watermarks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fires a step's timers and sweeps its expired state. A timer's outputs go on as records of their own, since undoing the
 * call for a later step's failure would leave state behind that no timer will ever come for.
 */
public final class TimerRunner implements DeferredWork {
    private static final Logger LOG = LoggerFactory.getLogger(TimerRunner.class);

    private final PlannedStep step;
    private final StageOperator runner;
    private final KeyedStep keyed;
    private final ChainContext chain;

    public TimerRunner(PlannedStep step, StageOperator runner, KeyedStep keyed, ChainContext chain) {
        this.step = step;
        this.runner = runner;
        this.keyed = keyed;
        this.chain = chain;
        chain.time().onWatermark(step.id(), this::advanceTo);
    }

    @Override
    public long nextDue() {
        return Math.min(keyed.timers.nextDue(), keyed.state.nextSweep());
    }

    @Override
    public boolean runDue(RecordRunner records) {
        KeyedTimers.Due due = keyed.timers.takeDue();
        if (due == null) {
            return keyed.state.sweep();
        }
        // The timer is spent whatever becomes of the call. If the run stops, the host commits none of this.
        RecordPosition position =
                RecordPosition.ofTimer(step.id(), chain.host().partition(), TimeUnit.NANOSECONDS.toMillis(due.time()));
        @Nullable Object[] parts = keyed.partsOf(due.key());
        fire(
                records,
                Arrival.by(step.id()),
                new LetterRecord(
                        position,
                        Letter.TIMER,
                        () -> LetterBody.write(due.domain(), due.time(), parts, chain.before(step.id()), position),
                        List::of),
                () -> new DueTimer(due.domain(), due.time(), keyed.key, parts, position));
        return true;
    }

    /** Gives the watermark that the step can pass on. */
    public long advanceTo(long watermark) {
        if (!step.hasEventTimers()) {
            return watermark;
        }
        keyed.eventClock.reach(watermark);
        return Watermarks.before(watermark, keyed.timers.earliest(TimeDomain.EVENT_TIME));
    }

    public void replay(RecordRunner records, Letter letter) {
        LetterBody body = LetterBody.of(letter);
        fire(
                records,
                Arrival.NO_CHANNEL,
                new LetterRecord(letter.position(), Letter.TIMER, letter::content, List::of),
                () -> new DueTimer(
                        body.domain(), body.time(), keyed.key, body.keyParts(keyed.key.spec()), letter.position()));
    }

    private void fire(RecordRunner records, Arrival arrival, SourceRecord record, Supplier<DueTimer> timer) {
        List<StepContext.Emitted> outputs = new ArrayList<>();
        RecordRunner.OnFailure onFailure = step.role().kind() == TableRole.Kind.GIVES_TABLE
                ? RecordRunner.OnFailure.STOP
                : RecordRunner.OnFailure.POLICY;
        if (records.run(record, step.id(), arrival, onFailure, () -> outputs.addAll(runner.fire(timer.get())))) {
            outputs.forEach(output -> records.passOn(step.id(), output.edge(), output.event(), arrival));
        }
    }

    @Override
    public long doneThrough() {
        return keyed.timers.nextDue();
    }

    @Override
    public void addNotes(TaskNotes notes) {
        long next = keyed.timers.earliest(TimeDomain.EVENT_TIME);
        if (next != Long.MAX_VALUE) {
            notes.put(TaskNotes.WHOLE_TASK, Note.WAITS_FOR.keyFor(step.id()), next);
            notes.put(TaskNotes.WHOLE_TASK, Note.INHERITED_TIME.keyFor(step.id()), keyed.eventClock.inherited());
        }
    }

    @Override
    public void finish(RecordRunner records, Runnable afterEachPiece) {
        keyed.timers.endOfInput(step.timeEffect().delay());
        while (runDue(records)) {
            afterEachPiece.run();
        }
        // A stage that declares a delay has said how far its timers matter.
        if (keyed.timers.isAnySet() && step.timeEffect().delay().isZero()) {
            LOG.warn("Step \"{}\" set timers beyond the end of the input, and those do not fire", step.id());
        }
    }
}
