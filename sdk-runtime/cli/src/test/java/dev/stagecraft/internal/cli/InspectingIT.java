package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.stages.Shout;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The commands that only show something. */
@Execution(ExecutionMode.CONCURRENT)
class InspectingIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void stagesListsSourcesBuiltInsAndPlugins() {
        Path jar = PluginJar.of(stagecraft.folder().resolve("shout.jar"), Shout.class);

        assertThat(stagecraft.run("stages", "--plugins", jar).expectSuccess().out())
                .containsSubsequence("Sources", "file", "kafka", "Stages", "avro-nested-producer", "lookup", "shout");
    }

    @Test
    void validateWarnsOfALateOutputThatNoStepReads() {
        stagecraft.write("in.csv", "id\n1\n");
        Pipelines.onFiles(stagecraft, """
                steps:
                  - {source: file, with: {path: in.csv, spec: "id:int"}}
                  - {id: count, stage: aggregate, with: {window: 1m, aggregates: {events: count(*)}}}
                """);

        assertThat(stagecraft.run("validate", Pipelines.FILE).expectSuccess().err())
                .contains("pipeline.yaml:5:24  warning: step \"count\": no step reads its output count.late");
    }

    @Test
    void stagesDescribesTheOptionsOfOne() {
        assertThat(stagecraft.run("stages", "lookup").expectSuccess().out())
                .containsPattern("join +inner \\| left, default inner")
                .containsPattern("cache.expireAfter +duration, default 1m");
    }

    @Test
    void tailDecodesEachMessageAndFollowsUntilItsLimit() throws Exception {
        Topics topics = stagecraft.topics();
        String topic = topics.create("mixed");
        byte[] avro = new AvroMessages(stagecraft.sandbox().registry().url())
                .encode(topic + "-value", "{\"type\":\"map\",\"values\":\"int\"}", "{\"a\":1}");
        topics.send(List.of(
                new ProducerRecord<>(topic, 0, 0L, "k".getBytes(UTF_8), avro),
                new ProducerRecord<>(topic, 0, 0L, null, "{\"b\": 2}".getBytes(UTF_8))));
        stagecraft.write("kafka.properties", stagecraft.sandbox().kafkaProperties());
        RunningCommand tail = stagecraft.start("tail", topic, "--properties", "kafka.properties", "-f", "-n", 3);
        tail.awaitLine("\"offset\":1");

        topics.send(List.of(new ProducerRecord<>(topic, 0, 0L, new byte[] {-1}, (byte[]) null)));

        assertThat(tail.awaitExit().expectSuccess().out()).isEqualTo("""
                {"partition":0,"offset":0,"timestamp":"1970-01-01T00:00:00Z","key":"k","value":{"a":1}}
                {"partition":0,"offset":1,"timestamp":"1970-01-01T00:00:00Z","key":null,"value":{"b":2}}
                {"partition":0,"offset":2,"timestamp":"1970-01-01T00:00:00Z","key":{"hex":"ff"},"value":null}
                """);
    }
}
