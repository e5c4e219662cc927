package dev.stagecraft.internal.core.script;

import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.ScalarSource;
import dev.stagecraft.internal.core.yaml.Variables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@code SET} gives: all of a pipeline file but its steps. */
public final class ScriptSettings {
    /** The variables by which the command line says where Kafka is. Each is this, and a key of the connection. */
    public static final String KAFKA = "kafka.";

    private static final String CONFIG_URI = "CONFIG_URI";
    private static final String PROPERTIES = "properties";

    /** Each with the dots that part keys in the file. What follows it is one key. */
    private static final Pattern OWN = Pattern.compile(
            "(connections\\.[^.]+|settings\\.streams|settings\\.newTopics\\.config|settings\\.newTopics|settings|onError)\\.(.+)");

    private static final Pattern OF_A_TOPIC = Pattern.compile(
            "topic\\.(.+?)\\.(partitions|replication|cleanup\\.policy|retention\\.ms|retention\\.bytes)");
    private static final Map<String, String> THEIRS = Map.of(
            "auto.offset.reset", "settings.start",
            "num.stream.threads", "settings.threads",
            "defaults.topic.autocreate", "settings.createTopics",
            "defaults.topic.partitions", "settings.newTopics.partitions",
            "defaults.topic.replication", "settings.newTopics.replicationFactor",
            "dead.letter.queue", "onError.deadLetter");

    private final Variables variables;
    private final Map<String, Object> document = new LinkedHashMap<>();
    private final List<Node> plugins = new ArrayList<>();
    private final Map<String, Map<String, Object>> newTopics = new HashMap<>();
    private @Nullable Location needsDeadLetters;

    ScriptSettings(String name, Variables variables) {
        this.variables = variables;
        document.put("version", 2);
        document.put("name", name);
    }

    void set(String given, Node.Scalar value) {
        String key = THEIRS.getOrDefault(
                given.replaceFirst("^ksql\\.streams\\.", ""), given.replaceFirst("^ksql\\.streams\\.", ""));
        String word = value.text().toLowerCase(Locale.ROOT);
        Matcher own = OWN.matcher(key);
        Matcher ofATopic = OF_A_TOPIC.matcher(key);
        if (key.equals("name") || key.equals("onError")) {
            document.put(key, value);
        } else if (key.equals("plugins")) {
            plugins.add(value);
            document.put(key, plugins);
        } else if (own.matches()) {
            at(document, own.group(1).split("\\.", -1)).put(own.group(2), value);
        } else if (ofATopic.matches()) {
            Map<String, Object> topic = newTopics.computeIfAbsent(ofATopic.group(1), unused -> new LinkedHashMap<>());
            String option = ofATopic.group(2);
            (option.contains(".") ? at(topic, "config") : topic)
                    .put(option.equals("replication") ? "replicationFactor" : option, value);
        } else if (key.startsWith("defaults.topic.")) {
            set("settings.newTopics.config." + key.substring("defaults.topic.".length()), value);
        } else if (key.equals("commit.interval.ms")) {
            set("settings.commitInterval", changed(value, value.text() + "ms"));
        } else if (key.equals("processing.guarantee")) {
            set(
                    "settings.guarantee",
                    changed(value, word.replaceFirst("_v2$", "").replace('_', '-')));
        } else if (key.equals("error.policy") && word.equals("dlq")) {
            needsDeadLetters = value.location();
        } else if (key.equals("error.policy")) {
            set(
                    "onError",
                    changed(
                            value,
                            Map.of("continue", "skip", "terminate", "fail").getOrDefault(word, word)));
        } else if (key.contains(".") && !key.matches("(ksql|rocksdb|topic)\\..*")) {
            set("settings.streams." + key, value);
        } else {
            throw ProblemsException.at(
                    value.location(),
                    "there is no setting \"" + given
                            + "\" here; there are name, plugins, dialect, onError, connections.NAME.KEY, settings.NAME, and the properties of Kafka Streams");
        }
    }

    private static Node.Scalar changed(Node.Scalar value, String text) {
        return new Node.Scalar(text, false, value.location());
    }

    @SuppressWarnings("unchecked") // Every map here is one that this has made.
    private static Map<String, Object> at(Map<String, Object> root, String... path) {
        Map<String, Object> inner = root;
        for (String key : path) {
            inner = (Map<String, Object>) inner.compute(
                    key, (unused, value) -> value instanceof Map<?, ?> ? value : new LinkedHashMap<String, Object>());
        }
        return inner;
    }

    /** What {@code SET} has said of one topic that is written. */
    Map<String, Object> newTopic(String topic) {
        return newTopics.getOrDefault(topic, Map.of());
    }

    /** @param needsKafka whether to find a connection to it, should {@code SET} have given none */
    Map<String, Object> document(boolean needsKafka, Location location) {
        if (needsDeadLetters != null && !(document.get("onError") instanceof Map<?, ?>)) {
            throw ProblemsException.at(
                    needsDeadLetters, "the policy dlq needs a topic; add SET dead.letter.queue = 'topic';");
        }
        Map<String, Object> all = new LinkedHashMap<>(document);
        if (needsKafka || document.get("onError") instanceof Map<?, ?>) {
            Map<String, Object> connections = new LinkedHashMap<>(at(all, "connections"));
            connections.put("kafka", kafka(new LinkedHashMap<>(at(connections, "kafka")), location));
            all.put("connections", connections);
        }
        return all;
    }

    private Map<String, Object> kafka(Map<String, Object> connection, Location location) {
        for (String key : List.of(PROPERTIES, KafkaConnection.BOOTSTRAP_SERVERS, KafkaConnection.REGISTRY_URL)) {
            variables.find(KAFKA + key).ifPresent(value -> connection.put(key, value));
        }
        if (!connection.containsKey(PROPERTIES) && !connection.containsKey(KafkaConnection.BOOTSTRAP_SERVERS)) {
            String file = "${" + CONFIG_URI + "}/kafka.properties";
            String found = variables.replace(file, missing -> {
                throw ProblemsException.at(
                        location,
                        "say where Kafka is, with --bootstrap-server, --properties, the variable CONFIG_URI, or SET connections.kafka.bootstrap.servers = '...';");
            });
            connection.put(PROPERTIES, new Node.Scalar(found, false, location, new ScalarSource("", file, variables)));
        }
        return connection;
    }
}
