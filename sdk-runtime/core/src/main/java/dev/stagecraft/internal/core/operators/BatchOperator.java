package dev.stagecraft.internal.core.operators;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.planning.Batching;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.state.WaitingEvents;
import dev.stagecraft.internal.core.stored.StoredEvents;
import dev.stagecraft.internal.core.time.OutputTime;
import dev.stagecraft.internal.core.time.Watermarks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Queues the events for a batch stage in its store, and calls it between records. */
public final class BatchOperator implements Operator, DeferredWork {
    private static final long LONG_AGO = 1;
    private static final long MILLIS_TO_WAIT_IN_A_HURRY = 100;

    private final PlannedStep step;
    private final Batching batching;
    private final StageInstance instance;
    private final ChainContext chain;
    private final StepMetrics metrics;
    private final boolean isRead;
    private final StoredEvents form;
    private final WaitingEvents waiting;
    private final List<RuntimeEvent> inbox = new ArrayList<>();

    /** When an event entered the chain, in milliseconds, and its own time, in nanoseconds. */
    private record Waiting(long enteredAt, long time) {}

    private final Deque<Waiting> arrivals = new ArrayDeque<>();
    private final @Nullable OutputTime outputTime;
    private long earliestWaiting;

    public BatchOperator(PlannedStep step, Batching batching, StageInstance instance, ChainContext chain) {
        this.step = step;
        this.batching = batching;
        this.instance = instance;
        this.chain = chain;
        this.metrics = chain.runtime().metricsOf(step.id());
        this.isRead = chain.plan().isRead(step);
        this.form = new StoredEvents(step.input().upstream(), chain.plan()::keysOf);
        this.waiting = new WaitingEvents(chain.openStore(step).unkeyed());
        // Those that an earlier run left have waited long enough.
        arrivals.addAll(Collections.nCopies((int) waiting.size(), new Waiting(LONG_AGO, Watermarks.NONE)));
        this.earliestWaiting = arrivals.isEmpty() ? Long.MAX_VALUE : Watermarks.NONE;
        this.outputTime = chain.time().outputOf(step.id());
        chain.time().onWatermark(step.id(), watermark -> Math.min(watermark, earliestWaiting));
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
    public void run(Arrival arrival) {
        inbox.forEach(event -> waiting.add(form.write(event, arrival.channel())));
    }

    @Override
    public void recordPassed(Arrival arrival) {
        if (!inbox.isEmpty()) {
            long enteredAt = arrival.enteredAt() != 0
                    ? arrival.enteredAt()
                    : chain.runtime().clock().millis();
            for (RuntimeEvent event : inbox) {
                arrivals.add(new Waiting(enteredAt, event.getTime()));
                earliestWaiting = Math.min(earliestWaiting, event.getTime());
            }
            waiting.commit();
            inbox.clear();
        }
    }

    @Override
    public void recordFailed() {
        waiting.discard();
        inbox.clear();
    }

    @Override
    public long doneThrough() {
        return arrivals.isEmpty() ? Long.MAX_VALUE : arrivals.getFirst().enteredAt();
    }

    @Override
    public long nextDue() {
        if (arrivals.isEmpty()) {
            return Long.MAX_VALUE;
        }
        long wait = Math.min(
                batching.maxWait().toMillis(),
                chain.runtime().isHurrying() ? MILLIS_TO_WAIT_IN_A_HURRY : Integer.MAX_VALUE);
        return waiting.size() >= batching.maxEvents() ? 0 : arrivals.getFirst().enteredAt() + wait;
    }

    @Override
    public boolean runDue(RecordRunner records) {
        long oldest = arrivals.getFirst().enteredAt();
        List<BatchItem> items = waiting.take(batching.maxEvents()).stream()
                .map(form::read)
                .filter(stored -> isOnTable()
                        || !records.isSkipped(stored.event().envelope().position(), id()))
                .map(stored -> new BatchItem(stored, step))
                .toList();
        while (arrivals.size() > waiting.size()) {
            arrivals.removeFirst();
        }
        earliestWaiting = arrivals.stream().mapToLong(Waiting::time).reduce(Long.MAX_VALUE, Math::min);
        settle(items);
        items.forEach(item -> passOn(item, new Arrival(item.stored.channel(), oldest), records));
        return true;
    }

    @Override
    public void finish(RecordRunner records, Runnable afterEachPiece) {
        while (!arrivals.isEmpty()) {
            runDue(records);
            afterEachPiece.run();
        }
    }

    private void settle(List<BatchItem> items) {
        int offered = openOf(items).size();
        Failure failure = chain.runtime().retry().get(() -> call(openOf(items)));
        for (BatchItem item : openOf(items)) {
            if (failure != null && offered > 1) {
                settle(List.of(item));
            } else {
                item.fail(
                        failure != null
                                ? failure
                                : Failure.of(new IllegalStateException(
                                        "the stage neither answered nor rejected the event")));
            }
        }
    }

    /** Null unless the stage threw something that may be an event's fault. */
    private @Nullable Failure call(List<BatchItem> open) {
        if (open.isEmpty()) {
            return null;
        }
        RecordPosition first = open.get(0).stored.event().envelope().position();
        String batch = "step \"" + id() + "\", in the batch that starts at " + first;
        chain.activity().begin(id(), first);
        long startedAt = System.nanoTime();
        try {
            step.input()
                    .stage()
                    .run(() -> ((BatchEventProcessor) instance.processor()).processBatch(List.copyOf(open)));
            return null;
        } catch (Exception e) {
            Failure failure = Failure.of(e);
            if (!failure.blamesTheRecord()) {
                throw RunFailedException.of(batch, e);
            }
            return failure;
        } catch (HostError e) {
            throw e;
        } catch (Error e) {
            throw new RunFailedException(Failure.Kind.UNEXPECTED, batch + ": " + e, e);
        } finally {
            metrics.spent(System.nanoTime() - startedAt);
            chain.activity().end();
        }
    }

    private void passOn(BatchItem item, Arrival arrival, RecordRunner records) {
        Failure failure = item.failure();
        RuntimeEvent answer = item.result();
        RuntimeEvent asked = item.stored.event();
        if (isOnTable()) {
            RowMark row = RowMark.of(asked.row().id());
            if (answer == null || answer.isDelete()) {
                answer = null;
                records.passOn(
                        id(),
                        step.main(),
                        RuntimeEvent.bareDelete(
                                requireNonNull(step.outputs().get(Edge.MAIN)).spec(), asked, row),
                        arrival);
            } else {
                answer = answer.marked(row);
            }
        }
        if (failure != null) {
            records.reject(
                    chain.recordOf(asked, id()),
                    id(),
                    isOnTable() ? RecordRunner.OnFailure.POLICY_OR_SKIP : RecordRunner.OnFailure.POLICY,
                    failure);
        } else if (answer != null) {
            metrics.done(1, 1, 0, 0);
            chain.report(step.main(), answer);
            chain.outbox().release();
            records.passOn(id(), step.main(), answer, arrival);
            if (outputTime != null && !answer.isDelete()) {
                outputTime.gave(
                        answer.getTime(),
                        answer.getTime() == item.stored.event().getTime());
                outputTime.recordPassed(arrival.channel());
            }
        } else {
            metrics.done(1, 0, isRead ? 1 : 0, 0);
        }
    }

    private boolean isOnTable() {
        return step.role().kind() == TableRole.Kind.BATCH;
    }

    private static List<BatchItem> openOf(List<BatchItem> items) {
        return items.stream().filter(BatchItem::isOpen).toList();
    }
}
