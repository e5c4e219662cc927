package dev.stagecraft.internal.core.operators;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.pipeline.ShuffleChoice;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.state.EventClock;
import dev.stagecraft.internal.core.state.KeyedState;
import dev.stagecraft.internal.core.state.KeyedTimers;
import dev.stagecraft.internal.core.state.PendingWrites;
import dev.stagecraft.internal.core.state.StepStore;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keyed state and timers of one instance of a step. */
public final class KeyedStep {
    final PartitionKey key;
    final PendingWrites writes;
    final KeyedState state;
    final KeyedTimers timers;

    private final PlannedStep step;
    private final ChainContext chain;
    private final EventClock eventClock;
    private final long quietDelayMillis;

    /** Inside another engine, its watermarks move event time instead. */
    private final boolean followsLanes;

    public KeyedStep(PlannedStep step, PartitionKey key, ChainContext chain) {
        Clock clock = chain.runtime().clock();
        StepStore store = chain.openStore(step);
        this.followsLanes =
                chain.host().channels().isPresent() && step.state().timers().contains(TimeDomain.EVENT_TIME);
        this.key = key;
        this.step = step;
        this.chain = chain;
        this.writes = new PendingWrites(store);
        this.state = new KeyedState(writes, step.state().states(), clock);
        this.eventClock = new EventClock(
                store.unkeyed(),
                expectedLanes(),
                chain.plan().definition().settings().quietAfter(),
                clock.millis());
        this.quietDelayMillis = eventTimersBefore(step)
                * chain.plan().definition().settings().quietAfter().toMillis();
        this.timers = new KeyedTimers(writes, state, step.state().timers(), eventClock, clock);
    }

    static byte[] bytesOf(@Nullable Object[] keyParts) {
        Packer out = new Packer();
        for (Object part : keyParts) {
            out.key(part);
        }
        return out.toBytes();
    }

    @Nullable
    Object[] partsOf(byte[] keyBytes) {
        Unpacker in = new Unpacker(keyBytes, 0);
        return key.spec().getAttrs().stream()
                .map(part -> in.value(part.getType()))
                .toArray();
    }

    /** Turns to the key of an event, as the stage sees it. */
    void select(RuntimeEvent event) {
        String movedBy = event.envelope().movedBy();
        if (movedBy != null && step.input().definition().shuffle() != ShuffleChoice.NEVER) {
            throw new ConfigurationException(
                    "step \"%s\" changed what the event's partition was chosen by without declaring it, so its state may be in another partition; add shuffle: always to step \"%s\", or have the stage declare the change in plan or in its outputSpec"
                            .formatted(movedBy, step.id()));
        }
        if (step.state().timers().contains(TimeDomain.EVENT_TIME) && !event.isDelete()) {
            EventClock.refuseFarFuture(event.getTime(), chain.runtime().clock().millis());
        }
        state.select(bytesOf(key.partsOf(event)));
    }

    void recordPassed(Arrival arrival, List<RuntimeEvent> events) {
        writes.commit();
        if (followsLanes) {
            long now = chain.runtime().clock().millis();
            // A delete goes around a stage that sets the time, so its own may be of another kind.
            events.stream()
                    .filter(event -> !event.isDelete())
                    .forEach(event -> eventClock.observe(arrival.channel(), event.getTime(), now));
        }
    }

    void reach(long eventTime) {
        eventClock.reach(eventTime);
    }

    /** Earlier steps hear of a quiet input first, so that what they emit for it is not late here. */
    void noteQuiet(long caughtUpTo) {
        if (caughtUpTo != Long.MIN_VALUE) {
            timers.noteQuiet(caughtUpTo - quietDelayMillis);
        }
    }

    /** The most steps with timers of event time on any way to a step. */
    private int eventTimersBefore(PlannedStep last) {
        Map<Edge, Integer> counts = new HashMap<>();
        int before = 0;
        for (PlannedStep earlier : chain.plan().steps()) {
            before = earlier.inlets().stream()
                    .mapToInt(inlet -> counts.getOrDefault(inlet.edge(), 0))
                    .max()
                    .orElse(0);
            if (earlier.id().equals(last.id())) {
                break;
            }
            int after = before + (earlier.state().timers().contains(TimeDomain.EVENT_TIME) ? 1 : 0);
            earlier.outputs().keySet().forEach(name -> counts.put(earlier.edgeOf(name), after));
        }
        return before;
    }

    /** Every task that writes the chain's shuffle, unless an earlier step's timers may be all that this step hears. */
    private List<String> expectedLanes() {
        List<PlannedStep> steps = chain.plan().stepsIn(chain.origin());
        if (steps.stream()
                .takeWhile(earlier -> !earlier.id().equals(step.id()))
                .anyMatch(earlier -> !earlier.state().timers().isEmpty())) {
            return List.of();
        }
        return steps.get(0).feeders().stream()
                .flatMap(feeder -> IntStream.range(
                                0,
                                chain.host()
                                        .channels()
                                        .map(all -> all.instancesOf(feeder))
                                        .orElse(1))
                        .mapToObj(partition -> ChainContext.channelOf(feeder, partition)))
                .toList();
    }
}
