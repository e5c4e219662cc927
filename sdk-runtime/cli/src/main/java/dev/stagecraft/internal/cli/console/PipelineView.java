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
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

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
        this.sheets = StepSheet.of(runtime.plan(), graph);
        this.throughput = new Throughput(graph, metrics);
    }

    void secondPassed() {
        throughput.secondPassed();
    }

    /** Which run this is, with all that stays the same during it if the page does not know it yet. */
    Map<String, Object> identityFor(PageRequest request) {
        return request.run().equals(run) ? Map.of("run", run) : Map.of("run", run, "outline", outline());
    }

    /** It has a drawing for each query that can be open, as the page may need one after the process has ended. */
    private Map<String, Object> outline() {
        Map<String, Object> drawings = new HashMap<>(Map.of("", drawingsOf(graph.folded(""))));
        graph.queries().keySet().forEach(query -> drawings.put(query, drawingsOf(graph.folded(query))));
        List<Map<String, Object>> steps = graph.folded("").steps().stream()
                .flatMap(step -> Stream.concat(Stream.of(step), partsOf(step).stream()))
                .map(this::outlineOf)
                .toList();
        return Map.of("name", graph.name(), "drawings", drawings, "steps", steps);
    }

    private List<Graph.Step> partsOf(Graph.Step step) {
        return step.isFolded() ? requireNonNull(graph.queries().get(step.query())) : List.of();
    }

    private static List<String> drawingsOf(Graph shown) {
        return List.of(Svg.bare(shown, Direction.RIGHT), Svg.bare(shown, Direction.DOWN));
    }

    private Map<String, Object> outlineOf(Graph.Step step) {
        Map<String, Object> outline =
                new HashMap<>(requireNonNull(sheets.get(step.id())).outline());
        outline.putAll(Map.of(
                "id", step.id(),
                "name", step.name(),
                "type", step.type(),
                "kind", step.kind().name().toLowerCase(Locale.ROOT),
                "subject", step.subject()));
        return outline;
    }

    /** @param isLast whether the page cannot ask again, and so needs the samples of every step */
    Map<String, Object> stateFor(PageRequest request, Map<String, Long> lag, boolean isLast) {
        Map<String, Object> steps = new LinkedHashMap<>();
        metrics.forEach((step, own) -> steps.put(step, stateOf(step, own)));
        Map<String, Object> sampled = new HashMap<>();
        sheets.forEach((id, sheet) -> {
            if (isLast || id.equals(request.step())) {
                sampled.put(
                        id,
                        Map.of(
                                "in",
                                samples.eventsInto(sheet.steps(), sheet.inputs()),
                                "out",
                                samples.eventsOn(sheet.outputs())));
            }
        });
        long now = System.currentTimeMillis();
        return Map.of(
                "now", now,
                "seconds", (now - startedAt) / 1000,
                "steps", steps,
                "lag", lag,
                "plot", throughput.plot(),
                "samples", sampled,
                "errors", samples.errorsAfter(request.run().equals(run) ? request.lastError() : 0));
    }

    private Map<String, Object> stateOf(String step, StepMetrics own) {
        StepCounts counts = own.counts();
        Map<String, Object> state = new HashMap<>(counts.fates());
        state.putAll(Map.of(
                "in",
                counts.in(),
                "out",
                counts.out(),
                "busyNanos",
                own.busyNanos(),
                "rates",
                throughput.ratesOf(step),
                "late",
                own.lateEvents(),
                "counters",
                own.counters()));
        own.watermark().ifPresent(time -> state.put("watermark", time.toEpochMilli()));
        return state;
    }
}
