package dev.stagecraft.internal.testkit;

import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Variables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/**
 * Spares a test what only real servers need. A connection's settings whose variable or properties file the test does
 * not give are left out; those that it gives still count, since some choose a serializer.
 */
final class StandInConnections {
    static final String ADDRESS = "in-memory";

    private static final String CONNECTIONS = "connections";
    private static final String PROPERTIES_FILE = "properties";
    private static final String DATABASE_URL = "url";
    private static final Pattern WITHOUT_DEFAULT = Pattern.compile("\\$\\{([\\w.-]+)}");

    private StandInConnections() {}

    /** The variables that nothing but a connection needs, in a pipeline whose variables are not replaced yet. */
    static Set<String> ownVariables(Node pipeline) {
        Set<String> own = new HashSet<>();
        Set<String> others = new HashSet<>();
        pipeline.flatten()
                .forEach((path, text) -> WITHOUT_DEFAULT
                        .matcher(text)
                        .results()
                        .forEach(reference ->
                                (path.startsWith(CONNECTIONS + ".") ? own : others).add(reference.group(1))));
        own.removeAll(others);
        return own;
    }

    static Node withoutUnsetVariables(Node pipeline, Variables given) {
        return mapValues(
                pipeline,
                (key, value) -> key.equals(CONNECTIONS)
                        ? mapValues(
                                value,
                                (name, connection) -> without(connection, (setting, text) -> isUnset(text, given)))
                        : value);
    }

    static PipelineDefinition withoutMissingFiles(PipelineDefinition pipeline, Storage storage) {
        Map<String, Node> connections = new LinkedHashMap<>(pipeline.connections());
        connections.replaceAll((name, connection) -> without(
                connection,
                (setting, file) -> setting.equals(PROPERTIES_FILE)
                        && storage.find(pipeline.base().resolve(OptionScalars.toUri(file.text())))
                                .isEmpty()));
        return new PipelineDefinition(
                pipeline.name(),
                pipeline.base(),
                pipeline.plugins(),
                connections,
                pipeline.settings(),
                pipeline.steps(),
                pipeline.node());
    }

    private static boolean isUnset(Node.Scalar value, Variables given) {
        List<String> missing = new ArrayList<>();
        given.replace(value.written(), missing::add);
        return !missing.isEmpty();
    }

    /** An address that goes is replaced, as it tells a database from a cluster. */
    private static Node without(Node connection, BiPredicate<String, Node.Scalar> isLacking) {
        if (!(connection instanceof Node.Mapping settings)) {
            return connection;
        }
        Map<String, Node.Entry> kept = new LinkedHashMap<>(settings.entries());
        settings.entries().forEach((key, entry) -> {
            if (entry.value() instanceof Node.Scalar value && isLacking.test(key, value)) {
                kept.remove(key);
                if (key.equals(DATABASE_URL)) {
                    kept.put(key, withText(entry, "jdbc:" + ADDRESS));
                } else if (key.equals(PROPERTIES_FILE) || key.equals(KafkaConnection.BOOTSTRAP_SERVERS)) {
                    kept.put(KafkaConnection.BOOTSTRAP_SERVERS, withText(entry, ADDRESS));
                }
            }
        });
        return new Node.Mapping(kept, connection.location());
    }

    private static Node.Entry withText(Node.Entry entry, String text) {
        return new Node.Entry(entry.keyLocation(), Node.of(text, entry.value().location()));
    }

    private static Node mapValues(Node node, BiFunction<String, Node, Node> change) {
        if (!(node instanceof Node.Mapping mapping)) {
            return node;
        }
        Map<String, Node.Entry> entries = new LinkedHashMap<>(mapping.entries());
        entries.replaceAll((key, entry) -> new Node.Entry(entry.keyLocation(), change.apply(key, entry.value())));
        return new Node.Mapping(entries, node.location());
    }
}
