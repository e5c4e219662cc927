package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.cli.support.Database;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.sandbox.DevelopmentRegistry;
import dev.stagecraft.internal.sandbox.KafkaBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Status 3 tells a supervisor that a restart may help. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class OutageIT {
    private static final String FROM_A_FILE = """
            steps:
              - {source: file, with: {path: in.jsonl, spec: "id:int"}}
            """;

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    /** A port that this test holds, so that nothing can listen on it. */
    private String nobody;

    @BeforeEach
    void reserveAPort() throws IOException {
        Socket reserved = stagecraft.own(new Socket());
        reserved.bind(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0));
        nobody = "127.0.0.1:" + reserved.getLocalPort();
        stagecraft.write("in.jsonl", "{\"id\":1}");
    }

    @Test
    void unreachableBrokerIsNamedOnce() {
        stagecraft.env("BOOTSTRAP_SERVERS", nobody).env("REGISTRY_URL", "http://" + nobody);
        Pipelines.onKafka(stagecraft, Pipelines.copying("in", "out"));

        assertThat(outage()).containsOnlyOnce("cannot reach Kafka at " + nobody);
    }

    @Test
    void unreachableRegistryIsNamed() {
        String topic = stagecraft.topics().create("avro");
        stagecraft.env("REGISTRY_URL", "http://" + nobody);
        Pipelines.onKafka(
                stagecraft, FROM_A_FILE + "  - {stage: write-kafka, with: {topic: " + topic + ", format: avro}}");

        assertThat(outage()).contains("registry", nobody);
    }

    @Test
    void unreachableDatabaseIsNamed() {
        Pipelines.onFiles(
                stagecraft,
                "connections: {crm: {url: 'jdbc:postgresql://" + nobody + "/crm?password=not-for-logs'}}\n"
                        + FROM_A_FILE + "  - {stage: lookup, with: {table: towns, match: {id: id}}}");

        assertThat(outage())
                .contains("cannot reach the database jdbc:postgresql://" + nobody + "/crm")
                .doesNotContain("not-for-logs");
    }

    @Test
    void unreachableHdfsIsNamed() {
        Pipelines.onFiles(
                stagecraft, FROM_A_FILE.replace("in.jsonl", "'hdfs://" + nobody + "/in.jsonl'") + "  - {stage: print}");

        assertThat(outage()).contains("cannot reach HDFS for hdfs://" + nobody + "/in.jsonl");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:h2:tcp://%s/mem:crm", "jdbc:postgresql://%s/crm"})
    void databaseThatNeverAnswersIsGivenUpOn(String form) throws IOException {
        String url = form.formatted("127.0.0.1:" + silentServer().getLocalPort());
        Pipelines.onFiles(
                stagecraft,
                "connections: {crm: {url: '" + url + "', connectTimeout: 1s}}\n" + FROM_A_FILE
                        + "  - {stage: lookup, with: {table: towns, match: {id: id}}}");

        assertThat(outage()).contains("cannot reach the database " + url);
    }

    @Test
    void nameNodeThatNeverAnswersIsWaitedForOnce() throws IOException {
        ServerSocket silent = silentServer();
        stagecraft.env("HADOOP_CONF_DIR", stagecraft.folder()).write("core-site.xml", """
                <configuration>
                  <property><name>fs.defaultFS</name><value>hdfs://127.0.0.1:%s</value></property>
                  <property><name>ipc.client.rpc-timeout.ms</name><value>500</value></property>
                </configuration>
                """.formatted(
                        silent.getLocalPort()));
        Pipelines.onFiles(stagecraft, """
                steps:
                  - {source: file, with: {path: "hdfs:///a.txt"}}
                  - {source: file, with: {path: "hdfs:///b.txt"}}
                """);

        assertThat(outage()).contains("a.txt: no answer in time", "b.txt: no answer in time");
        silent.setSoTimeout(100);
        silent.accept().close();
        assertThatThrownBy(silent::accept).as("a second call").isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void databaseOutageIsWaitedOutOrStopsTheRunButNeverMakesADeadLetter() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        String out = topics.create("out");
        String dead = topics.create("dead");
        Database database = stagecraft.database();
        database.execute(
                "CREATE TABLE towns (id INT, town VARCHAR(9)); INSERT INTO towns VALUES (1, 'Leeds'), (2, 'Hull')");
        String group = Pipelines.onKafka(stagecraft, """
                  crm: {url: "${JDBC_URL}", connectTimeout: 2s}
                settings: {retryFor: 6s}
                onError: {deadLetter: %s}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "id:int"}}
                  - {stage: lookup, with: {table: towns, match: {id: id}}}
                  - {stage: write-kafka, with: {topic: %s}}
                """.formatted(dead, in, out));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitLine("is running");

        database.stop();
        topics.send(in, "{\"id\":1}");
        run.awaitLine("trying again");
        database.restart();
        run.awaitThat("the first town", () -> !topics.read(out).isEmpty());
        database.stop();
        topics.send(in, "{\"id\":2}");

        assertThat(run.awaitExit().expectStatus(3).err()).contains("offset 1", "cannot reach the database");
        assertThat(topics.values(out)).containsExactly("{\"id\":1,\"TOWN\":\"Leeds\"}");
        assertThat(topics.committedOffsets(group, in)).isEqualTo(Map.of(0, 1L));
        assertThat(topics.read(dead)).isEmpty();
    }

    @Test
    void registryOutageIsWaitedOutAndMakesNoDeadLetter() throws Exception {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        String dead = topics.create("dead");
        DevelopmentRegistry registry = stagecraft.own(DevelopmentRegistry.start());
        stagecraft.env("REGISTRY_URL", registry.url());
        Pipelines.onKafka(stagecraft, """
                onError: {deadLetter: %s}
                steps: [{source: kafka, with: {topic: %s, format: avro}}, {stage: print}]
                """.formatted(dead, in));
        AvroMessages avro = new AvroMessages(registry.url());
        avro.encode(in + "-value", "\"int\"", "0");
        // A schema that the run has not seen, so that it has to ask.
        byte[] message = avro.encode("elsewhere", "\"long\"", "7");
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitLine("is running");

        registry.stop();
        topics.send(List.of(new ProducerRecord<>(in, message)));
        run.awaitLine("trying again");
        registry.restart();

        run.awaitLine("{\"value\":7}");
        run.terminate().expectSuccess();
        assertThat(topics.read(dead)).isEmpty();
    }

    @Test
    void brokerThatStopsDuringARunEndsIt() {
        KafkaBroker broker = stagecraft.own(KafkaBroker.start(stagecraft.folder()));
        String in = stagecraft.own(new Topics(broker)).create("in");
        stagecraft.env("BOOTSTRAP_SERVERS", broker.bootstrapServers()).env("REGISTRY_URL", "http://" + nobody);
        Pipelines.onKafka(stagecraft, "settings: {retryFor: 1s}\n" + Pipelines.copying(in, "out"));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitLine("is running");

        broker.stop();

        assertThat(run.awaitExit().expectStatus(3).err())
                .contains("cannot reach Kafka at " + broker.bootstrapServers());
    }

    /** The system takes its connections, and nothing reads them. */
    private ServerSocket silentServer() throws IOException {
        return stagecraft.own(new ServerSocket(0, 50, InetAddress.getAllByName("127.0.0.1")[0]));
    }

    private String outage() {
        String err = stagecraft.run("run", Pipelines.FILE).expectStatus(3).err();
        assertThat(err).as("a message without a stack trace").doesNotContain("\tat ");
        return err;
    }
}
