package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.internal.cli.support.Database;
import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.Received;
import dev.stagecraft.internal.cli.support.Site;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class DryRunIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private final String out = Unique.name("out");

    @Test
    void showsEverySinkAndChangesNoTopicSchemaTableOrFile() {
        Topics topics = stagecraft.topics();
        Database database = stagecraft.database();
        database.execute("CREATE TABLE seen (id INT)");
        String in = topics.create("in");
        String name = Unique.name("dry");
        PluginJar.of(stagecraft.folder().resolve("own.jar"), Scribbler.class, PickySink.class);
        stagecraft.write(Pipelines.FILE, """
                version: 2
                name: %s
                plugins: [own.jar]
                connections:
                  kafka: {bootstrap.servers: "${BOOTSTRAP_SERVERS}", schema.registry.url: "${REGISTRY_URL}"}
                  db: {url: "${JDBC_URL}"}
                onError: {deadLetter: %1$s.dead}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "id:int"}}
                  - {stage: scribbler}
                  - {stage: write-kafka, with: {topic: %1$s.avro, format: avro}}
                  - {id: rows, stage: write-jdbc, with: {table: copied, primaryKey: id}}
                  - {id: files, stage: write-file, with: {folder: written}}
                  - {id: picky, stage: picky-sink}
                """.formatted(name, in));
        topics.send(in, "{\"id\":1}", "{\"id\":\"one\"}");

        Outcome run =
                stagecraft.run("run", Pipelines.FILE, "--dry-run", "--drain").expectSuccess();

        assertThat(run.outLines())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("{\"topic\":\"" + name + ".avro\"")
                                .endsWith("\"value\":{\"id\":1}}"),
                        line -> assertThat(line)
                                .isEqualTo("{\"step\":\"rows\",\"to\":\"table copied\",\"row\":{\"id\":1}}"),
                        line -> assertThat(line)
                                .isEqualTo("{\"step\":\"files\",\"to\":\"folder written\",\"row\":{\"id\":1}}"),
                        line -> assertThat(line).isEqualTo("{\"step\":\"picky\",\"row\":{\"id\":1}}"),
                        line -> assertThat(line).contains(name + ".dead", "\"one\""));
        assertThat(run.err()).contains("would create the topic " + name + ".avro", "Step \"picky\" is left out");
        assertThat(topics.names()).noneMatch(topic -> topic.startsWith(name));
        assertThat(topics.committedOffsets(name, in)).isEmpty();
        assertThat(new Site(stagecraft.sandbox().registry().url(), List.of())
                        .get("/subjects")
                        .body())
                .doesNotContain(name);
        assertThat(database.query("SELECT table_name FROM information_schema.tables WHERE table_schema = 'PUBLIC'"))
                .containsExactly(List.of("SEEN"));
        assertThat(database.query("SELECT * FROM seen")).isEmpty();
        assertThat(stagecraft.folder().resolve("written")).doesNotExist();
    }

    @Test
    void goesOnFromThePipelinesStateAndShufflesOrFromATimeWithNone() throws Exception {
        Topics topics = stagecraft.topics();
        String in = topics.create("in", 3);
        String name = Pipelines.onKafka(stagecraft, """
                settings: {streams: {repartition.purge.interval.ms: "9000000000000"}}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "team:int, n:int"}}
                  - {id: sums, stage: aggregate, with: {by: {team: team}, aggregates: {sum: sum(n)}}}
                  - {stage: write-kafka, with: {topic: %s}}
                """.formatted(in, out));
        topics.send(points(in, 1, 1000));
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();
        // What the source has sent so far is sent again, and waits in the shuffle.
        String shuffle = name + "-sums-repartition";
        List<Received> waiting = topics.read(shuffle);
        topics.send(waiting.stream()
                .map(Received::raw)
                .map(raw -> new ProducerRecord<>(shuffle, raw.partition(), raw.key(), raw.value()))
                .toList());
        topics.send(points(in, 100, 2000));
        Map<Integer, Long> offsets = topics.committedOffsets(name, in);

        Outcome onwards =
                stagecraft.run("run", Pipelines.FILE, "--dry-run", "--drain").expectSuccess();
        Outcome anew = stagecraft
                .run("run", Pipelines.FILE, "--dry-run", "--drain", "--from", "1970-01-01T00:00:02Z")
                .expectSuccess();

        assertThat(lastSums(onwards))
                .hasSize(10)
                .allSatisfy((team, sum) -> assertThat(sum).isEqualTo(3 + 3 + 300));
        assertThat(onwards.outLines()).hasSize(60);
        assertThat(lastSums(anew))
                .hasSize(10)
                .allSatisfy((team, sum) -> assertThat(sum).isEqualTo(300));
        assertThat(topics.committedOffsets(name, in)).isEqualTo(offsets);
        assertThat(topics.read(out)).hasSize(30);
    }

    @Test
    void eachPartitionKeepsItsOwnEventTimeAndOneThatIsSilentGoesIdleAsInARealDrain() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in", 2);
        Pipelines.onKafka(stagecraft, """
                settings: {quietAfter: never, idleAfter: 6s}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "n:int"}}
                  - {id: minutes, stage: aggregate, with: {by: {n: n}, window: 1m, aggregates: {c: count(*)}}}
                  - {stage: write-kafka, with: {topic: %s, key: n, keyFormat: int, value: c, format: text}}
                """.formatted(in, out));
        topics.send(
                List.of(event(in, 0, 1000, 1), event(in, 1, 1000, 1), event(in, 0, 1000, 2), event(in, 1, 1000, 3)));
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();
        topics.send(List.of(event(in, 0, 600_000, 4)));

        Outcome dry =
                stagecraft.run("run", Pipelines.FILE, "--dry-run", "--drain").expectSuccess();

        assertThat(dry.outLines())
                .extracting(line -> line.substring(line.indexOf("\"key\"")))
                .containsExactlyInAnyOrder(
                        "\"key\":1,\"value\":\"2\"}", "\"key\":2,\"value\":\"1\"}", "\"key\":3,\"value\":\"1\"}");
        assertThat(topics.read(out)).isEmpty();
    }

    private static ProducerRecord<byte[], byte[]> event(String topic, int partition, long time, int n) {
        return new ProducerRecord<>(topic, partition, time, null, ("{\"n\":" + n + "}").getBytes(UTF_8));
    }

    @Test
    void fromWithoutADryRunIsRefused() {
        assertThat(stagecraft
                        .run("run", Pipelines.FILE, "--from", "earliest")
                        .expectStatus(2)
                        .err())
                .contains("--from goes with --dry-run");
    }

    /** For each of ten teams, one message in each partition. */
    private static List<ProducerRecord<byte[], byte[]>> points(String topic, int n, long time) {
        return IntStream.range(0, 30)
                .mapToObj(i -> new ProducerRecord<byte[], byte[]>(
                        topic,
                        i % 3,
                        time,
                        null,
                        "{\"team\":%s,\"n\":%s}".formatted(i / 3, n).getBytes(UTF_8)))
                .toList();
    }

    private static Map<Integer, Integer> lastSums(Outcome run) throws IOException {
        Map<Integer, Integer> sums = new HashMap<>();
        for (String line : run.outLines()) {
            JsonNode value = JSON.readTree(line).get("value");
            sums.put(value.get("team").asInt(), value.get("sum").asInt());
        }
        return sums;
    }
}
