package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.Expression;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.pipeline.Durations;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceTime;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a plan's watermarks start, and which steps need them. A plan without event-time timers has none. */
public final class TimePlan {
    private static final Duration IDLE_AFTER = Duration.ofSeconds(10);

    private final Map<String, SourceTime> sources;
    private final Map<String, PlannedStep> steps = new LinkedHashMap<>();
    private final Set<String> timedByTheClock = new HashSet<>();
    private final Settings settings;
    private final Map<Edge, String> producers = new HashMap<>();

    /** By source or step: the steps with event-time timers that the watermark of its outputs reaches. */
    private final Map<String, Set<String>> waiters = new HashMap<>();

    /** @param sources by id */
    TimePlan(List<PlannedSource> planned, Map<String, SourceTime> sources, List<PlannedStep> steps, Settings settings) {
        planned.stream()
                .filter(source -> source instanceof FileSource
                        && requireNonNull(sources.get(source.id())).time() == null)
                .forEach(source -> timedByTheClock.add(source.id()));
        this.sources = Map.copyOf(sources);
        this.settings = settings;
        // A table's rows take the name of its source's edge.
        sources.keySet()
                .forEach(id ->
                        Stream.of(false, true).forEach(isTable -> producers.put(Edge.ofSource(id, isTable), id)));
        for (PlannedStep step : steps) {
            this.steps.put(step.id(), step);
            step.outputs().keySet().forEach(name -> producers.put(step.edgeOf(name), step.id()));
        }
        for (int i = steps.size() - 1; i >= 0; i--) {
            Set<String> waiting = waitersAt(steps.get(i));
            inputsOf(steps.get(i))
                    .forEach(input -> waiters.computeIfAbsent(input, unused -> new TreeSet<>())
                            .addAll(waiting));
        }
    }

    public boolean isUsed() {
        return steps.values().stream().anyMatch(PlannedStep::hasEventTimers);
    }

    public SourceTime ofSource(String id) {
        return requireNonNull(sources.get(id));
    }

    /** The chains in which the events of an edge pass. */
    Set<String> chainsOf(Edge edge) {
        String producer = requireNonNull(producers.get(edge));
        PlannedStep step = steps.get(producer);
        return step == null ? Set.of(producer) : step.origins();
    }

    /** The chains whose watermarks a step waits for, of those that write its shuffle. */
    public Set<String> sendersTo(PlannedStep step) {
        return step.inlets().stream()
                .filter(inlet -> step.isShuffled() && !step.isReadFirst(inlet))
                .flatMap(inlet -> chainsOf(inlet.edge()).stream())
                .collect(toSet());
    }

    /** The sources and steps whose watermarks a step reads. A table that is read first may be quiet for long, and holds nothing back. */
    public List<String> inputsOf(PlannedStep step) {
        return step.inlets().stream()
                .filter(inlet -> !step.isReadFirst(inlet))
                .map(inlet -> requireNonNull(producers.get(inlet.edge())))
                .distinct()
                .toList();
    }

    /** Whether a later step needs the watermark of the outputs of this source or step. */
    public boolean isFollowed(String id) {
        return !waitersAfter(id).isEmpty();
    }

    /** Whether a step needs the watermark of its input, for its own timers or to pass it on. */
    public boolean readsWatermark(PlannedStep step) {
        return !waitersAt(step).isEmpty();
    }

    Set<String> waitersAfter(String id) {
        return waiters.getOrDefault(id, Set.of());
    }

    private Set<String> waitersAt(PlannedStep step) {
        Set<String> waiting =
                new TreeSet<>(step.timeEffect().kind() == TimeEffect.Kind.SETS ? Set.of() : waitersAfter(step.id()));
        if (step.hasEventTimers()) {
            waiting.add(step.id());
        }
        return waiting;
    }

