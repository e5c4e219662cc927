package dev.stagecraft.internal.cli.console;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.cli.graph.Graph;
import dev.stagecraft.internal.core.metrics.StepCounts;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Turns counts into rates, and remembers the pipeline's, so that a page which opens late still has a plot. */
final class Throughput {
    private static final int SECONDS_PLOTTED = 300;
    private static final int SECONDS_IN_A_RATE = 5;
    private static final double NANOS_IN_A_SECOND = 1e9;

    private record Reading(StepCounts counts, long busyNanos) {}

    private record Moment(long nanoTime, Map<String, Reading> steps) {
        Reading of(String step) {
            return requireNonNull(steps.get(step));
        }
    }

    private final Graph graph;
    private final Map<String, StepMetrics> metrics;
    private final Deque<Moment> recent = new ArrayDeque<>();
    private final Deque<Map<String, Object>> plot = new ArrayDeque<>();

    Throughput(Graph graph, Map<String, StepMetrics> metrics) {
        this.graph = graph;
        this.metrics = metrics;
        recent.add(now());
    }

    synchronized void secondPassed() {
        Moment last = recent.getLast();
        Moment now = now();
        plot.add(Map.of(
                "at", System.currentTimeMillis(),
                "in", total(last, now, List.of(Graph.Kind.SOURCE), StepCounts::in),
                "out", total(last, now, List.of(Graph.Kind.SINK), StepCounts::passed),
                "failed", total(last, now, List.of(Graph.Kind.values()), StepCounts::failed)));
        recent.add(now);
        if (plot.size() > SECONDS_PLOTTED) {
            plot.removeFirst();
        }
        if (recent.size() > SECONDS_IN_A_RATE + 1) {
            recent.removeFirst();
        }
    }

    /** Events a second: those that the sources read, that the sinks passed, and that failed. */
    synchronized List<Map<String, Object>> plot() {
        return List.copyOf(plot);
    }

    /** For each second of late: events, and seconds of work. */
    synchronized Map<String, Double> ratesOf(String step) {
        Moment from = recent.getFirst();
        Moment to = recent.getLast();
        return Map.of(
                "in", rate(from, to, step, reading -> reading.counts().in()),
                "out", rate(from, to, step, reading -> reading.counts().out()),
                "passed", rate(from, to, step, reading -> reading.counts().passed()),
                "failed", rate(from, to, step, reading -> reading.counts().failed()),
                "busy", rate(from, to, step, Reading::busyNanos) / NANOS_IN_A_SECOND);
    }

    private double total(Moment from, Moment to, List<Graph.Kind> kinds, ToLongFunction<StepCounts> count) {
        return graph.steps().stream()
                .filter(step -> kinds.contains(step.kind()))
                .mapToDouble(step -> rate(from, to, step.id(), reading -> count.applyAsLong(reading.counts())))
                .sum();
    }

    private static double rate(Moment from, Moment to, String step, ToLongFunction<Reading> count) {
        long change = count.applyAsLong(to.of(step)) - count.applyAsLong(from.of(step));
        return change <= 0 ? 0 : change * NANOS_IN_A_SECOND / (to.nanoTime() - from.nanoTime());
    }

    private Moment now() {
        Map<String, Reading> steps = new HashMap<>();
        metrics.forEach((step, own) -> steps.put(step, new Reading(own.counts(), own.busyNanos())));
        return new Moment(System.nanoTime(), steps);
    }
}
