package dev.stagecraft.internal.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.benchmarks.peers.PeerSetup;
import dev.stagecraft.internal.connections.ClientSettings;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The servers, and the means to fill topics and start contenders. All share the machine. */
public final class Bench implements AutoCloseable {
    static final int PARTITIONS = 4;

    /** Of every contender, as Flink's parallelism too. */
    static final int THREADS = Integer.getInteger("threads", 2);

    /** What Stagecraft is meant to need. */
    static final List<String> HEAP = List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");

    /** Flink needs more, and all contenders of a race get the same. */
    static final List<String> HEAP_BESIDE_FLINK = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");

    final Path folder = Files.createTempDirectory("stagecraft-bench");
    final Sandbox servers = Sandbox.start(folder);
    final Admin admin = Admin.create(client());

    /** The pipelines' variables, which peers get too. */
    final Map<String, String> variables =
            new HashMap<>(Map.of("CONFIG_URI", servers.hdfs().uri() + "/config"));

    public Bench() throws IOException {
        servers.hdfs().put("/config/kafka.properties", servers.kafkaProperties().getBytes(UTF_8));
    }

    /** Stagecraft's defaults, which every contender is given. */
    Map<String, Object> client() {
        return ClientSettings.producing(new KafkaConnection(
                "kafka", Map.of("bootstrap.servers", servers.kafka().bootstrapServers())));
    }

    PeerSetup peerSetup() {
        Properties settings = new Properties();
        settings.putAll(client());
        settings.putAll(variables);
        settings.setProperty("schema.registry.url", servers.registry().url().toString());
        return new PeerSetup(settings);
    }

    void create(String topic, Map<String, String> config) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1).configs(config)))
                .all()
                .get();
    }

    KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
        Map<String, Object> settings = client();
        settings.putAll(more);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Reads what is committed, from the start. */
    KafkaConsumer<byte[], byte[]> consumerOf(List<String> topics) {
        Map<String, Object> settings = client();
        settings.putAll(Map.of(
                "isolation.level", "read_committed", "auto.offset.reset", "earliest", "max.poll.records", "10000"));
        KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(topics.stream()
                .flatMap(topic -> IntStream.range(0, PARTITIONS).mapToObj(i -> new TopicPartition(topic, i)))
                .toList());
        return consumer;
    }

    /** The command line of a distribution. */
    ProcessBuilder stagecraft(Path distribution, List<String> javaOptions, Object... arguments) {
        List<String> command =
                new ArrayList<>(List.of(distribution.resolve("bin/stagecraft").toString()));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(variables);
        builder.environment().merge("STAGECRAFT_OPTS", " " + String.join(" ", javaOptions), String::concat);
        return builder;
    }

    @Override
    public void close() throws IOException {
        admin.close();
        servers.close();
        PathUtils.deleteDirectory(folder);
    }
}
