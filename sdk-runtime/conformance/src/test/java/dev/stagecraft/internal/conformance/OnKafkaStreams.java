package dev.stagecraft.internal.conformance;

import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.kafkastreams.KafkaStreamsHost;
import dev.stagecraft.internal.kafkastreams.RunOptions;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** The host for topics, on a real broker. */
final class OnKafkaStreams implements Host {
    @Override
    public String column() {
        return "Kafka Streams";
    }

    @Override
    public Set<Capability> capabilities() {
        return EnumSet.allOf(Capability.class);
    }

    @Override
    public Outcome run(Job job) throws Exception {
        String in = Fixtures.createTopic(job.name() + ".in");
        String out = Fixtures.createTopic(job.name() + ".out");
        Path file = job.write(
                "- {source: kafka, with: {topic: %s, keyFormat: json, keyType: int, spec: %s%s}}"
                        .formatted(in, job.quotedSpec(), job.tableOptions("as: table, primaryKey: id")),
                "- {stage: write-kafka, with: {topic: %s, keyFormat: json}}".formatted(out));
        try (LoadedPipeline pipeline = new LoadedPipeline()) {
            Plan plan = pipeline.plan(file);
            for (int i = 0; i < job.inputs().size(); i++) {
                Job.Input input = job.inputs().get(i);
                Fixtures.send(in, input.id(), input.value() == null ? null : Json.write(input.value()), input.time());
                if (i + 1 == job.restartAfter()) {
                    hostOf(new PipelineRuntime(plan, Clock.systemUTC(), null), pipeline)
                            .drain();
                }
            }
            PipelineRuntime runtime = new PipelineRuntime(plan, Clock.systemUTC(), null);
            if (job.lastingOutputs() == 0) {
                hostOf(runtime, pipeline).drain();
            } else {
                CompletableFuture<Void> run =
                        CompletableFuture.runAsync(hostOf(runtime, pipeline)::run, work -> new Thread(work).start());
                try {
                    Fixtures.patiently()
                            .pollInterval(Duration.ofMillis(200))
                            .until(() -> run.isDone() || Fixtures.read(out).size() >= job.lastingOutputs());
                } finally {
                    runtime.requestStop();
                }
                run.join();
            }
        }
        return new Outcome(
                Fixtures.read(out).stream()
                        .map(message ->
                                message.value() == null ? Job.spellDelete(message.key()) : job.spell(message.value()))
                        .toList(),
                Fixtures.lettersOf(job));
    }

    /** Each has an empty folder, so that state can only come from its changelog. */
    private static KafkaStreamsHost hostOf(PipelineRuntime runtime, LoadedPipeline pipeline) {
        return new KafkaStreamsHost(
                runtime,
                pipeline.surroundings,
                RunOptions.in(Fixtures.FOLDER.resolve(UUID.randomUUID().toString())));
    }

    @Override
    public String toString() {
        return column();
    }
}
