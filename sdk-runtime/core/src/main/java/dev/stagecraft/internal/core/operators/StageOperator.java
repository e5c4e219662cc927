package dev.stagecraft.internal.core.operators;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.metrics.StepTimer;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands a stage the events of the current record, one at a time. */
public final class StageOperator implements Operator {
    private final PlannedStep step;
    private final StageInstance instance;
    private final StepContext context;
    private final @Nullable KeyedStep keyed;
    private final StepMetrics metrics;
    private final StepTimer timer;
    /** A step that nobody reads is a sink, which need give nothing for the events that it takes. */
    private final boolean isRead;

    private final List<RuntimeEvent> inbox = new ArrayList<>();
    private final StageClass.Call drainInbox = this::drainInbox;
    private boolean calledForRecord;
    private int dropped;
    private int merged;

    public StageOperator(PlannedStep step, StageInstance instance, @Nullable KeyedStep keyed, PipelineRuntime runtime) {
        this.step = step;
        this.instance = instance;
        this.context = instance.context();
        this.keyed = keyed;
        this.metrics = runtime.metricsOf(step.id());
        this.timer = new StepTimer(metrics);
        this.isRead = runtime.plan().isRead(step);
    }

    @Override
    public String id() {
        return step.id();
    }

    @Override
    public List<RuntimeEvent> inbox() {
        return inbox;
    }

    @Override
    public void run(Arrival arrival) throws Exception {
        if (!inbox.isEmpty()) {
            timer.start();
            try {
                step.input().stage().run(drainInbox);
            } finally {
                timer.stop();
            }
        }
    }

    /** Calls the stage for a timer, in place of a record's events, and gives what it emitted. */
    List<StepContext.Emitted> fire(DueTimer due) throws Exception {
        calledForRecord = true;
        List<StepContext.Emitted> outputs = context.hold(due);
        timer.start();
        try {
            step.input().stage().run(() -> instance.processor().onTimer(due));
            return outputs;
        } finally {
            timer.stop();
            context.letGo();
        }
    }

    /** What a repeatable stage gave for a row; null for nothing, and for a row that it failed on. Nobody hears of the call. */
    public @Nullable RuntimeEvent recall(RuntimeEvent row) {
        try {
            context.holdToRecall(step.input().view().show(row));
            step.input().stage().run(this::recallEventInHand);
            return context.recalled();
        } catch (Exception e) {
            if (Failure.of(e).blamesTheRecord()) {
                return null;
            }
            throw RunFailedException.of("step \"" + id() + "\"", e);
        } finally {
            context.letGo();
        }
    }

    private void recallEventInHand() throws Exception {
        Event result = instance.processor().processEvent(context.eventInHand());
        if (result != null) {
            context.emit(result);
        }
    }

    private void drainInbox() throws Exception {
        EventProcessor running = instance.processor();
        int silent = 0;
        try {
            for (RuntimeEvent event : inbox) {
                if (!event.isDelete() || step.deletes() == DeleteHandling.DELIVER) {
                    silent += deliver(running, step.input().view().show(event)) ? 0 : 1;
                } else if (step.deletes() == DeleteHandling.AROUND) {
                    context.passAround(event);
                } else {
                    dropped++;
                }
            }
            if (calledForRecord) {
                int emitted = context.emitted();
                context.holdRecord();
                running.onRecordEnd();
                if (context.emitted() != emitted) {
                    merged += silent;
                } else if (isRead) {
                    dropped += silent;
                }
            }
        } finally {
            context.letGo();
        }
    }

    /** Says whether the event has left a trace yet, as an output or in the state. */
    private boolean deliver(EventProcessor running, RuntimeEvent event) throws Exception {
        context.hold(event);
        if (step.inDryRun().isPrinted()) {
            context.preview(event);
        }
        calledForRecord = true;
        int emitted = context.emitted();
        int changes = stateChanges();
        Event result = running.processEvent(event);
        if (result != null) {
            context.emit(result);
        }
        boolean gave = context.emitted() != emitted;
        boolean kept = !gave && stateChanges() != changes;
        merged += kept ? 1 : 0;
        return gave || kept;
    }

    private int stateChanges() {
        return keyed == null ? 0 : keyed.writes.changes();
    }

    @Override
    public void recordPassed(Arrival arrival) {
        if (calledForRecord || !inbox.isEmpty()) {
            metrics.done(inbox.size(), context.takeEmitted(), dropped, merged);
            if (keyed != null) {
                keyed.writes.commit();
            }
            context.recordPassed(arrival);
            clear();
            calledForRecord = false;
        }
    }

    @Override
    public void recordFailed() {
        clear();
        context.takeEmitted();
        context.recordFailed();
        if (keyed != null) {
            keyed.writes.discard();
        }
        if (calledForRecord) {
            calledForRecord = false;
            instance.abortRecord();
        }
    }

    private void clear() {
        inbox.clear();
        dropped = 0;
        merged = 0;
    }
}
