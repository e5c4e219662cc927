package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.sandbox.Sandbox;
import java.io.StringReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The shipped format plugin in the distribution, with a real broker and the sandbox's registry. */
@Execution(ExecutionMode.CONCURRENT)
class SchemaFormatsIT {
    private static final Path FIXTURES = Stagecraft.CHECKOUT.resolve("schema-formats/src/test/resources/python");
    private static final ObjectMapper JSON = new ObjectMapper();

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void pythonsMessageGoesThroughABundleIntoBothFormatsAndTailShowsThem() throws Exception {
        Topics topics = stagecraft.topics();
        String in = topics.create("orders");
        String copy = topics.create("copy");
        String json = topics.create("json");
        byte[] order = orderAsPythonSentIt(in);
        topics.send(List.of(new ProducerRecord<>(in, order)));
        for (String name : List.of("shop/order.proto", "shop/money.proto")) {
            stagecraft.write("protos/" + name, Files.readString(FIXTURES.resolve(name)));
        }
        Pipelines.onKafka(stagecraft, """
                steps:
                  - {id: in, source: kafka, with: {topic: %s, format: protobuf}}
                  - {id: copy, stage: write-kafka, with: {topic: %s, format: protobuf, schema: protos/shop/order.proto}}
                  - {id: json, stage: write-kafka, from: in, with: {topic: %s, format: json-schema}}
                """.formatted(in, copy, json));

        stagecraft.run("validate", Pipelines.FILE).expectSuccess();
        assertThat(Stream.of(copy + "-value", json + "-value", "shop/money.proto"))
                .allMatch(subject -> stagecraft.sandbox().registry().registrations(subject) == 0);
        stagecraft.run("package", Pipelines.FILE, "--output", "job.zip").expectSuccess();
        Files.delete(stagecraft.folder().resolve("protos/shop/money.proto"));
        assertThat(stagecraft.run("run", "job.zip", "--drain").expectSuccess().err())
                .doesNotContain("WARN");

        assertThat(topics.read(copy).get(0).raw().value()).endsWith(Arrays.copyOfRange(order, 5, order.length));
        String shown = "\"value\":{\"id\":18446744073709551615,\"shop\":4294967295,\"status\":\"7\",";
        assertThat(tail(copy).expectSuccess().out()).contains(shown, "\"placed\":\"1969-12-31T23:59:59.123456789Z\"");
        assertThat(tail(json).expectSuccess().out()).contains(shown);
        assertThat(tail(json, "--format", "protobuf").expectStatus(2).err()).contains("is JSON and not PROTOBUF");
        assertThat(tail(json, "--format", "protobuff").expectStatus(2).err()).contains("did you mean \"protobuf\"?");
    }

    @Test
    void ownFormatIsListedAndTailedWithItsPlugin() throws Exception {
        Path source = stagecraft.write("Reversed.java", """
                import dev.stagecraft.api.*;

                @FormatPlugin(name = "reversed", description = "Text from right to left.")
                public class Reversed implements Codec {
                    @Override
                    public Reader reader(FormatContext context, DataType type) {
                        return bytes -> new StringBuilder(new String(bytes, "UTF-8")).reverse().toString();
                    }
                }""");
        Path jar = PluginJar.ofSources(stagecraft.folder().resolve("reversed.jar"), List.of(source));
        String topic = stagecraft.topics().create("reversed");
        stagecraft.topics().send(topic, "olleh");

        assertThat(stagecraft.run("stages", "--plugins", jar).expectSuccess().out())
                .contains("Text from right to left.", "protobuf", "json-schema");
        assertThat(stagecraft.run("stages", "protobuf").expectSuccess().out()).contains("message");
        assertThat(tail(topic, "--format", "reversed", "--plugins", jar)
                        .expectSuccess()
                        .out())
                .contains("\"value\":\"hello\"");
    }

    @Test
    void yamlTestSendsAndExpectsMessagesInThePluginsFormats() throws Exception {
        stagecraft.write("pipeline.yaml", """
                version: 1
                name: lines
                connections: {kafka: {bootstrap.servers: none}}
                steps:
                  - {id: in, source: kafka, with: {topic: in, format: {name: protobuf, message: Line}}}
                  - {id: out, stage: write-kafka, with: {topic: out, format: json-schema}}
                """);
        stagecraft.write("pipeline.test.yaml", """
                pipeline: pipeline.yaml
                topics:
                  in: {format: {name: protobuf, message: Line}, schema: {file: '%s'}}
                cases:
                  - name: a line keeps its price
                    steps:
                      - messages: [{value: {sku: a, price: {cents: 5}}}]
                    expect:
                      messages:
                        out: [{value: {sku: a, price: {currency: '', cents: 5}}}]
                """.formatted(FIXTURES.resolve("shop/order.proto")));

        assertThat(stagecraft.run("test", "pipeline.test.yaml").expectSuccess().out())
                .contains("a line keeps its price");
    }

    private Outcome tail(Object... arguments) throws Exception {
        Sandbox sandbox = stagecraft.sandbox();
        return stagecraft.run(Stream.concat(
                        Stream.of(
                                "tail",
                                "--bootstrap-server",
                                sandbox.kafka().bootstrapServers(),
                                "--registry",
                                sandbox.registry().url()),
                        Stream.of(arguments))
                .toArray());
    }

    /** Registers the client's descriptors, and gives its message with the id that they have here. */
    private byte[] orderAsPythonSentIt(String topic) throws Exception {
        Properties written = new Properties();
        written.load(new StringReader(Files.readString(FIXTURES.resolve("written.properties"))));
        register(topic + "-money", written.getProperty("shop/money.proto"));
        int id = register(
                topic + "-value",
                written.getProperty("shop/order.proto"),
                Map.of("name", "shop/money.proto", "subject", topic + "-money", "version", 1));
        return ByteBuffer.wrap(HexFormat.of().parseHex(written.getProperty("order")))
                .putInt(1, id)
                .array();
    }

    private int register(String subject, String descriptor, Object... references) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(stagecraft.sandbox().registry().url() + "/subjects/" + subject + "/versions"))
                .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(
                        Map.of("schemaType", "PROTOBUF", "schema", descriptor, "references", references))))
                .build();
        return JSON.readTree(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.ofString())
                        .body())
                .required("id")
                .asInt();
    }
}