    /** Empty unless a watermark that is needed starts here. A step has the most cautious options of its sources. */
    public Optional<TimeOrigin> originOf(String id) {
        if (!isOrigin(id)) {
            return Optional.empty();
        }
        PlannedStep step = steps.get(id);
        Set<String> upstream = upstreamOf(id);
        List<SourceTime> feeding = upstream.stream()
                .filter(sources::containsKey)
                .map(this::ofSource)
                .toList();
        Duration quietAfter = feeding.stream().anyMatch(source -> source.quietAfter() == null)
                ? null
                : Collections.max(feeding.stream()
                        .map(source -> requireNonNull(source.quietAfter()))
                        .toList());
        Set<String> peers = peersOf(id);
        return Optional.of(new TimeOrigin(
                id,
                step != null && step.timeEffect().kind() == TimeEffect.Kind.UNDECLARED
                        ? id + " " + step.input().stage().name()
                        : null,
                step == null ? timedByTheClock.contains(id) : followsTimersInItsChain(step),
                Collections.max(feeding.stream().map(SourceTime::maxDisorder).toList()),
                settings.maxAhead(),
                settings.idleAfter() == null
                        ? requireNonNullElse(quietAfter, IDLE_AFTER)
                        : Durations.orNever("idleAfter", settings.idleAfter()),
                quietAfter,
                waitersAfter(id),
                peers,
                peers.stream()
                        .filter(peer -> !Collections.disjoint(upstreamOf(peer), upstream))
                        .collect(toSet()),
                longestDelay()));
    }

    private boolean isOrigin(String id) {
        PlannedStep step = steps.get(id);
        return isFollowed(id) && (step == null || step.timeEffect().kind() != TimeEffect.Kind.KEEPS);
    }

    private boolean followsTimersInItsChain(PlannedStep step) {
        return upstreamOf(step.id()).stream()
                .flatMap(id -> Stream.ofNullable(steps.get(id)))
                .anyMatch(earlier -> !earlier.state().timers().isEmpty()
                        && !Collections.disjoint(earlier.origins(), step.origins()));
    }

    /** Origins in a row may count in different times, so an earlier one is a peer only by a way around the later. */
    private Set<String> peersOf(String id) {
        return waiters.keySet().stream()
                .filter(other -> isOrigin(other)
                        && !upstreamOf(other).contains(id)
                        && !Collections.disjoint(reachedFrom(other, id), waitersAfter(id)))
                .collect(toSet());
    }

    /** The steps that read an origin's watermark without its passing through another. */
    private Set<String> reachedFrom(String origin, String avoided) {
        Set<String> passing = new HashSet<>(Set.of(origin));
        Set<String> reached = new HashSet<>();
        for (PlannedStep step : steps.values()) {
            if (!step.id().equals(avoided) && !Collections.disjoint(inputsOf(step), passing)) {
                reached.add(step.id());
                if (step.timeEffect().kind() != TimeEffect.Kind.SETS) {
                    passing.add(step.id());
                }
            }
        }
        return reached;
    }

    /**
     * The origins whose time an expression over a source's events gives: the source, or a step directly after it. Each comes with
     * that expression's value.
     */
    public Map<String, Function<RuntimeEvent, @Nullable Object>> statedTimesOf(String source) {
        Map<String, Function<RuntimeEvent, @Nullable Object>> stated = new HashMap<>();
        Expression own = ofSource(source).time();
        if (own != null && isFollowed(source)) {
            stated.put(source, own::evaluate);
        }
        for (PlannedStep step : steps.values()) {
            Expression time = step.timeEffect().time();
            if (time != null && isFollowed(step.id()) && inputsOf(step).equals(List.of(source))) {
                stated.put(step.id(), event -> time.evaluate(step.input().view().show(event)));
            }
        }
        return stated;
    }

    /** The sources and steps whose events reach a step with event-time timers. */
    Set<String> upstreamOfTimers() {
        return steps.values().stream()
                .filter(PlannedStep::hasEventTimers)
                .flatMap(step -> upstreamOf(step.id()).stream())
                .collect(toSet());
    }

    /** With itself. */
    private Set<String> upstreamOf(String id) {
        Set<String> found = new HashSet<>();
        Deque<String> left = new ArrayDeque<>(List.of(id));
        while (!left.isEmpty()) {
            String next = left.pop();
            PlannedStep step = steps.get(next);
            if (found.add(next) && step != null) {
                left.addAll(inputsOf(step));
            }
        }
        return found;
    }

    /** Each step with timers also rounds down to a millisecond. */
    private long longestDelay() {
        return TimeUnit.MILLISECONDS.toNanos(steps.values().stream()
                .mapToLong(step -> step.timeEffect().delay().toMillis() + 1)
                .sum());
    }
}
