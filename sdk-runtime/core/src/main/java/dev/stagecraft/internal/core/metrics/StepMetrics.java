package dev.stagecraft.internal.core.metrics;

import dev.stagecraft.api.Counter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/**
 * A step's counts, over all its instances in this process. Events count once their record has passed every step or has
 * proved bad, so a retry counts nothing. Safe for several threads.
 */
public final class StepMetrics {
    /** What {@link #publishTo} puts before the name of a stage's own counter. */
    public static final String OWN = "counter.";

    private final EventCounts events = new EventCounts();
    private final LongAdder failed = new LongAdder();
    private final LongAdder undone = new LongAdder();
    private final LongAdder late = new LongAdder();
    private final Set<AtomicLong> watermarks = ConcurrentHashMap.newKeySet();
    private final StateSize stateSize = new StateSize();
    private final LongAdder busyNanos = new LongAdder();
    private final Map<String, OwnCounter> own = new ConcurrentHashMap<>();
    private final List<BiConsumer<String, LongSupplier>> publishers = new ArrayList<>();

    private record OwnCounter(LongAdder count) implements Counter {
        @Override
        public void add(long amount) {
            count.add(amount);
        }
    }

    public StepMetrics() {}

    public StepCounts counts() {
        return new StepCounts(
                events.sum(EventCounts.IN),
                events.sum(EventCounts.DROPPED),
                events.sum(EventCounts.MERGED),
                failed.sum(),
                undone.sum(),
                events.sum(EventCounts.OUT));
    }

    /** The time spent in the step, estimated from a sample of its calls. */
    public long busyNanos() {
        return busyNanos.sum();
    }

    /** The stage's own counters, by name. */
    public SortedMap<String, Long> counters() {
        SortedMap<String, Long> counts = new TreeMap<>();
        own.forEach((name, counter) -> counts.put(name, counter.count().sum()));
        return counts;
    }

    /**
     * Tells a publisher of each count once, by name: now of those that exist, and later of each that the stage creates,
     * on the thread that does. The names are {@code events.in}, {@code .out}, {@code .dropped}, {@code .merged},
     * {@code .failed}, {@code .undone} and {@code .late}, {@code busy.nanos}, and {@link #OWN} before the stage's own.
     */
    public synchronized void publishTo(BiConsumer<String, LongSupplier> publisher) {
        publisher.accept("events.in", () -> events.sum(EventCounts.IN));
        publisher.accept("events.out", () -> events.sum(EventCounts.OUT));
        publisher.accept("events.dropped", () -> events.sum(EventCounts.DROPPED));
        publisher.accept("events.merged", () -> events.sum(EventCounts.MERGED));
        publisher.accept("events.failed", failed::sum);
        publisher.accept("events.undone", undone::sum);
        publisher.accept("events.late", late::sum);
        publisher.accept("busy.nanos", this::busyNanos);
        own.forEach((name, counter) -> publisher.accept(OWN + name, counter.count()::sum));
        publishers.add(publisher);
    }

    /** The events that came after their window had closed, whatever became of them. */
    public long lateEvents() {
        return late.sum();
    }

    public void late() {
        late.increment();
    }

    /** The lowest of its instances'; empty while one has none, and for a step that leads to no event-time timer. */
    public Optional<Instant> watermark() {
        return watermarks.stream()
                .map(AtomicLong::get)
                .min(Long::compare)
                .filter(time -> time != Long.MIN_VALUE)
                .map(Instant.EPOCH::plusNanos);
    }

    /** Where one instance puts its watermark, in nanoseconds. */
    public AtomicLong trackWatermark() {
        AtomicLong gauge = new AtomicLong(Long.MIN_VALUE);
        watermarks.add(gauge);
        return gauge;
    }

    public void untrackWatermark(AtomicLong gauge) {
        watermarks.remove(gauge);
    }

    public StateSize stateSize() {
        return stateSize;
    }

    public long failed() {
        return failed.sum();
    }

    /** For a record that has passed. */
    public void done(int eventsIn, int eventsOut, int eventsDropped, int eventsMerged) {
        events.add(eventsIn, eventsOut, eventsDropped, eventsMerged);
    }

    /** For a source's record. One that gives no event, such as a truncate, is dropped. */
    public void read(int given) {
        done(1, given, given == 0 ? 1 : 0, 0);
    }

    public void recordFailed() {
        done(1, 0, 0, 0);
        failed.increment();
    }

    /** For an event that was counted as it passed, and that a sink has rejected since. */
    public void recordFailedAfterPassing() {
        failed.increment();
    }

    public void undo(int count) {
        done(count, 0, 0, 0);
        undone.add(count);
    }

    public void spent(long nanos) {
        busyNanos.add(nanos);
    }

    public Counter counter(String name) {
        Counter known = own.get(name);
        return known != null ? known : create(name);
    }

    private synchronized Counter create(String name) {
        return own.computeIfAbsent(name, unused -> {
            LongAdder count = new LongAdder();
            publishers.forEach(publisher -> publisher.accept(OWN + name, count::sum));
            return new OwnCounter(count);
        });
    }
}
