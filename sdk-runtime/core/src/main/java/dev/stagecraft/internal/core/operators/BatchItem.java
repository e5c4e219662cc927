package dev.stagecraft.internal.core.operators;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.PendingEvent;
import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.stored.StoredEvents;
import org.jspecify.annotations.Nullable;

/** One event of a batch, and what became of it. */
final class BatchItem implements PendingEvent {
    final StoredEvents.Stored stored;

    private final StageOutput output;
    private final InputView view;
    private final Thread owner = Thread.currentThread();
    private boolean open = true;
    private @Nullable RuntimeEvent seen;
    private @Nullable RuntimeEvent answer;
    private @Nullable Failure failure;

    /** Settles at once what the stage is not to see. */
    BatchItem(StoredEvents.Stored stored, PlannedStep step) {
        this.stored = stored;
        this.output = requireNonNull(step.outputs().get(Edge.MAIN));
        this.view = step.input().view();
        try {
            if (!stored.event().isDelete() || step.deletes() == DeleteHandling.DELIVER) {
                seen = view.show(stored.event());
            } else {
                answer = step.deletes() == DeleteHandling.AROUND ? output.around(stored.event()) : null;
                open = false;
            }
        } catch (BadValueException e) {
            fail(Failure.of(e));
        }
    }

    @Override
    public RuntimeEvent getEvent() {
        return requireNonNull(seen);
    }

    @Override
    public EventBuilder newEvent() {
        return output.newEvent(getEvent());
    }

    @Override
    public void answer(@Nullable Event event) {
        requireOpen();
        answer = event == null ? null : output.adopt(event);
        open = false;
    }

    @Override
    public void reject(String reason) {
        requireOpen();
        fail(Failure.of(new BadValueException(reason)));
    }

    void fail(Failure cause) {
        failure = cause;
        open = false;
    }

    boolean isOpen() {
        return open;
    }

    @Nullable
    RuntimeEvent result() {
        return answer;
    }

    @Nullable
    Failure failure() {
        return failure;
    }

    private void requireOpen() {
        if (!Thread.currentThread().equals(owner)) {
            throw new IllegalStateException("an event must be answered on the thread that processBatch was called on");
        }
        if (!open) {
            throw new IllegalStateException("this event was already answered or rejected");
        }
    }
}
