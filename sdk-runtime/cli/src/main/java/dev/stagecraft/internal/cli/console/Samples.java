package dev.stagecraft.internal.cli.console;

import static java.util.Comparator.comparingLong;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.Header;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.SourceRecord;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a few recent events of each edge while someone is looking, and each step's latest error messages. */
final class Samples implements RunObserver {
    static final int KEPT = 15;
    static final int IN_A_SECOND = 3;
    static final int SECONDS_AFTER_A_LOOK = 5;

    static final int LONGEST_MESSAGE = 2000;

    private record Sample(long number, long seenAt, Supplier<Map<String, Object>> parts) {
        Map<String, Object> content() {
            Map<String, Object> content = new HashMap<>(parts.get());
            content.put("number", number);
            content.put("seenAt", seenAt);
            return content;
        }
    }

    private static final class Shelf {
        private final AtomicInteger allowance = new AtomicInteger(IN_A_SECOND);
        private final Deque<Sample> samples = new ArrayDeque<>();

        synchronized void add(Sample sample) {
            samples.addFirst(sample);
            if (samples.size() > KEPT) {
                samples.removeLast();
            }
        }

        synchronized List<Sample> samples() {
            return List.copyOf(samples);
        }
    }

    private final AtomicLong numbers = new AtomicLong();
    private final Map<String, Shelf> errors = new ConcurrentHashMap<>();
    /** Null while nobody looks, so that an event then costs one read of this field. */
    private volatile @Nullable Map<Edge, Shelf> events;

    private int secondsLeft;

    synchronized void look() {
        secondsLeft = SECONDS_AFTER_A_LOOK;
        if (events == null) {
            events = new ConcurrentHashMap<>();
        }
    }

    boolean isLookedAt() {
        return events != null;
    }

    synchronized void secondPassed() {
        Map<Edge, Shelf> shelves = events;
        if (shelves != null) {
            shelves.values().forEach(shelf -> shelf.allowance.set(IN_A_SECOND));
            events = --secondsLeft > 0 ? shelves : null;
        }
    }

    @Override
    public boolean wants(Edge edge) {
        Map<Edge, Shelf> shelves = events;
        if (shelves == null) {
            return false;
        }
        AtomicInteger allowance = shelves.computeIfAbsent(edge, unused -> new Shelf()).allowance;
        return allowance.get() > 0 && allowance.getAndDecrement() > 0;
    }

    @Override
    public void emitted(Edge edge, Event event) {
        Map<Edge, Shelf> shelves = events;
        Shelf shelf = shelves == null ? null : shelves.get(edge);
        if (shelf != null) {
            // Copied now, as the event may be large, and is for this thread alone.
            Map<String, Object> parts = Map.of(
                    "output", edge.isPublic() ? edge.output() : Edge.MAIN,
                    "delete", event.isDelete(),
                    "value", ValueTree.of(event),
                    "envelope", ValueTree.of(envelopeOf(event)));
            shelf.add(sampleOf(() -> parts));
        }
    }

    @Override
    public void rejected(SourceRecord record, String step, Failure failure) {
        RecordPosition position = record.position();
        String message = failure.message();
        errors.computeIfAbsent(step, unused -> new Shelf())
                .add(sampleOf(() -> Map.of(
                        "position", ValueTree.clip(position.toString(), ValueTree.LONGEST_TEXT),
                        "message", ValueTree.clip(message, LONGEST_MESSAGE))));
    }

    /** The newest first. */
    List<Map<String, Object>> eventsOn(Collection<Edge> edges) {
        Map<Edge, Shelf> shelves = events;
        return shelves == null
                ? List.of()
                : newest(edges.stream().flatMap(edge -> Stream.ofNullable(shelves.get(edge))));
    }

    List<Map<String, Object>> errorsOf(String step) {
        return newest(Stream.ofNullable(errors.get(step)));
    }

    private static List<Map<String, Object>> newest(Stream<Shelf> shelves) {
        return shelves.flatMap(shelf -> shelf.samples().stream())
                .sorted(comparingLong(Sample::number).reversed())
                .limit(KEPT)
                .map(Sample::content)
                .toList();
    }

    private Sample sampleOf(Supplier<Map<String, Object>> parts) {
        return new Sample(numbers.incrementAndGet(), System.currentTimeMillis(), parts);
    }

    private static Map<String, @Nullable Object> envelopeOf(Event event) {
        Map<String, @Nullable Object> envelope = new LinkedHashMap<>();
        envelope.put("time", Instant.EPOCH.plusNanos(event.getTime()));
        envelope.put("position", event.getPosition().toString());
        envelope.put("headers", event.getHeaders().stream().map(Header::getName).toList());
        envelope.put("key", keyOf(event));
        return envelope;
    }

    /** A key is decoded when it is first read, and looking must not fail a record that nothing else would. */
    private static @Nullable Object keyOf(Event event) {
        try {
            return event.getKey();
        } catch (RuntimeException e) {
            return "(unreadable)";
        }
    }
}
