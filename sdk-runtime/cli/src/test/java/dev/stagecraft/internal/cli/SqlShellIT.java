package dev.stagecraft.internal.cli;

import static dev.stagecraft.internal.cli.support.Topics.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Database;
import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Scripts and {@code stagecraft sql}, on a broker. */
class SqlShellIT {
    private final String name = Unique.name("script");

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @BeforeEach
    void sayWhereKafkaIs() {
        stagecraft.write(
                "kafka.properties",
                "bootstrap.servers=%s\nschema.registry.url=%s\n"
                        .formatted(
                                stagecraft.sandbox().kafka().bootstrapServers(),
                                stagecraft.sandbox().registry().url()));
        stagecraft.env("CONFIG_URI", stagecraft.folder()).env("P", name);
    }

    @Test
    void aScriptReadsWhatItWritesAndRunsAsItsYamlAndItsBundleDo() {
        String readings = """
                CREATE STREAM readings (meter STRING KEY, watts STRING) WITH (KAFKA_TOPIC = '${P}.in', VALUE_FORMAT = 'AVRO', PARTITIONS = 3);
                """;
        String script = stagecraft.write(name + ".sql", readings + """
                CREATE STREAM wrapped WITH (KAFKA_TOPIC = '${P}.text', VALUE_FORMAT = 'KAFKA') AS
                  SELECT meter, '{"all":[' + watts + ']}' FROM readings;
                CREATE STREAM lists (meter STRING KEY, `all` ARRAY<INT>) WITH (KAFKA_TOPIC = '${P}.text', VALUE_FORMAT = 'JSON');
                CREATE STREAM each_one WITH (KAFKA_TOPIC = '${P}.each') AS SELECT meter, EXPLODE(`all`) AS watts FROM lists;
                CREATE TABLE totals WITH (KAFKA_TOPIC = '${P}.totals') AS SELECT meter, SUM(watts) AS total FROM each_one GROUP BY meter;
                """).toString();
        sql(readings + "INSERT INTO readings VALUES ('m1', '1,2'), ('m2', '4'), ('m3', ''), ('m1', '8')");
        String totals = "SELECT _key AS meter, total FROM `${P}.totals`";

        stagecraft.run("run", script, "--drain").expectSuccess();
        assertThat(sql(totals))
                .containsExactlyInAnyOrder("{\"meter\":\"m1\",\"TOTAL\":11}", "{\"meter\":\"m2\",\"TOTAL\":4}");

        stagecraft.write(
                "same.yaml",
                stagecraft.run("validate", "--yaml", script).expectSuccess().out());
        sql(readings + "INSERT INTO readings (watts, meter) VALUES ('16', 'm2')");
        stagecraft.run("run", "same.yaml", "--drain").expectSuccess();
        assertThat(sql(totals)).contains("{\"meter\":\"m2\",\"TOTAL\":20}");

        stagecraft.run("package", script, "--output", "bundle.zip").expectSuccess();
        sql(readings + "INSERT INTO readings VALUES ('m3', '32')");
        stagecraft.run("run", "bundle.zip", "--drain").expectSuccess();
        assertThat(sql(totals)).hasSize(3).contains("{\"meter\":\"m3\",\"TOTAL\":32}");

        assertThat(sql("SELECT COUNT(*) AS n FROM each_one", "--pipeline", script))
                .containsExactly("{\"N\":6}");
        assertThat(stagecraft.run("graph", script).expectSuccess().out()).contains("TOTALS");
        assertThat(stagecraft
                        .run("reset", script, "--to", "earliest", "--yes")
                        .expectSuccess()
                        .out())
                .contains(name + ".text");
    }

    @Test
    void insertWritesKeysTimesAndTombstonesOrNothing() {
        String rooms =
                "CREATE TABLE ${P} (_key int, floor int, use.kind string) FORMAT (int, avro) PROPERTIES (compacted = true);";
        sql(rooms + """
                INSERT INTO ${P} (_key, _time, floor, use.kind) VALUES (1, 5000, 0, 'hall'), (2, 6000, 3, 'lab');
                INSERT INTO ${P} (_key, _value) VALUES (1, NULL)""");
        Outcome wrong = stagecraft.run("sql", "-e", rooms + "INSERT INTO ${P} (_key, floor) VALUES (3, 1), (4, 'top')");

        assertThat(wrong.expectStatus(2).err()).contains("top");
        assertThat(stagecraft.topics().read(name)).hasSize(3);
        assertThat(sql("SELECT _key AS id, _time AS at, * FROM `${P}`"))
                .containsExactly("{\"id\":2,\"at\":\"1970-01-01T00:00:06Z\",\"floor\":3,\"use\":{\"kind\":\"lab\"}}");
    }

