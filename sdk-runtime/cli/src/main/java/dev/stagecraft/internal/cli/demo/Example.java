package dev.stagecraft.internal.cli.demo;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.cli.process.Installation;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One folder of {@code examples}, whose {@code demo.yaml} says what its job needs. */
public record Example(Path folder, Example.Needs needs, Map<String, ExampleTopic> topics, List<Example.Shown> shown) {
    private static final String DESCRIPTOR = "demo.yaml";

    /**
     * What the sandbox is given, and what is shown afterwards.
     *
     * @param config files that go to HDFS, beside {@code kafka.properties}
     * @param database the script that fills the H2 database
     * @param topics each an {@link ExampleTopic}, or only its file of values
     * @param then what the demo sends once it has shown the first results
     * @param show each a {@link Shown}, or only its topic
     */
    record Needs(
            @Default("[]") List<URI> config,
            @Nullable URI database,
            Map<String, Node> topics,
            @Default("{}") Map<String, ExampleTopic> then,
            List<Node> show) {}

    /**
     * A topic or a database table to print. Without a format, each key and value is shown as what it looks like.
     *
     * @param latest whether to show only each key's last value, as a table's topic would be compacted to
     */
    public record Shown(
            @Nullable String topic,
            @Nullable Format format,
            @Nullable Format keyFormat,
            @Default("false") boolean latest,
            @Nullable String table) {
        public Shown {
            if ((topic == null) == (table == null) || (table != null && (format != null || keyFormat != null))) {
                throw new IllegalArgumentException("give either a \"topic\", with any formats, or a \"table\"");
            }
        }
    }

    public static Example named(String job) throws IOException {
        List<String> jobs;
        try (Stream<Path> folders = Files.list(Installation.examples())) {
            jobs = folders.filter(folder -> Files.exists(folder.resolve(DESCRIPTOR)))
                    .map(folder -> folder.getFileName().toString())
                    .sorted()
                    .toList();
        }
        if (!jobs.contains(job)) {
            throw new ConfigurationException(
                    Names.unknown("job", job, jobs) + " (the jobs are: " + String.join(", ", jobs) + ")");
        }
        return in(Installation.examples().resolve(job));
    }

    static Example in(Path folder) throws IOException {
        Path descriptor = folder.resolve(DESCRIPTOR);
        Problems problems = new Problems();
        RecordBinder binder = new RecordBinder(new ScalarTypes(descriptor.toUri()), problems, "key");
        Needs needs = binder.bind(
                YamlReader.read(descriptor.toString(), Files.readString(descriptor), Variables.NONE), Needs.class);
        problems.throwIfAny();
        Map<String, ExampleTopic> topics = new LinkedHashMap<>();
        requireNonNull(needs)
                .topics()
                .forEach((name, node) -> Optional.ofNullable(binder.bind(inFull(node, "values"), ExampleTopic.class))
                        .ifPresent(topic -> topics.put(name, topic)));
        List<Shown> shown = needs.show().stream()
                .flatMap(node -> Stream.ofNullable(binder.bind(inFull(node, "topic"), Shown.class)))
                .toList();
        problems.throwIfAny();
        return new Example(folder, needs, topics, shown);
    }

    /** A single value is short for a mapping with one key. */
    private static Node inFull(Node node, String key) {
        return node instanceof Node.Scalar
                ? new Node.Mapping(Map.of(key, new Node.Entry(node.location(), node)), node.location())
                : node;
    }

    public String pipeline() {
        return folder.resolve("pipeline.yaml").toString();
    }

    /** Gives the messages that it sent. */
    public List<Message> loadInto(OpenSandbox sandbox) throws IOException, SQLException {
        for (URI file : needs.config()) {
            sandbox.putConfig(Uris.fileName(file), Files.readAllBytes(LocalStorage.pathOf(file)));
        }
        if (needs.database() != null) {
            try (Connection connection = DriverManager.getConnection(sandbox.jdbcUrl());
                    Statement statement = connection.createStatement()) {
                statement.execute(Files.readString(LocalStorage.pathOf(needs.database())));
            }
        }
        return send(topics, sandbox);
    }

    /** Sends the later changes, and gives them. */
    public List<Message> continueIn(OpenSandbox sandbox) {
        return send(needs.then(), sandbox);
    }

    private static List<Message> send(Map<String, ExampleTopic> topics, OpenSandbox sandbox) {
        List<Message> messages = new ArrayList<>();
        try (LiveSurroundings surroundings = new LiveSurroundings(Map.of())) {
            Cluster cluster = surroundings.cluster(sandbox.connection());
            try (Sender sender = cluster.openSender()) {
                topics.forEach((name, topic) -> {
                    cluster.create(new TopicRequest(name, 1, null, topic.config()));
                    messages.addAll(topic.read(name, cluster.registry()));
                });
                messages.forEach(sender::send);
                sender.flush();
            }
        }
        return messages;
    }
}
