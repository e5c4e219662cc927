package dev.stagecraft.schemaformats.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.PipelineException;
import dev.stagecraft.testkit.SentMessage;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestMessage;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Properties;
import java.util.stream.Stream;

/** Starts pipelines that read the topic {@code in} or write the topic {@code out}, in one format. */
record FormatPipelines(TestKit kit, String format) {
    static final Path FIXTURES = Path.of("src/test/resources/python").toAbsolutePath();

    /** The id that the kit gives the first schema of a plugin's format. */
    static final int FIRST_ID = 1_600_000_001;

    static String file(String name) throws IOException {
        return Files.readString(FIXTURES.resolve(name));
    }

    /** What Confluent's Python client wrote. */
    static String python(String name) throws IOException {
        Properties written = new Properties();
        written.load(new StringReader(file("written.properties")));
        return written.getProperty(name);
    }

    /** In hex, after the schema's id. */
    static String pythonPayload(String name) throws IOException {
        return python(name).substring(10);
    }

    static TestMessage framed(int version, byte[] payload) {
        return TestMessage.of(ByteBuffer.allocate(5 + payload.length)
                .put((byte) 0)
                .putInt(FIRST_ID + version - 1)
                .put(payload)
                .array());
    }

    static TestMessage framed(int version, String hex) {
        return framed(version, HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    static byte[] payloadOf(SentMessage message) {
        return Arrays.copyOfRange(message.valueBytes(), 5, message.valueBytes().length);
    }

    static String refusalOf(Runnable start) {
        return catchThrowableOfType(PipelineException.class, start::run).getMessage();
    }

    static String errorOf(Harness pipeline) {
        assertThat(pipeline.skipped()).isNotEmpty();
        return pipeline.skipped().get(pipeline.skipped().size() - 1).error();
    }

    FormatPipelines with(String other) {
        return new FormatPipelines(kit, other);
    }

    /** @param versions the subject's schemas, the oldest first */
    Harness reading(String options, String... versions) {
        Stream.of(versions)
                .forEach(
                        kit.topic("in").format(FormatChoice.of(format.contains("protobuf") ? "protobuf" : format))
                                ::schema);
        return start("{id: in, source: kafka, with: {topic: in, format: %s, %s}}".formatted(format, options));
    }

    Harness writing(String spec, String options) {
        return start(
                "{id: in, source: kafka, with: {topic: plain, spec: '%s'}}".formatted(spec),
                "{id: out, stage: write-kafka, with: {topic: out, format: %s, %s}}".formatted(format, options));
    }

    /** Writes with a schema file of this text. */
    Harness writing(String spec, String name, String schema) {
        kit.resource(name, schema);
        return writing(spec, "schema: " + name);
    }

    Harness start(String... steps) {
        return kit.pipeline(
                """
                version: 1
                name: pipelines
                connections: {kafka: {bootstrap.servers: in-memory}}
                onError: skip
                steps:
                """ + Stream.of(steps).map(step -> "  - " + step + "\n").collect(joining()));
    }
}
