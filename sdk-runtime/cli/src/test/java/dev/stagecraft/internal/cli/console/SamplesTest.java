package dev.stagecraft.internal.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.LocalPipeline;
import dev.stagecraft.internal.core.local.InProcessHost;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.formats.values.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SamplesTest {
    private static final List<Edge> SOURCE = List.of(new Edge("in", Edge.MAIN));

    @TempDir
    Path folder;

    private final Samples samples = new Samples();

    private void run(List<String> lines) throws IOException {
        Files.write(folder.resolve("in.jsonl"), lines);
        try (LocalPipeline pipeline = new LocalPipeline(folder, """
                onError: skip
                steps:
                  - {id: in, source: file, with: {path: in.jsonl, spec: "ratio:double, any:json"}}
                  - {stage: filter, with: {where: 'false'}}
                """)) {
            InProcessHost.run(new PipelineRuntime(pipeline.plan(), Clock.systemUTC(), samples), new LocalState());
        }
    }

    @Test
    void onlyAFewEventsOfEachSecondAreTakenAndOnlyTheLatestKept() throws IOException {
        samples.look();
        run(Collections.nCopies(100, "{}"));
        assertThat(samples.eventsOn(SOURCE)).hasSize(Samples.IN_A_SECOND);

        for (int second = 0; second < 6; second++) {
            samples.look();
            samples.secondPassed();
            run(Collections.nCopies(10, "{\"any\":\"later\"}"));
        }

        assertThat(samples.eventsOn(SOURCE))
                .hasSize(Samples.KEPT)
                .allMatch(sample -> sample.toString().contains("later"));
    }

    @Test
    void samplesAreForgottenAndNoMoreTakenSoonAfterTheLastLook() throws IOException {
        samples.look();
        run(List.of("{}"));
        assertThat(samples.eventsOn(SOURCE)).hasSize(1);

        for (int second = 0; second < Samples.SECONDS_AFTER_A_LOOK; second++) {
            samples.secondPassed();
        }

        assertThat(samples.wants(SOURCE.get(0))).isFalse();
        samples.look();
        assertThat(samples.eventsOn(SOURCE)).isEmpty();
    }

    @Test
    void errorHasTheOneEventOfItsRecordThatFailedOnlyWhileSomeoneLooks() throws IOException {
        Files.writeString(folder.resolve("in.jsonl"), "{\"parts\":[7,0,9]}");
        try (LocalPipeline pipeline = new LocalPipeline(folder, """
                onError: skip
                steps:
                  - {id: lists, source: file, with: {path: in.jsonl, spec: "parts:array<int>"}}
                  - {id: each, sql: "SELECT 63 / part AS share FROM lists i, UNNEST(i.parts) AS part"}
                """)) {
            PipelineRuntime runtime = new PipelineRuntime(pipeline.plan(), Clock.systemUTC(), samples);
            InProcessHost.run(runtime, new LocalState());
            samples.look();
            InProcessHost.run(runtime, new LocalState());
        }

        List<Map<String, Object>> errors = samples.errorsAfter(0);
        assertThat(errors).hasSize(2);
        assertThat(errors.get(0)).containsKey("message").doesNotContainKey("value");
        assertThat(Json.write(errors.get(1).get("value"))).containsPattern("part\",\\{[^}]*\"text\":\"0\"");
        assertThat(samples.errorsAfter((Long) errors.get(0).get("number"))).containsExactly(errors.get(1));
    }

    @Test
    void hugeDeepAndOddValuesGiveASmallSample() throws IOException {
        String deep = "[".repeat(400) + "]".repeat(400);
        String wide = "[" + "[1,2,3],".repeat(50_000) + "0]";
        // The cut falls inside a surrogate pair.
        String text = "x" + "😀".repeat(100_000);
        samples.look();

        run(List.of(
                "{\"ratio\":\"NaN\",\"any\":{\"deep\":%s,\"wide\":%s,\"text\":\"%s\"}}".formatted(deep, wide, text)));

        assertThat(Json.write(samples.eventsOn(SOURCE)))
                .contains("NaN", "\"more\":49981", "😀?...")
                .hasSizeLessThan(20_000);
    }
}
