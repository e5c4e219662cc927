package dev.stagecraft.internal.cli.console;

import static java.util.Comparator.comparingLong;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.Header;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.runtime.RunObserver;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a few recent events of each edge, and of those that each step failed on, while someone is looking. Each step's
 * latest error messages are always kept.
 */
final class Samples implements RunObserver {
    static final int KEPT = 15;
    static final int IN_A_SECOND = 3;
    static final int SECONDS_AFTER_A_LOOK = 5;

    private static final int LONGEST_MESSAGE = 2000;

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

        boolean admitsAnother() {
            return allowance.get() > 0 && allowance.getAndDecrement() > 0;
        }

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

    /** @param failed by step */
    private record Shelves(Map<Edge, Shelf> given, Map<String, Shelf> failed) {}

    private final AtomicLong numbers = new AtomicLong();
    private final Map<String, Shelf> errors = new HashMap<>();
    /** Null while nobody looks, so that an event then costs one read of this field. */
    private volatile @Nullable Shelves events;

    private int secondsLeft;

    synchronized void look() {
        secondsLeft = SECONDS_AFTER_A_LOOK;
        if (events == null) {
            events = new Shelves(new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
        }
    }

    synchronized void secondPassed() {
        Shelves shelves = events;
        if (shelves != null) {
            Stream.concat(shelves.given().values().stream(), shelves.failed().values().stream())
                    .forEach(shelf -> shelf.allowance.set(IN_A_SECOND));
            events = --secondsLeft > 0 ? shelves : null;
        }
    }

    @Override
    public boolean wants(Edge edge) {
        Shelves shelves = events;
        return shelves != null
                && shelves.given().computeIfAbsent(edge, unused -> new Shelf()).admitsAnother();
    }

    @Override
    public void emitted(Edge edge, Event event) {
        keep(edge, event, "");
    }

    @Override
    public void undone(Edge edge, Event event, String failedIn) {
        keep(edge, event, failedIn);
    }

    private void keep(Edge edge, Event event, String failedIn) {
        Shelves shelves = events;
        Shelf shelf = shelves == null ? null : shelves.given().get(edge);
        if (shelf != null) {
            Map<String, Object> parts = copyOf(event, failedIn);
            parts.put("output", edge.isPublic() ? edge.output() : Edge.MAIN);
            shelf.add(sampleOf(() -> parts));
        }
    }

    @Override
    public void failed(String step, RecordPosition position, String reason, @Nullable Event event) {
        Shelves shelves = events;
        Shelf shelf = shelves == null ? null : shelves.failed().computeIfAbsent(step, unused -> new Shelf());
        Map<String, Object> parts =
                event != null && shelf != null && shelf.admitsAnother() ? copyOf(event, step) : null;
        Supplier<Map<String, Object>> words = () -> Map.of(
                "step", step,
                "position", ValueTree.clip(position.toString(), ValueTree.LONGEST_TEXT),
                "message", ValueTree.clip(reason, LONGEST_MESSAGE));
        // Errors must appear in the order of their numbers, or a page would miss one.
        synchronized (this) {
            Sample error = sampleOf(words);
            errors.computeIfAbsent(step, unused -> new Shelf()).add(error);
            if (shelf != null && parts != null) {
                parts.putAll(words.get());
                shelf.add(new Sample(error.number(), error.seenAt(), () -> parts));
            }
        }
    }

    /** The newest first. */
    List<Map<String, Object>> eventsOn(Collection<Edge> edges) {
        return newest(samplesOf(edges, Shelves::given));
    }

    /** Those that some steps failed on, and the others on the edges that they read. The newest first. */
    List<Map<String, Object>> eventsInto(Collection<String> steps, Collection<Edge> edges) {
        List<Sample> failed = samplesOf(steps, Shelves::failed).toList();
        List<Object> listed = failed.stream().map(Samples::identityOf).toList();
        return newest(Stream.concat(
                failed.stream(),
                samplesOf(edges, Shelves::given).filter(sample -> !listed.contains(identityOf(sample)))));
    }

    /** Of every step, the oldest first. One whose event is among the samples has that too. */
    List<Map<String, Object>> errorsAfter(long number) {
        Map<Long, Sample> found = new TreeMap<>();
        synchronized (this) {
            Stream.concat(
                            errors.values().stream().flatMap(shelf -> shelf.samples().stream()),
                            samplesOf(errors.keySet(), Shelves::failed))
                    .filter(sample -> sample.number() > number)
                    .forEach(sample -> found.put(sample.number(), sample));
        }
        return found.values().stream().map(Sample::content).toList();
    }

    private <K> Stream<Sample> samplesOf(Collection<K> keys, Function<Shelves, Map<K, Shelf>> kind) {
        Shelves shelves = events;
        return shelves == null
                ? Stream.empty()
                : keys.stream()
                        .flatMap(key -> Stream.ofNullable(kind.apply(shelves).get(key)))
                        .flatMap(shelf -> shelf.samples().stream());
    }

    /** The same for an event as it left one step and as it failed in the next. */
    private static Object identityOf(Sample sample) {
        Map<String, Object> parts = sample.parts().get();
        return Arrays.asList(parts.get("value"), parts.get("envelope"));
    }

    private static List<Map<String, Object>> newest(Stream<Sample> samples) {
        return samples.sorted(comparingLong(Sample::number).reversed())
                .limit(KEPT)
                .map(Sample::content)
                .toList();
    }

    /** An event is copied at once, as it may be large, and is for its own thread alone. */
    private static Map<String, Object> copyOf(Event event, String failedIn) {
        return new HashMap<>(Map.of(
                "failedIn", failedIn,
                "delete", event.isDelete(),
                "value", ValueTree.of(event),
                "envelope", ValueTree.of(envelopeOf(event))));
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
