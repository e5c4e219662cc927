package dev.stagecraft.internal.core.chain;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.failures.Closing;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.operators.Arrival;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.RecordRunner;
import dev.stagecraft.internal.core.operators.StageInstance;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.stored.ShuffleMessage;
import dev.stagecraft.internal.core.stored.StoredEvents;
import java.util.Map;
import java.util.stream.Stream;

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
    private boolean isOpen;

    private Chain(ChainContext context) {
        this.context = context;
        this.operators = new Operators(context);
        this.records = new RecordRunner(context, operators.inOrder());
        this.intake = new Intake(context, operators, records);
        this.scheduler = new Scheduler(context, operators.deferred(), operators.mergedChanges(), records);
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
            Closing.after(e, context.outbox());
            throw RunFailedException.of("could not start the steps after \"" + context.origin() + "\"", e);
        }
        context.runtime().activities().add(context.activity());
        try {
            chain.operators.instances().forEach(StageInstance::init);
            context.time().publish();
        } catch (RuntimeException | Error e) {
            Closing.after(e, chain);
            throw e;
        }
        chain.isOpen = true;
        context.runtime().openChains().incrementAndGet();
        return chain;
    }

    /**
     * Has event time wait for a partition or a file of the source that is not read yet.
     *
     * @param firstTimes by source or step, where known: no event that it gives for the channel is earlier
     */
    public void openChannel(String channel, Map<String, Long> firstTimes) {
        context.time().open(channel, firstTimes);
    }

    /** For a file that has ended. */
    public void closeChannel(String channel) {
        context.time().close(channel);
        scheduler.runDue();
    }

    /** Like {@link #process(SourceRecord, String)}, for a source whose records are all in one order. */
    public void process(SourceRecord record) {
        process(record, context.origin());
    }

    /** Takes one of the source's records through every step, or else to its error policy. */
    public void process(SourceRecord record, String channel) {
        context.time().open(channel, Map.of());
        intake.fromSource(record, Arrival.by(channel));
        scheduler.runDue();
    }

    /** Takes what a task before the chain's shuffle has broadcast. */
    public void receiveWatermark(byte[] message) {
        try {
            context.time().receive(message);
        } catch (ConfigurationException e) {
            throw RunFailedException.of("the shuffle of step \"" + context.origin() + "\"", e);
        }
        scheduler.runDue();
    }

    /** Takes the events of one {@link ShuffleMessage}. */
    public void receive(byte[] message) {
        receive(message, 0, Integer.MAX_VALUE);
    }

    /** Takes those from one position up to, and without, another. */
    public void receive(byte[] message, int from, int until) {
        intake.read(message, from, until).forEach(this::receive);
    }

    /** Takes an event that was handed over as it is. */
    public void receive(StoredEvents.Stored event) {
        if (context.time().receive(event)) {
            scheduler.runDue();
        }
        intake.fromShuffle(event);
        scheduler.runDue();
    }

    /** Takes a dead letter back in, at the place where its record began. */
    public void replay(Letter letter) {
        scheduler.releaseChanges();
        intake.replay(letter);
        scheduler.runDue();
    }

    /** Does the work that is due without input. */
    public void tick() {
        scheduler.runDue();
    }

    /** Whether a watermark starts here, so that it needs to {@link #hear} surveys. */
    public boolean makesWatermarks() {
        return context.time().hasOrigins();
    }

    /** Learns what the other tasks have seen. What follows from it is done at the next {@link #tick} or record. */
    public void hear(Survey survey) {
        context.time().hear(survey);
    }

    /** For a host with watermarks of its own: tells every step of one, in nanoseconds. */
    public void advanceTo(long watermark) {
        operators.timers().values().forEach(step -> step.advanceTo(watermark));
    }

    /** When {@link #tick} may next have work, in milliseconds; {@link Long#MAX_VALUE} for never. */
    public long nextDue() {
        return scheduler.nextDue();
    }

    /** What the host is to commit with the records so far. */
    public TaskNotes notes() {
        TaskNotes notes = TaskNotes.empty();
        context.time().addNotes(notes);
        scheduler.addNotes(notes);
        return notes;
    }

    /** Fires every timer and empties every batch, step by step, as the input has ended. */
    public void finish(Runnable afterEachPiece) {
        scheduler.finish(afterEachPiece);
    }

    /** Runs the batches of all events that wait, however few. */
    public void emptyBatches() {
        scheduler.emptyBatches();
    }

    /** Makes everything that the records so far have written durable. The host calls it before each commit, and then looks at {@link #nextDue}. */
    public void flush() {
        scheduler.releaseChanges();
        for (StageInstance instance : operators.instances()) {
            context.runtime().retry().get(() -> {
                instance.flush();
                return instance;
            });
        }
        records.flushed();
        // A pooled producer that waits for its cluster is a hang like any other.
        context.activity().begin(context.origin(), "flush");
        try {
            context.outbox().flush();
        } finally {
            context.activity().end();
        }
    }

    /** Closes every stage, also when one of them fails to. */
    @Override
    public void close() {
        if (isOpen) {
            isOpen = false;
            context.runtime().openChains().decrementAndGet();
        }
        context.time().close();
        try {
            Closing.all(Stream.concat(operators.instances().stream(), Stream.of(context.outbox())), "could not close");
        } finally {
            context.runtime().activities().remove(context.activity());
        }
    }
}
