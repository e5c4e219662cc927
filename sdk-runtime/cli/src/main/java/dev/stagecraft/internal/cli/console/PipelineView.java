package dev.stagecraft.internal.cli.console;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.cli.graph.Direction;
import dev.stagecraft.internal.cli.graph.Graph;
import dev.stagecraft.internal.cli.graph.Svg;
import dev.stagecraft.internal.core.metrics.StepCounts;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** A planned pipeline, as the values that the page gets in JSON. */
final class PipelineView {
    private final String run = UUID.randomUUID().toString();
    private final long startedAt = System.currentTimeMillis();
    private final Map<String, StepMetrics> metrics;
    private final Samples samples;
    private final Graph graph;
    private final Map<String, StepSheet> sheets;
    private final Throughput throughput;

    PipelineView(PipelineRuntime runtime, Samples samples) {
        this.metrics = runtime.metrics();
        this.samples = samples;
        this.graph = Graph.of(runtime.plan());
        this.sheets = StepSheet.of(runtime.plan());
        this.throughput = new Throughput(graph, metrics);
    }

    void secondPassed() {
        throughput.secondPassed();
    }

    /** What stays the same for the whole run. */
    Map<String, Object> outline() {
        return Map.of(
                "run", run,
                "name", graph.name(),
                "right", Svg.bare(graph, Direction.RIGHT),
                "down", Svg.bare(graph, Direction.DOWN),
                "steps", graph.steps().stream().map(this::outlineOf).toList());
    }

    private Map<String, Object> outlineOf(Graph.Step step) {
        StepSheet sheet = requireNonNull(sheets.get(step.id()));
        return Map.of(
                "id", step.id(),
                "type", step.type(),
                "kind", step.kind().name().toLowerCase(Locale.ROOT),
                "subject", step.subject(),
                "specs", sheet.specs(),
                "options", sheet.options());
    }

    /** @param chosen the step whose events and errors are wanted, if it is one */
    Map<String, Object> state(String chosen, Map<String, Long> lag) {
        Map<String, Object> steps = new LinkedHashMap<>();
        metrics.forEach((step, own) -> steps.put(step, stateOf(step, own)));
        Map<String, Object> state = new HashMap<>(Map.of(
                "run", run,
                "seconds", (System.currentTimeMillis() - startedAt) / 1000,
                "steps", steps,
                "lag", lag,
                "plot", throughput.plot()));
        StepSheet sheet = sheets.get(chosen);
        if (sheet != null) {
            state.put(
                    "chosen",
                    Map.of(
                            "id", chosen,
                            "in", samples.eventsOn(sheet.inputs()),
                            "out", samples.eventsOn(sheet.outputs()),
                            "errors", samples.errorsOf(chosen)));
        }
        return state;
    }

    private Map<String, Object> stateOf(String step, StepMetrics own) {
        StepCounts counts = own.counts();
        Map<String, Object> state = new HashMap<>(counts.fates());
        state.putAll(Map.of(
                "in", counts.in(),
                "out", counts.out(),
                "busyNanos", own.busyNanos(),
                "rates", throughput.ratesOf(step),
                "counters", own.counters()));
        return state;
    }
}
