package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.api.Resources;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.surroundings.DatabaseConnection;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads {@code connections:}. An entry with a {@code url} is a database, and any other is a Kafka cluster. */
public final class ConnectionReader {
    private static final String PROPERTIES_FILE = "properties";
    /** Families of settings that the registry client or a client's own plugins read. */
    private static final List<String> OPEN_FAMILIES = List.of(
            "schema.registry.",
            "basic.auth.",
            "bearer.auth.",
            "auto.register.",
            "use.",
            "normalize.",
            "http.",
            "max.retries",
            "retries.",
            "request.header.",
            "config.providers",
            "sasl.",
            "ssl.",
            "key.",
            "value.",
            "avro.");

    private final ScalarTypes scalars;
    private final URI base;
    private final Resources resources;
    private final Surroundings surroundings;

    public ConnectionReader(URI base, Resources resources, Surroundings surroundings) {
        this.scalars = new ScalarTypes(base);
        this.base = base;
        this.resources = resources;
        this.surroundings = surroundings;
    }

    public Connections read(Map<String, Node> nodes, Problems problems) {
        Map<String, Optional<KafkaConnection>> clusters = new LinkedHashMap<>();
        Map<String, Optional<DatabaseConnection>> databases = new LinkedHashMap<>();
        nodes.forEach((name, node) -> {
            Problems own = problems.about("connection", name);
            RecordBinder binder = new RecordBinder(scalars, own, "key");
            Map<String, String> flat = node.flatten();
            if (flat.containsKey("url") || flat.values().stream().anyMatch(value -> value.startsWith("jdbc:"))) {
                databases.put(name, Optional.ofNullable(binder.bind(node, DatabaseConnection.class)));
            } else {
                Map<String, String> inline = binder.bindEach(node, String.class);
                clusters.put(name, Optional.ofNullable(inline == null ? null : kafka(name, inline, node, own)));
            }
        });
        return new Connections(clusters, databases);
    }

    private @Nullable KafkaConnection kafka(String name, Map<String, String> inline, Node node, Problems problems) {
        int before = problems.count();
        Map<String, String> properties = new TreeMap<>();
        String file = inline.get(PROPERTIES_FILE);
        if (file != null) {
            Map<String, String> read = problems.attempt(
                    node.locate(PROPERTIES_FILE), () -> resources.properties(base.resolve(OptionScalars.toUri(file))));
            properties.putAll(read == null ? Map.of() : read);
        }
        inline.forEach((key, value) -> {
            if (!key.equals(PROPERTIES_FILE)) {
                checkSettingName(key, node, problems);
                properties.put(key, value);
            }
        });
        if (problems.count() == before
                && properties
                        .getOrDefault(KafkaConnection.BOOTSTRAP_SERVERS, "")
                        .isBlank()) {
            problems.add(
                    node.location(),
                    "expected \"bootstrap.servers\" for Kafka, here or in its properties file, or \"url\" for a database"
                            + Names.nearest(KafkaConnection.BOOTSTRAP_SERVERS, properties.keySet())
                                    .map(near -> "; found \"" + near + "\"")
                                    .orElse(""));
        }
        return problems.count() > before
                ? null
                : problems.attempt(
                        node.location(),
                        () -> new KafkaConnection(
                                name, surroundings.completeKafkaSettings(Collections.unmodifiableMap(properties))));
    }

    /** Only keys in the pipeline file are checked: a properties file is often shared with other programs. */
    private void checkSettingName(String key, Node node, Problems problems) {
        Set<String> kafkaSettings = surroundings.kafkaSettingNames();
        if (!kafkaSettings.isEmpty()
                && !kafkaSettings.contains(key)
                && OPEN_FAMILIES.stream().noneMatch(key::startsWith)) {
            List<String> known = new ArrayList<>(List.of(PROPERTIES_FILE, KafkaConnection.REGISTRY_URL));
            known.addAll(new TreeSet<>(kafkaSettings));
            problems.add(
                    node.locate(key),
                    Names.unknown("Kafka setting", key, known)
                            + "\nsettings that only a client's plugin knows go in the properties file");
        }
    }
}
