package dev.stagecraft.internal.conformance;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.Event;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.local.InProcessHost;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.formats.values.Json;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The in-process host, reading a file. */
final class OnFiles implements Host {
    @Override
    public String column() {
        return "In-process";
    }

    @Override
    public Set<Capability> capabilities() {
        return EnumSet.complementOf(EnumSet.of(Capability.RECOVERY));
    }

    @Override
    public Outcome run(Job job) {
        boolean changes = job.inputs().stream().anyMatch(input -> input.value() == null);
        Path data = Fixtures.write(
                job.name() + ".jsonl",
                job.inputs().stream().map(input -> lineOf(input, changes)).collect(joining("\n")));
        Path file = job.write(
                "- {source: file, with: {path: %s, format: %s, spec: %s%s}}"
                        .formatted(
                                data.toUri(),
                                changes ? "debezium-json" : "json-lines",
                                job.quotedSpec(),
                                job.tableOptions("as: table, primaryKey: id")),
                "");
        List<String> outputs = new ArrayList<>();
        try (LoadedPipeline pipeline = new LoadedPipeline()) {
            Plan plan = pipeline.plan(file);
            PipelineRuntime runtime = new PipelineRuntime(plan, Clock.systemUTC(), new RunObserver() {
                @Override
                public void emitted(Edge edge, Event event) {
                    if (edge.equals(plan.lastStep().main())) {
                        outputs.add(event.isDelete() ? Job.spellDelete(event.getKey()) : job.spell(event));
                    }
                }

                @Override
                public void rejected(SourceRecord record, String step, Failure failure) {}
            });
            InProcessHost.run(runtime, tablesOf(runtime));
        }
        return new Outcome(outputs, Fixtures.lettersOf(job));
    }

    private static LocalState tablesOf(PipelineRuntime runtime) {
        LocalState state = new LocalState();
        for (TopicSource table : runtime.plan().tables().values()) {
            try (TopicReader reader = new TopicReader(table.connection())) {
                reader.read(
                        table.topic(),
                        false,
                        () -> true,
                        row -> state.update(runtime, table, row.message(), row.partition(), row.offset()));
            }
        }
        return state;
    }

    /** Only a change format has deletes in a file. */
    private static String lineOf(Job.Input input, boolean changes) {
        if (!changes) {
            return Json.write(input.value());
        }
        return Json.write(
                input.value() == null
                        ? Map.of("op", "d", "before", Map.of("id", input.id()))
                        : Map.of("op", "c", "after", input.value()));
    }

    @Override
    public String toString() {
        return column();
    }
}