    @Test
    void showTellsStreamsFromTablesAndDescribeMarksKeys() {
        assertThat(sql("""
                CREATE STREAM readings (meter STRING KEY, watts INT) WITH (KAFKA_TOPIC = '${P}.in', VALUE_FORMAT = 'JSON', PARTITIONS = 1);
                CREATE TABLE totals AS SELECT meter, SUM(watts) AS total FROM readings GROUP BY meter;
                SHOW STREAMS; DESCRIBE readings; SHOW TABLES; DESCRIBE totals"""))
                .map(line -> line.replaceAll("\"type\":\"[^\"]*\",|[\"{}]", "").toLowerCase(Locale.ROOT))
                .containsExactly(
                        "name:readings",
                        "column:meter,key:true",
                        "column:watts,key:false",
                        "name:totals",
                        "column:meter,key:true",
                        "column:total,key:false");
    }

    @Test
    void describeDraftsChangeDataWithItsKey() {
        Topics topics = stagecraft.topics();
        String topic = topics.create("changes");
        topics.send(List.of(
                Topics.message(
                        topic, "{\"id\":1}", "{\"op\":\"c\",\"before\":null,\"after\":{\"id\":1,\"town\":\"Hull\"}}"),
                Topics.message(
                        topic, "{\"id\":1}", "{\"op\":\"u\",\"before\":null,\"after\":{\"id\":1,\"town\":\"York\"}}")));

        List<String> draft = sql("DESCRIBE " + topic);
        stagecraft.write(
                "pasted.yaml",
                "version: 2\nname: pasted\nconnections: {kafka: {properties: kafka.properties}}\nsteps:\n"
                        + String.join("\n", draft) + "\n  - stage: print\n");

        assertThat(String.join("\n", draft)).contains("format: debezium-json", "primaryKey");
        assertThat(sql("SELECT * FROM " + topic, "--pipeline", "pasted.yaml"))
                .containsExactly("{\"id\":1,\"town\":\"York\"}");
        assertThat(sql("SHOW TOPICS")).contains("{\"topic\":\"" + topic + "\"}");
    }

    @Test
    void aQueryFollowsItsTopicUntilItsLimitAndLeavesNoTrace() {
        Topics topics = stagecraft.topics();
        String topic = topics.create("live", 2);
        topics.send(topic, "{\"n\":1}");

        RunningCommand query = stagecraft.start("sql", "-e", "SELECT n * 10 AS n FROM " + topic + " LIMIT 2");
        query.awaitThat("the first row", () -> query.out().contains("10"));
        topics.send(topic, "{\"n\":2}");

        assertThat(query.awaitExit().expectSuccess().outLines()).containsExactly("{\"n\":10}", "{\"n\":20}");
        assertThat(sql("SET 'auto.offset.reset' = 'latest'; SELECT * FROM " + topic))
                .isEmpty();
        assertThat(stagecraft
                        .run("sql", "-e", "SELECT * FROM " + name)
                        .expectStatus(2)
                        .err())
                .contains(name);
        assertThat(topics.names()).noneMatch(other -> other.equals(name) || other.startsWith("shell-"));
        assertThat(answer(topics.admin().listGroups().all()))
                .extracting(GroupListing::groupId)
                .doesNotContain("shell");
        assertThat(topics.committedOffsets("shell", topic)).isEqualTo(Map.of());
    }

    @Test
    void aQueryOfAPipelinesStepLetsNoStageWrite() {
        Database database = stagecraft.database();
        database.execute("CREATE TABLE seen (id INT)");
        PluginJar.of(stagecraft.folder().resolve("own.jar"), Scribbler.class, Notary.class);
        stagecraft.write("ids.jsonl", "{\"id\":1}\n");
        stagecraft.write(Pipelines.FILE, """
                version: 2
                name: writers
                plugins: [own.jar]
                connections: {db: {url: "${JDBC_URL}"}}
                steps:
                  - {source: file, with: {path: ids.jsonl, spec: "id:int"}}
                  - {stage: scribbler}
                  - {stage: notary}
                  - {stage: print}
                  - {stage: write-jdbc, with: {table: seen, primaryKey: id}}
                  - {id: stored, stage: write-file, with: {folder: written}}
                """);

        assertThat(sql("SELECT id FROM stored", "--pipeline", Pipelines.FILE)).containsExactly("{\"id\":1}");
        assertThat(database.query("SELECT id FROM seen")).isEmpty();
        assertThat(stagecraft.folder().resolve("notarised")).doesNotExist();
        assertThat(stagecraft.folder().resolve("written")).doesNotExist();
    }

    private List<String> sql(String statements, String... more) {
        Object[] arguments = Stream.concat(Stream.of("sql", "--drain", "-e", statements), Stream.of(more))
                .toArray();
        return stagecraft.run(arguments).expectSuccess().outLines();
    }
}
