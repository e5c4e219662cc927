package dev.stagecraft.internal.core.chain;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.LetterBody;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.metrics.StepTimer;
import dev.stagecraft.internal.core.operators.Arrival;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.Entrance;
import dev.stagecraft.internal.core.operators.LetterRecord;
import dev.stagecraft.internal.core.operators.RecordRunner;
import dev.stagecraft.internal.core.operators.RecordRunner.OnFailure;
import dev.stagecraft.internal.core.operators.TimerRunner;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.SourceTable;
import dev.stagecraft.internal.core.sources.SourceTime;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.stored.ShuffleMessage;
import dev.stagecraft.internal.core.stored.StoredEvents;
import dev.stagecraft.internal.core.tables.ChangeEntrance;
import dev.stagecraft.internal.core.time.OutputTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Starts each kind of input on its way through a chain: a source's record, a shuffled event, or a dead letter. */
final class Intake {
    private final ChainContext chain;
    private final Operators operators;
    private final RecordRunner records;
    private final Edge sourceEdge;
    private final List<Consumer<RuntimeEvent>> sourceReaders;
    private final StepMetrics sourceMetrics;
    private final StepTimer decoding;

    /** Null unless the source is one. */
    private final @Nullable SourceTable table;

    /** Null after a shuffle. */
    private final @Nullable SourceTime sourceTime;

    private final @Nullable OutputTime outputTime;

    /** Null in the chain of a source. */
    private final @Nullable StoredEvents shuffled;

    private final @Nullable Entrance ofEvents;

    Intake(ChainContext chain, Operators operators, RecordRunner records) {
        this.chain = chain;
        this.operators = operators;
        this.records = records;
        this.sourceEdge = chain.plan().edgeOf(chain.origin());
        this.table = chain.plan().sourceTables().get(chain.origin());
        this.sourceReaders = chain.wiring().readersOf(sourceEdge);
        this.sourceMetrics = chain.runtime().metricsOf(chain.origin());
        this.decoding = new StepTimer(sourceMetrics);
        this.shuffled = chain.plan()
                .shuffleOf(chain.origin())
                .map(step -> new StoredEvents(step.input().upstream(), chain.plan()::keysOf))
                .orElse(null);
        this.ofEvents = shuffled == null ? null : operators.entranceOf(chain.origin());
        this.sourceTime = shuffled == null ? chain.plan().time().ofSource(chain.origin()) : null;
        this.outputTime = chain.time().outputOf(chain.origin());
    }

    void fromSource(SourceRecord record, Arrival arrival) {
        if (!offer(record, arrival, UnaryOperator.identity()) && table != null) {
            for (RuntimeEvent failure : table.failuresOf(record)) {
                records.run(
                        record,
                        chain.origin(),
                        arrival,
                        OnFailure.IGNORE,
                        () -> sourceReaders.forEach(reader -> reader.accept(failure)));
            }
        }
    }

    private boolean offer(SourceRecord record, Arrival arrival, UnaryOperator<RuntimeEvent> marker) {
        return records.run(
                record, chain.origin(), arrival, table == null ? OnFailure.POLICY : OnFailure.POLICY_OR_SKIP, () -> {
                    List<RuntimeEvent> events = decode(record);
                    for (RuntimeEvent event : events) {
                        chain.report(sourceEdge, event);
                        for (Consumer<RuntimeEvent> reader : sourceReaders) {
                            reader.accept(marker.apply(event));
                        }
                    }
                    chain.outbox().add(() -> passed(events, arrival));
                });
    }

    private void passed(List<RuntimeEvent> events, Arrival arrival) {
        sourceMetrics.read(events.size());
        if (outputTime != null) {
            for (RuntimeEvent event : events) {
                if (requireNonNull(sourceTime).showsProgress(event)) {
                    outputTime.gave(event.getTime(), false);
                }
            }
            outputTime.recordPassed(arrival.channel());
        }
    }

