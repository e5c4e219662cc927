package dev.stagecraft.internal.benchmarks.peers;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.internal.benchmarks.micro.GenericAvro;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;

/**
 * What a peer is told, in the properties file that is its one argument.
 *
 * @param settings those of Kafka Streams, the registry's URL, and the pipeline's variables
 */
public record PeerSetup(Properties settings) {
    /** The length of a prefix in Confluent's wire format. */
    public static final int PREFIX = 5;

    static PeerSetup read(String[] arguments) throws IOException {
        Properties settings = new Properties();
        settings.load(new StringReader(Files.readString(Path.of(arguments[0]))));
        return new PeerSetup(settings);
    }

    String get(String name) {
        return requireNonNull(settings.getProperty(name), name);
    }

    /** Each run has topics of its own. */
    String topic(String topic) {
        return topic + "." + get("application.id");
    }

    void start(StreamsBuilder topology) {
        new KafkaStreams(topology.build(), settings).start();
    }

    /** Registers a schema, and gives the prefix of its messages. */
    public byte[] prefixOf(String subject, Schema schema) throws IOException, InterruptedException {
        ObjectMapper json = new ObjectMapper();
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(get("schema.registry.url") + "/subjects/" + subject + "/versions"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(Map.of("schema", schema.toString()))))
                .build();
        String answer = HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
        return ByteBuffer.allocate(PREFIX)
                .put((byte) 0)
                .putInt(json.readTree(answer).required("id").intValue())
                .array();
    }

    /** For one known schema, which spares it the look-ups of Confluent's serializer. */
    public Serde<GenericRecord> avro(String subject, Schema schema) throws IOException, InterruptedException {
        byte[] prefix = prefixOf(subject, schema);
        ThreadLocal<GenericAvro> avro = ThreadLocal.withInitial(() -> new GenericAvro(schema));
        return Serdes.serdeFrom(
                (topic, record) -> avro.get().write(prefix, record),
                (topic, message) -> avro.get().read(message, PREFIX));
    }

    public static Schema schemaAt(String path) throws IOException {
        return new Schema.Parser().parse(Path.of("examples", path).toFile());
    }
}
