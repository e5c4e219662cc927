package dev.stagecraft.internal.core.chain;

import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.operators.Arrival;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.RecordRunner;
import dev.stagecraft.internal.core.operators.StageInstance;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.SourceRecord;

/**
 * One instance of the steps between a source or a shuffle and the next shuffles, fused: events pass between them as
 * objects, on the caller's thread. Every method throws {@link RunFailedException} if the run must stop, and the host
 * then commits nothing more.
 */
public final class Chain implements AutoCloseable {
    private final ChainContext context;
    private final Operators operators;
    private final RecordRunner records;
    private final Intake intake;
    private final Scheduler scheduler;

    private Chain(ChainContext context) {
        this.context = context;
        this.operators = new Operators(context);
        this.records = new RecordRunner(context, operators.inOrder());
        this.intake = new Intake(context, operators, records);
        this.scheduler = new Scheduler(context, operators.deferred(), records);
    }

    /**
     * Starts an instance and its stages, and tries again during an outage.
     *
     * @param origin the source or the shuffled step that the chain starts at
     */
    public static Chain open(PipelineRuntime runtime, String origin, Host host) {
        return runtime.retry().get(() -> open(ChainContext.of(runtime, origin, host)));
    }

    private static Chain open(ChainContext context) {
        Chain chain;
        try {
            chain = new Chain(context);
        } catch (RuntimeException e) {
            context.outbox().close();
            throw RunFailedException.of("could not start the steps after \"" + context.origin() + "\"", e);
        }
        try {
            chain.operators.instances().forEach(StageInstance::init);
        } catch (RuntimeException | Error e) {
            chain.close();
            throw e;
        }
        context.runtime().activities().add(context.activity());
        return chain;
    }

    /** Takes one of the source's records through every step, or else to its error policy. */
    public void process(SourceRecord record) {
        intake.fromSource(record, Arrival.by(context.origin()));
        scheduler.runDue();
    }

    /** Takes one event from the chain's shuffle. */
    public void receive(byte[] message) {
        intake.fromShuffle(message);
        scheduler.runDue();
    }

    /** Takes a dead letter back in, at the place where its record began. */
    public void replay(Letter letter) {
        intake.replay(letter);
        scheduler.runDue();
    }

    public void tick(long caughtUpTo) {
        scheduler.tick(caughtUpTo);
    }

    public boolean awaitsQuiet() {
        return scheduler.awaitsQuiet();
    }

    public void reach(long eventTime) {
        operators.timers().values().forEach(step -> step.advanceTo(eventTime));
    }

    /** When {@link #tick} may next have work, in milliseconds; {@link Long#MAX_VALUE} for never. */
    public long nextDue() {
        return scheduler.nextDue();
    }

    /** A wall-clock time such that nothing from before it still waits for a batch, or is a timer that is overdue. */
    public long doneThrough() {
        return scheduler.doneThrough();
    }

    /** Fires every timer and empties every batch, step by step, as the input has ended. */
    public void finish(Runnable afterEachPiece) {
        scheduler.finish(afterEachPiece);
    }

    /** Runs the batches of all events that wait, however few. */
    public void emptyBatches() {
        scheduler.emptyBatches();
    }

    /** Makes everything that the records so far have written durable. The host calls it before each commit. */
    public void flush() {
        for (StageInstance instance : operators.instances()) {
            context.runtime().retry().get(() -> {
                instance.flush();
                return instance;
            });
        }
        records.flushed();
        // A pooled producer that waits for its cluster is a hang like any other.
        context.activity().begin(context.origin(), null);
        try {
            context.outbox().flush();
        } finally {
            context.activity().end();
        }
    }

    @Override
    public void close() {
        context.runtime().activities().remove(context.activity());
        operators.instances().forEach(StageInstance::close);
        context.outbox().close();
    }
}
