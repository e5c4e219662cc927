package dev.stagecraft.internal.cli.monitoring;

import dev.stagecraft.internal.core.metrics.StepCounts;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/** Writes a run's counts as Prometheus's text. Each scrape makes its meters anew, so between two they cost nothing. */
final class Meters {
    /** A stage's counter of this name has a metric of its own. */
    private static final String CACHE_HITS = "cache-hits";

    private static final double NANOS_IN_A_SECOND = 1e9;

    private static final double MILLIS_IN_A_SECOND = 1e3;

    private final RunStatus status;

    Meters(RunStatus status) {
        this.status = status;
    }

    String scrape() {
        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            status.runtime().ifPresent(runtime -> add(meters, runtime));
            return meters.scrape();
        } finally {
            meters.close();
        }
    }

    private void add(MeterRegistry meters, PipelineRuntime runtime) {
        Tags pipeline = Tags.of("pipeline", runtime.plan().definition().name());
        gauge(
                meters,
                "ready",
                "1 while the pipeline is processing",
                pipeline,
                status.phase() == RunPhase.RUNNING ? 1 : 0);
        status.lag()
                .forEach((step, lag) -> gauge(
                        meters,
                        "lag.records",
                        "Offsets that no copy has committed yet, at a source or a shuffle",
                        pipeline.and("step", step),
                        lag));
        runtime.metrics().forEach((step, metrics) -> add(meters, metrics, pipeline.and("step", step)));
    }

    private static void add(MeterRegistry meters, StepMetrics metrics, Tags step) {
        StepCounts counts = metrics.counts();
        count(meters, "events.in", "Events that the step is done with", step, counts.in());
        count(meters, "events.out", "Events that the step gave", step, counts.out());
        count(meters, "events.dropped", "Events that gave nothing", step, counts.dropped());
        count(meters, "events.merged", "Events that went into state, or into a later output", step, counts.merged());
        count(meters, "events.failed", "Events that made their record a bad one", step, counts.failed());
        count(meters, "events.undone", "Events whose record failed elsewhere", step, counts.undone());
        count(meters, "events.late", "Events that came after their window had closed", step, metrics.lateEvents());
        metrics.watermark()
                .ifPresent(time -> gauge(
                        meters,
                        "watermark.seconds",
                        "How far event time has come at the step, since 1970",
                        step,
                        time.toEpochMilli() / MILLIS_IN_A_SECOND));
        metrics.stateSize().read().ifPresent(size -> {
            gauge(meters, "state.bytes", "The size of the step's files in the state folder", step, (double)
                    size.bytes());
            gauge(meters, "state.entries", "An estimate of the entries that the step stores", step, (double)
                    size.entries());
        });
        count(meters, "step.busy.seconds", "Estimated time in the step", step, metrics.busyNanos() / NANOS_IN_A_SECOND);
        metrics.counters().forEach((name, count) -> {
            if (name.equals(CACHE_HITS)) {
                count(meters, "cache.hits", "Answers that came from the step's cache", step, count);
            } else {
                count(meters, "stage.count", "A counter of the stage's own", step.and("name", name), count);
            }
        });
    }

    private static void count(MeterRegistry meters, String name, String help, Tags tags, Number value) {
        Counter.builder("stagecraft." + name)
                .description(help)
                .tags(tags)
                .register(meters)
                .increment(value.doubleValue());
    }

    private static void gauge(MeterRegistry meters, String name, String help, Tags tags, double value) {
        Gauge.builder("stagecraft." + name, () -> value)
                .description(help)
                .tags(tags)
                .register(meters);
    }
}
