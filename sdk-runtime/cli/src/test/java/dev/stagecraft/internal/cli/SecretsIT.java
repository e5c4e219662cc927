package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.stagecraft.internal.cli.support.Database;
import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.Received;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Every secret here has the same mark in it, and no output may. */
@Execution(ExecutionMode.CONCURRENT)
class SecretsIT {
    private static final String MARK = "Zq7";
    private static final String CARELESS = """
              - stage: careless
                with:
                  signing: ${SIGNING}
                  url: https://me:${IN_URL}@service.invalid/v1?api_key=${IN_QUERY}
                  headers: {Authorization: "Bearer ${IN_HEADER}", X-Api-Key: "${VENDOR_TOKEN}"}
                  vendor: ${CONFIG}/vendor.properties
            """;

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @BeforeEach
    void plantSecrets() {
        PluginJar.of(stagecraft.folder().resolve("careless.jar"), Careless.class);
        stagecraft.write("config/vendor.properties", "vendor.password=Zq7-vendor\nssn.key=Zq7-material");
        stagecraft.write("config/secrets.properties", "registry=me:Zq7-provided");
        stagecraft.write("in.jsonl", "{\"id\":1}\n{\"id\":2}");
        stagecraft
                .env("CONFIG", stagecraft.folder().resolve("config"))
                .env("SIGNING", "Zq7 \"option\"")
                .env("IN_URL", "Zq7-user%40info")
                .env("IN_QUERY", "Zq7-query")
                .env("IN_HEADER", "Zq7-header")
                .env("VENDOR_TOKEN", "Zq7-variable");
    }

    @Test
    void planBundleVerboseLogDeadLettersAndTopicsHoldNoSecret() throws IOException {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        topics.send(in, "{\"id\":1}", "{\"id\":2}");
        Database database = stagecraft.database();
        database.execute(
                "create table towns (id int, town varchar); insert into towns values (1, 'Leeds'), (2, 'York');"
                        + " create user etl password 'Zq7-database' admin");
        String registry = stagecraft.sandbox().registry().url().toString();
        stagecraft.write("config/kafka.properties", """
                bootstrap.servers=%s
                schema.registry.url=%s
                ssl.key.password=Zq7-key
                sasl.jaas.config=Login required username="me" password="Zq7-jaas";
                vendor.client.secret=Zq7-unknown
                """.formatted(
                        stagecraft.sandbox().kafka().bootstrapServers(), registry.replace("://", "://me:Zq7-url@")));
        stagecraft.write(Pipelines.FILE, """
                version: 1
                name: %1$s
                plugins: [careless.jar]
                connections:
                  kafka: {properties: "${CONFIG}/kafka.properties", ssl.keystore.password: "${INLINE}"}
                  crm: {url: "${JDBC_URL};USER=etl;PASSWORD=${IN_JDBC}"}
                onError: {deadLetter: %1$s-dead}
                settings: {streams: {producer.ssl.truststore.password: "${INLINE}"}}
                steps:
                  - {source: kafka, with: {topic: %1$s, spec: "id:int"}}
                  - {stage: lookup, with: {table: towns, match: {id: id}}}
                  - {id: count, stage: aggregate, with: {by: {id: id}, aggregates: {n: count(*)}}}
                %2$s
                  - {stage: write-kafka, with: {topic: %1$s-out, format: avro}}
                """.formatted(in, CARELESS));
        stagecraft.env("IN_JDBC", "Zq7-database").env("INLINE", "Zq7-inline");

        discreet(0, "package", Pipelines.FILE, "--output", "job.zip");
        assertThat(contentOf(stagecraft.folder().resolve("job.zip")))
                .contains("${SIGNING}")
                .doesNotContain(MARK + "-", MARK + " ");
        assertThat(discreet(0, "validate", "job.zip", "--verbose").out()).contains("careless");
        assertThat(discreet(0, "run", "job.zip", "--drain", "--verbose").err())
                .contains("logged {", "through the JDK ***", "printed ***", "caused by ***", "StreamsConfig values");

        assertThat(topics.read(in + "-out")).hasSize(1);
        Received letter = topics.read(in + "-dead").get(0);
        assertThat(letter.header("stagecraft.error"))
                .contains("thrown *** https://me:***@service.invalid/v1?api_key=***")
                .doesNotContain(MARK);
        assertThat(letter.value()).doesNotContain(MARK);
        assertThat(topics.values(in + "-layout"))
                .anyMatch(value -> value.contains("steps"))
                .noneMatch(value -> value.contains(MARK));
    }

