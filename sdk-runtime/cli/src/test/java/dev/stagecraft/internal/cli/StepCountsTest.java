package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.stagecraft.internal.cli.support.LocalPipeline;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.core.local.InProcessHost;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepCountsTest {
    private static final String SOURCE = """
            plugins: stages.jar
            onError: skip
            steps:
              - {id: read, source: file, with: {path: in.jsonl, spec: "id:int, parts:array<int>"}}
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void writeInputAndPlugin() throws IOException {
        PluginJar.of(folder.resolve("stages.jar"), Stumbler.class, PickySink.class, SlowEcho.class);
        Files.writeString(folder.resolve("in.jsonl"), """
                {"id": 1, "parts": [1, 2, 3]}
                {"id": 2, "parts": [4, 0, 5]}
                {"id": "three"}
                {"id": 4, "parts": [6]}
                {"id": 4, "parts": [7, 8]}
                """);
    }

    @Test
    void badRecordFailsInOneStepAndIsUndoneInThoseBeforeIt() throws IOException {
        assertThat(countsOf("""
                          - {id: early, stage: filter, with: {where: id < 4}}
                          - {id: split, stage: explode, with: {path: parts, into: part}}
                          - {id: divide, stage: select, with: {set: {share: 10 / part}}}
                          - {id: end, stage: select, with: {keep: [id]}}
                        """))
                .containsExactly(
                        entry("read", "5 in = 3 passed + 1 failed + 1 undone; 3 out"),
                        entry("early", "4 in = 1 passed + 2 dropped + 1 undone; 1 out"),
                        entry("split", "2 in = 1 passed + 1 undone; 3 out"),
                        entry("divide", "6 in = 3 passed + 1 failed + 2 undone; 3 out"),
                        entry("end", "3 in = 3 passed; 3 out"));
    }

    @Test
    void eventsThatGoIntoAnArrayOrAWindowAreMergedNotDropped() throws IOException {
        assertThat(countsOf("""
                          - {id: split, stage: explode, with: {path: parts, into: part}}
                          - {id: gather, stage: continuous-merge-into-array, with: {keys: [id], into: all, element: {n: part}}}
                          - {id: count, stage: aggregate, with: {by: {id: id}, aggregates: {n: count(*)}, window: 365d}}
                          - {id: end, stage: select, with: {keep: [id]}}
                        """))
                .contains(
                        entry("gather", "9 in = 0 passed + 9 merged; 4 out"),
                        entry("count", "4 in = 0 passed + 4 merged; 3 out"),
                        entry("end", "3 in = 3 passed; 3 out"));
    }

    @Test
    void retryCountsNothingTwice() throws IOException {
        assertThat(countsOf("""
                          - {id: early, stage: filter, with: {where: id < 4}}
                          - {id: stumble, stage: stumbler}
                        """))
                .containsExactly(
                        entry("read", "5 in = 4 passed + 1 failed; 4 out"),
                        entry("early", "4 in = 2 passed + 2 dropped; 2 out"),
                        entry("stumble", "2 in = 2 passed; 2 out"));
    }

    @Test
    void rowThatASinkRejectsAsItFlushesHasFailedAndTheRestArePassed() throws IOException {
        assertThat(countsOf("""
                          - {id: batch, stage: slow-echo}
                          - {id: sink, stage: picky-sink}
                        """))
                .contains(entry("batch", "4 in = 4 passed; 4 out"), entry("sink", "4 in = 3 passed + 1 failed; 0 out"));
    }

    @Test
    void publisherIsToldOfCountersThatAStageCreatesLater() throws IOException {
        Map<String, LongSupplier> published = new HashMap<>();
        try (LocalPipeline pipeline =
                new LocalPipeline(folder, SOURCE + "  - {id: once, stage: deduplicate, with: {by: [id]}}\n")) {
            PipelineRuntime runtime = new PipelineRuntime(pipeline.plan(), Clock.systemUTC(), null);
            runtime.metrics().get("once").publishTo(published::put);
            assertThat(published).doesNotContainKey(StepMetrics.OWN + "duplicates");

            InProcessHost.run(runtime, new LocalState());
        }

        assertThat(published.get("events.in").getAsLong()).isEqualTo(4);
        assertThat(published.get("busy.nanos").getAsLong()).isPositive();
        assertThat(published.get(StepMetrics.OWN + "duplicates").getAsLong()).isEqualTo(1);
    }

    private static Map<String, String> countsOf(String steps) throws IOException {
        Map<String, String> counts = new LinkedHashMap<>();
        try (LocalPipeline pipeline = new LocalPipeline(folder, SOURCE + steps)) {
            pipeline.run()
                    .metrics()
                    .forEach(
                            (step, metrics) -> counts.put(step, metrics.counts().toString()));
        }
        return counts;
    }
}
