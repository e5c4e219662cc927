package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import dev.stagecraft.internal.formats.values.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class TopicPatternIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private final String family = Unique.name("family");

    @Test
    void aPatternTakesInNewTopicsAndCountsEachKeyInOnePlace() {
        Topics topics = stagecraft.topics();
        String first = topics.create(family + "_a", 1);
        String out = Unique.name("out");
        write(family + "_.*", out);
        topics.send(List.of(Topics.message(first, "k", "{\"id\":1}")));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitThat(
                "the first event",
                () -> topics.names().contains(out) && topics.read(out).size() == 1);

        String second = topics.create(family + "_b", 3);
        topics.send(List.of(new ProducerRecord<>(second, 2, "k".getBytes(UTF_8), "{\"id\":2}".getBytes(UTF_8))));
        run.awaitThat("the second event", () -> topics.read(out).size() == 2);

        run.terminate().expectSuccess();
        assertThat(topics.values(out))
                .containsExactly(
                        "{\"k\":\"k\",\"n\":1,\"topic\":\"" + first + "\"}",
                        "{\"k\":\"k\",\"n\":2,\"topic\":\"" + second + "\"}");
    }

    @Test
    void aPatternThatMatchesNothingOrThePipelinesOwnOutputIsRefused() {
        stagecraft.topics();
        write(family + ".*", family + "-out");

        assertThat(stagecraft.run("validate", Pipelines.FILE).expectStatus(2).err())
                .contains("no topic matches " + family, "the pattern also matches " + family + "-out");
    }

    private void write(String pattern, String out) {
        Pipelines.onKafka(stagecraft, """
                settings: {streams: {metadata.max.age.ms: 500}}
                onError: {deadLetter: %s}
                steps:
                  - {source: kafka, with: {topicPattern: "%s", spec: "id:int"}}
                  - {id: count, stage: aggregate, with: {by: {k: _key}, aggregates: {n: count(*), topic: last(_topic)}}}
                  - {stage: write-kafka, with: {topic: %s}}
                """.formatted(Unique.name("dead"), pattern, out));
    }

    @Test
    void eachTopicOfAPatternHasItsSchemasLookedUpUnderItsOwnSubject() throws IOException {
        Topics topics = stagecraft.topics();
        String record =
                "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"%s\",\"type\":\"int\"},{\"name\":\"%s\",\"type\":\"int\"}]}";
        String first = topics.create(family + "_a");
        String second = topics.create(family + "_b");
        // As in two contexts, each has the id 1.
        Map<String, String> schemas = Map.of(
                "/schemas/ids/1?subject=" + first + "-value", record.formatted("id", "qty"),
                "/schemas/ids/1?subject=" + second + "-value", record.formatted("qty", "id"));
        HttpServer registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", exchange -> {
            String schema = schemas.get(exchange.getRequestURI().toString());
            byte[] answer = Json.write(schema == null ? Map.of("error_code", 40403) : Map.of("schema", schema))
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(schema == null ? 404 : 200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        registry.start();
        stagecraft.<AutoCloseable>own(() -> registry.stop(0));
        topics.send(List.of(
                new ProducerRecord<>(first, new byte[] {0, 0, 0, 0, 1, 2, 100}),
                new ProducerRecord<>(second, new byte[] {0, 0, 0, 0, 1, 100, 4})));
        Pipelines.onKafka(stagecraft, """
                steps:
                  - {source: kafka, with: {topicPattern: "%s_.*", format: avro, spec: "id:int, qty:int"}}
                  - {stage: print}
                """.formatted(family));

        Outcome run = stagecraft
                .env("REGISTRY_URL", "http://127.0.0.1:" + registry.getAddress().getPort())
                .run("run", Pipelines.FILE, "--drain");

        assertThat(run.expectSuccess().outLines())
                .containsExactlyInAnyOrder("{\"id\":1,\"qty\":50}", "{\"id\":2,\"qty\":50}");
    }
}