    @Test
    void operatorsOwnLogFileHoldsNoSecret() throws IOException {
        stagecraft.write("logback.xml", """
                <configuration>
                  <appender name="file" class="ch.qos.logback.core.FileAppender">
                    <file>own.log</file>
                    <encoder class="ch.qos.logback.classic.encoder.JsonEncoder"/>
                  </appender>
                  <root level="DEBUG"><appender-ref ref="file"/></root>
                </configuration>
                """);
        Pipelines.onFiles(stagecraft, """
                plugins: [careless.jar]
                steps:
                  - {source: file, with: {path: in.jsonl, spec: "id:int"}}
                """ + CARELESS);
        stagecraft.env("STAGECRAFT_OPTS", "-Dlogback.configurationFile=logback.xml");

        assertThat(discreet(1, "run", Pipelines.FILE).err()).contains("thrown ***", "caused by ***");
        assertThat(Files.readString(stagecraft.folder().resolve("own.log")))
                .contains("logged {")
                .doesNotContain(MARK);
    }

    @Test
    void problemsOfAPipelineAndOfTheCommandLineHoldNoSecret() throws IOException {
        List<String> logins = new CopyOnWriteArrayList<>();
        stagecraft.sandbox();
        stagecraft.write(Pipelines.FILE, """
                version: 1
                name: wrong
                connections:
                  kafka:
                    bootstrap.servers: ${BOOTSTRAP_SERVERS}
                    schema.registry.url: %s
                    basic.auth.user.info: ${file:${CONFIG}/secrets.properties:registry}
                    config.providers: file
                    config.providers.file.class: org.apache.kafka.common.config.provider.FileConfigProvider
                  quoted:
                    bootstrap.servers: ${BOOTSTRAP_SERVERS}
                    security.protocol: SASL_PLAINTEXT
                    sasl.jaas.config: Login required password="a"Zq7 b";
                  refusing: {url: "%s;PASSWORD=Zq7-refused", user: nobody}
                  unknown: {url: "jdbc:oracle:thin:scott/Zq7-tiger@//db.invalid:1521/crm"}
                  misspelt: {url: "jdbc:h2:mem:", pasword: Zq7-misspelt}
                steps:
                  - {id: in, source: file, with: {path: in.jsonl, spec: "id:int"}}
                  - {from: in, stage: lookup, with: {connection: refusing, table: towns, match: {id: id}}}
                  - {from: in, stage: lookup, with: {connection: unknown, table: towns, match: {id: id}}}
                  - {from: in, stage: write-kafka, with: {connection: kafka, topic: wrong, format: avro}}
                  - {from: in, stage: filter, with: {where: "id = '${VENDOR_TOKEN}' +"}}
                  - {source: file, with: {path: "ftp://me:Zq7-path@files.invalid/in.csv", spec: "id:int"}}
                """.formatted(
                        registryThatQuotes(logins), stagecraft.database().url()));

        Outcome problems = discreet(2, "validate", Pipelines.FILE, "--verbose");

        assertThat(problems.err())
                .contains("sasl.jaas.config:", "refused the connection", "no JDBC driver", "pasword", "files.invalid")
                .contains("not Basic ***");
        assertThat(logins)
                .containsOnly("Basic " + Base64.getEncoder().encodeToString("me:Zq7-provided".getBytes(UTF_8)));
        assertThat(discreet(2, "run", Pipelines.FILE, "--sett", "PASSWORD=Zq7-typed")
                        .err())
                .contains("PASSWORD=***");
        assertThat(discreet(2, "package", Pipelines.FILE).err()).contains("looks like a secret");

        stagecraft.write("broken.yaml", "connections: {crm: {password: \"Zq7-unclosed}}\nsteps: []");
        assertThat(discreet(2, "validate", "broken.yaml", "--verbose").err()).contains("broken.yaml:");
    }

    private Outcome discreet(int status, Object... arguments) {
        Outcome outcome = stagecraft.run(arguments).expectStatus(status);
        assertThat((outcome.out() + outcome.err()).lines()).noneMatch(line -> line.matches(".*" + MARK + "\\W.*"));
        return outcome;
    }

    private String registryThatQuotes(List<String> logins) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String login = exchange.getRequestHeaders().getFirst("Authorization");
            logins.add(login);
            byte[] answer = ("{\"error_code\":40301,\"message\":\"not " + login + "\"}").getBytes(UTF_8);
            exchange.sendResponseHeaders(403, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        server.start();
        stagecraft.<AutoCloseable>own(() -> server.stop(0));
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private static String contentOf(Path bundle) throws IOException {
        StringBuilder content = new StringBuilder();
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(bundle))) {
            while (zip.getNextEntry() != null) {
                content.append(new String(zip.readAllBytes(), UTF_8));
            }
        }
        return content.toString();
    }
}
