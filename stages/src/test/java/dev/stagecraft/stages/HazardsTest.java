package dev.stagecraft.stages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.planning.Hazards;
import dev.stagecraft.internal.core.planning.PipelineLoader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.yaml.Problem;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import dev.stagecraft.internal.testkit.standins.StandIns;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code validate} warns of. */
class HazardsTest {
    private static final String TOPIC = "{id: in, source: kafka, with: {topic: in, spec: 'k:int, t:timestamp'}}";
    private static final String CSV = "{source: file, with: {path: a.csv, spec: 's:string'}}";
    private static final String WINDOW = "{id: n, stage: aggregate, with: {window: 1m, aggregates: {n: count(*)}}}";
    private static final String READ_LATE = "{from: n.late, stage: print}";
    private static final String SET_TIME = "{stage: select, with: {time: t}}";

    @Test
    void aLateOutputThatNoStepReads() {
        assertThat(warnings(2, "", TOPIC, WINDOW)).singleElement().asString().contains("n.late", "is a bad record");
        assertThat(warnings(2, "lateEvents: count", TOPIC, WINDOW))
                .singleElement()
                .asString()
                .contains("only counted");
        assertThat(warnings(2, "", TOPIC, SET_TIME, WINDOW, READ_LATE)).isEmpty();
    }

    @Test
    void aDefaultOfVersionOneUntilItIsStated() {
        assertThat(warnings(1, "", TOPIC, SET_TIME, WINDOW, READ_LATE))
                .singleElement()
                .asString()
                .contains("quietAfter: never");
        assertThat(warnings(1, "quietAfter: 10s", TOPIC, WINDOW, READ_LATE)).isEmpty();
        assertThat(warnings(1, "", TOPIC, "{stage: print}")).isEmpty();
        assertThat(warnings(1, "", CSV, "{stage: print}"))
                .singleElement()
                .asString()
                .contains("emptyCells: null");
        assertThat(warnings(1, "emptyCells: text", CSV, "{stage: print}")).isEmpty();
    }

    @Test
    void aTimeThatIsSetAfterAShuffleOrInsideAnotherEngine() {
        assertThat(warnings(2, "", TOPIC, "{id: once, stage: deduplicate, with: {by: k}}", SET_TIME, WINDOW, READ_LATE))
                .singleElement()
                .asString()
                .contains("after a shuffle");
        assertThat(warnings(2, "", "{source: host, with: {spec: 't:timestamp'}}", SET_TIME, WINDOW, READ_LATE))
                .singleElement()
                .asString()
                .contains("WatermarkStrategy");
    }

    @Test
    void aTimeThatIsSetTooLateInAFolder() {
        String folder = "{source: file, with: {path: '*.jsonl', spec: 'k:int, t:timestamp'}}";

        assertThat(warnings(2, "", folder, SET_TIME, WINDOW, READ_LATE)).isEmpty();
        assertThat(warnings(2, "", folder, "{stage: print}", SET_TIME, WINDOW, READ_LATE))
                .singleElement()
                .asString()
                .contains("until the last file");
        assertThat(warnings(
                        2, "", folder, "{id: once, stage: deduplicate, with: {by: k}}", SET_TIME, WINDOW, READ_LATE))
                .singleElement()
                .asString()
                .contains("after a shuffle");
    }

    @Test
    void anUndeclaredStageThatCouldHoldAnotherBranchUp() {
        String undeclared = "{id: u, stage: pass-undeclared}";
        String other = "{id: other, source: kafka, with: {topic: other, spec: 'k:int'}}";

        assertThat(warnings(2, "", TOPIC, undeclared, WINDOW, READ_LATE)).isEmpty();
        assertThat(warnings(
                        2,
                        "",
                        TOPIC,
                        undeclared,
                        other,
                        WINDOW.replace("id: n,", "id: n, from: [u, other],"),
                        READ_LATE))
                .singleElement()
                .asString()
                .contains("keepsTime()");
        assertThat(warnings(2, "", TOPIC, undeclared, WINDOW.replace("id: n,", "id: n, from: [u, in],"), READ_LATE))
                .singleElement()
                .asString()
                .contains("keepsTime()");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"filter, with: {where: n > 0}", "aggregate, deletes: drop, with: {aggregates: {sum: sum(n)}}"})
    void whatGoesStaleOnAStreamOfChangesIsNamed(String step) {
        String changes =
                "{source: kafka, with: {topic: in, format: debezium-json, spec: 'id:int, n:int', primaryKey: id}}";

        assertThat(warnings(1, "", changes, "{id: step, stage: " + step + "}"))
                .singleElement()
                .asString()
                .contains("an update", "as: table");
        assertThat(warnings(2, "", changes, "{id: step, stage: " + step.replace("deletes: drop,", "") + "}"))
                .isEmpty();
    }

    private static List<String> warnings(int version, String settings, String... steps) {
        String yaml =
                "{version: %s, name: p, connections: {kafka: {bootstrap.servers: in-memory}}, settings: {%s}, steps: [%s]}"
                        .formatted(version, settings, String.join(", ", steps));
        URI base = URI.create("hdfs://nn/p.yaml");
        PluginCatalog catalog = PluginCatalog.of(PluginLoader.onClassPath(HazardsTest.class.getClassLoader()))
                .with(StageClass.of(WatermarkPropertyTest.PassUndeclared.class));
        try (StandIns standIns = new StandIns();
                PipelineLoader loader = new PipelineLoader(standIns.seenFrom(base, standIns.cluster()))) {
            standIns.putFile("a.csv", "s\nx\n".getBytes(UTF_8));
            List.of("a.jsonl", "b.jsonl").forEach(file -> standIns.putFile(file, "{}".getBytes(UTF_8)));
            Plan plan =
                    loader.plan(PipelineReader.read(YamlReader.read("p.yaml", yaml, Variables.NONE), base), catalog);
            return Hazards.of(plan).stream().map(Problem::message).toList();
        }
    }
}
