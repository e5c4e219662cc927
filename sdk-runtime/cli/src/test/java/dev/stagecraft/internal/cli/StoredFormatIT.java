package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.Received;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Opens what an earlier release stored. A new format gets a fixture of its own, and the old ones stay. */
@Execution(ExecutionMode.CONCURRENT)
class StoredFormatIT {
    private static final Path FIXTURE = Path.of("src/test/resources/stored/format-1");
    private static final long THREE_HOURS_LATER =
            Instant.parse("2026-03-02T12:00:00Z").toEpochMilli();
    private static final String EVERY_TYPE = """
            {"b":true,"l":9007199254740993,"f":0.5,"d":-0.1,"s":"é🚲","y":"/wA=","t":"2026-03-02T09:00:00.000000001Z",\
            "lt":"2026-03-02T09:00:00","day":"1969-12-31","hour":"23:59:59.5","xs":[1,null],"m":{"a":null},\
            "j":{"big":1000000000000000000000000000000,"n":[1,1099511627776,1.25,false]}}""";

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    /**
     * In the fixture the ids 1 and 2 are in state and wait for their batch, 3 is in the shuffles, 2 is also a letter of
     * the form event, and 3000000000 is a letter of the form record.
     */
    @Test
    void stateTimersShufflesWaitingEventsAndLettersOfFormatOneOpenWhole() throws IOException {
        Topics topics = stagecraft.topics();
        load(topics);
        Files.copy(FIXTURE.resolve(Pipelines.FILE), stagecraft.folder().resolve(Pipelines.FILE));
        PluginJar.of(stagecraft.folder().resolve("echo.jar"), SlowEcho.class);
        stagecraft.env("ID_TYPE", "long").env("FAILING_ID", 0);
        topics.create(new NewTopic("stored-1.in", 1, (short) 1));

        stagecraft.run("replay", Pipelines.FILE).expectSuccess();
        topics.send(List.of(new ProducerRecord<>(
                "stored-1.in",
                0,
                THREE_HOURS_LATER,
                "k".getBytes(UTF_8),
                "{\"id\":1,\"p\":1,\"price\":9}".getBytes(UTF_8))));
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        Map<String, List<String>> output = topics.read("stored-1.out").stream()
                .collect(groupingBy(Received::key, mapping(Received::value, Collectors.toList())));
        assertThat(output.get("once")).containsExactlyInAnyOrder("3", "3000000000");
        assertThat(output.get("k")).containsExactlyInAnyOrder("2", "3", "3000000000");
        assertThat(output.get("echo")).containsExactly("1", "2", "3000000000", "1");
        assertThat(output.get("totals"))
                .hasSize(3)
                .endsWith("{\"p\":1,\"n\":5,\"mean\":4.000000,\"all\":" + EVERY_TYPE + "}");
        assertThat(output.get("hourly"))
                .containsExactly(
                        "{\"p\":1,\"window_start\":\"2026-03-02T09:00:00Z\",\"window_end\":\"2026-03-02T10:00:00Z\",\"n\":4}");
        // In the order of their times, in which the replayed letter is the earlier.
        assertThat(output.get("window")).containsExactly("{\"p\":1,\"ids\":[1,2,3000000000,3]}");
        assertThat(output.get("running"))
                .hasSize(3)
                .last()
                .isIn("{\"p\":1,\"prices\":[9.00,2.20,3.30,4.40]}", "{\"p\":1,\"prices\":[9.00,2.20,4.40,3.30]}");
        assertThat(topics.read("stored-1.dead")).hasSize(2);
    }

    private static void load(Topics topics) throws IOException {
        Set<String> created = new HashSet<>();
        List<ProducerRecord<byte[], byte[]>> messages = new ArrayList<>();
        ObjectMapper json = new ObjectMapper();
        for (String line : Files.readAllLines(FIXTURE.resolve("topics.jsonl"))) {
            JsonNode stored = json.readTree(line);
            String topic = stored.get("topic").asText();
            if (created.add(topic)) {
                topics.create(new NewTopic(topic, stored.get("partitions").asInt(), (short) 1));
            }
            ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(
                    topic,
                    stored.get("partition").asInt(),
                    stored.get("time").asLong(),
                    stored.get("key").binaryValue(),
                    stored.get("value").binaryValue());
            for (JsonNode header : stored.get("headers")) {
                message.headers().add(header.get(0).asText(), header.get(1).binaryValue());
            }
            messages.add(message);
        }
        topics.send(messages);
    }
}