    private List<RuntimeEvent> decode(SourceRecord record) {
        decoding.start();
        try {
            return requireNonNull(sourceTime).stamp(record.events());
        } finally {
            decoding.stop();
        }
    }

    List<StoredEvents.Stored> read(byte[] message, int from, int until) {
        try {
            List<StoredEvents.Stored> events = new ArrayList<>();
            List<byte[]> all = ShuffleMessage.read(message);
            for (int i = from; i < Math.min(until, all.size()); i++) {
                events.add(requireNonNull(shuffled).read(all.get(i)));
            }
            return events;
        } catch (ConfigurationException e) {
            throw RunFailedException.of("the shuffle of step \"" + chain.origin() + "\"", e);
        }
    }

    void fromShuffle(StoredEvents.Stored stored) {
        RuntimeEvent event = stored.event();
        Entrance entrance = event.envelope().row() == null ? ofEvents : operators.changeEntranceOf(chain.origin());
        if (entrance == null) {
            throw RunFailedException.of(
                    "the shuffle of step \"" + chain.origin() + "\"",
                    new ConfigurationException(
                            "it holds changes of a table, and the step now reads a stream; reset the pipeline"));
        }
        records.enter(entrance, event, Arrival.by(stored.channel()));
    }

    /** Takes a dead letter back in, at the place where its record began. */
    void replay(Letter letter) {
        Plan plan = chain.plan();
        Place place = Place.of(letter, plan);
        RecordPosition position = letter.position();
        if (letter.form().equals(Letter.RECORD)) {
            TopicSource source = plan.sourceOf(position.topic()).orElseThrow();
            offer(
                    source.recordOf(letter.content(), position.partition(), position.offset()),
                    Arrival.NO_CHANNEL,
                    event -> table == null ? event : SourceTable.replayed(event));
            return;
        }
        PlannedStep step = place.stepIn(plan).orElseThrow();
        TimerRunner timers = operators.timers().get(step.id());
        if (letter.form().equals(Letter.TIMER) && timers != null) {
            timers.replay(records, letter);
        } else {
            replayEvent(letter, step, place.outputOf(step).orElse(null));
        }
    }

    /** @param output null for an event that was about to enter the step */
    private void replayEvent(Letter letter, PlannedStep step, @Nullable String output) {
        StageOutput left = output == null ? null : step.outputs().get(output);
        EventSpec spec = left == null ? step.input().upstream().spec() : left.spec();
        DataType keyType = left == null ? step.input().upstream().keyType() : left.keyType();
        List<Consumer<RuntimeEvent>> readers = output == null
                ? List.of(operators.of(step.id()).inbox()::add)
                : chain.wiring().readersOf(step.edgeOf(output));
        SourceRecord record = new LetterRecord(letter.position(), letter.form(), letter::content, () -> {
            if (!letter.form().equals(Letter.EVENT)) {
                throw new BadValueException("the step takes no letter of the form " + letter.form());
            }
            return List.of(LetterBody.of(letter)
                    .event(spec, keyType, chain.plan().keysOf(letter.position().topic())));
        });
        ChangeEntrance changes = operators.changeEntranceOf(step.id());
        boolean takesStreams = output != null
                ? requireNonNull(step.shapes().get(output)).table() == null
                : step.input().upstream().table() == null;
        List<RuntimeEvent> rows = new ArrayList<>();
        records.run(record, step.id(), Arrival.NO_CHANNEL, () -> {
            for (RuntimeEvent event : record.events()) {
                if (event.envelope().row() != null && changes != null) {
                    rows.add(event);
                } else if (takesStreams) {
                    readers.forEach(reader -> reader.accept(event.marked(null)));
                } else {
                    throw new BadValueException(
                            "the letter holds an event of a stream, and the step now has a table there");
                }
            }
        });
        if (!rows.isEmpty()) {
            requireNonNull(changes).replay(rows.get(0), letter, records);
        }
    }
}
