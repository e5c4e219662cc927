package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class BadRecordIT {
    private static final String GOOD = "{\"id\":1,\"items\":[{\"qty\":2}]}";
    private static final String BAD_FIELD = "{\"id\":2,\"items\":[{\"qty\":1},{\"qty\":\"many\"}]}";
    private static final String BAD_IN_LAST_STEP = "{\"id\":0,\"items\":[]}";
    private static final String LAST = "{\"id\":4,\"items\":[]}";

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private Topics topics;
    private String in;
    private String out;

    @BeforeEach
    void createTopics() {
        topics = stagecraft.topics();
        in = topics.create("orders");
        out = topics.create("copies");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exactly-once", "at-least-once"})
    void byDefaultItStopsTheRunIsNamedAndIsNotCommitted(String guarantee) {
        String group = pipelineWith("settings: {guarantee: " + guarantee + "}");
        topics.send(in, GOOD);
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitThat("a commit", () -> topics.hasCommittedARecord(group, in));

        topics.send(in, BAD_FIELD, LAST);

        assertThat(run.awaitExit().expectStatus(1).err())
                .contains("topic " + in + ", partition 0, offset 1: step \"orders\": items[1].qty: expected int")
                .doesNotContain("\tat ");
        assertThat(topics.committedOffsets(group, in)).isEqualTo(Map.of(0, 1L));
        assertThat(topics.values(out)).containsExactly(GOOD);
    }

    @Test
    void skippedRecordIsLoggedAndWhatItSentInEarlierStepsIsDiscarded() {
        String group = pipelineWith("onError: skip");
        topics.send(in, GOOD, BAD_FIELD, BAD_IN_LAST_STEP, LAST);

        assertThat(stagecraft
                        .run("run", Pipelines.FILE, "--drain")
                        .expectSuccess()
                        .err())
                .containsSubsequence("Skipped", "offset 1: step \"orders\"", "Skipped", "offset 2: step \"share\"");
        assertThat(topics.values(out)).containsExactly(GOOD, LAST);
        assertThat(topics.committedOffsets(group, in)).isEqualTo(Map.of(0, 4L));
    }

    @Test
    void deadLetterKeepsTheRecordsBytesAndSaysWhereItFailed() {
        String dead = Unique.name("dead");
        pipelineWith("onError: {deadLetter: " + dead + "}");
        byte[] notText = {(byte) 0xff, 0, 1};
        ProducerRecord<byte[], byte[]> binary = new ProducerRecord<>(in, 0, 1234L, notText, notText);
        binary.headers().add("trace", "t1".getBytes(UTF_8));
        topics.send(List.of(binary));
        topics.send(in, BAD_IN_LAST_STEP, LAST);

        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        assertThat(topics.values(out)).containsExactly(LAST);
        assertThat(topics.read(dead))
                .satisfiesExactly(
                        letter -> {
                            assertThat(letter.raw().key()).isEqualTo(notText);
                            assertThat(letter.raw().value()).isEqualTo(notText);
                            assertThat(letter.header("trace")).isEqualTo("t1");
                            assertThat(Stream.of("step", "topic", "partition", "offset", "timestamp", "version", "form")
                                            .map(name -> letter.header("stagecraft." + name)))
                                    .containsExactly("orders", in, "0", "0", "1234", "1", "record");
                        },
                        letter -> {
                            assertThat(letter.value()).isEqualTo(BAD_IN_LAST_STEP);
                            assertThat(letter.header("stagecraft.step")).isEqualTo("share");
                            assertThat(letter.header("stagecraft.error")).contains("division by zero");
                        });
    }

    private String pipelineWith(String setting) {
        return Pipelines.onKafka(stagecraft, """
                %s
                steps:
                  - {id: orders, source: kafka, with: {topic: %s, spec: "id:int, items:array<struct<qty:int>>"}}
                  - {stage: write-kafka, with: {topic: %s}}
                  - {id: share, stage: select, with: {set: {share: 100 / id}}}
                """.formatted(setting, in, out));
    }
}
