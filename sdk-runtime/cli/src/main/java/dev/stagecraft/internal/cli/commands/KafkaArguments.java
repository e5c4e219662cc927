package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.cli.bundle.Bundle;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.core.script.Script;
import dev.stagecraft.internal.core.script.ScriptSettings;
import dev.stagecraft.internal.core.storage.TextFiles;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where Kafka is, where no pipeline file does. */
final class KafkaArguments {
    @Option(
            names = "--properties",
            paramLabel = "URI",
            description = "Kafka's and the registry's properties; by default $$CONFIG_URI/kafka.properties.")
    private @Nullable String propertiesFile;

    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            description = "The brokers, in place of the properties' own.")
    private @Nullable String brokers;

    @Option(names = "--registry", paramLabel = "URL", description = "The registry, in place of the properties' own.")
    private @Nullable String registry;

    /** Adds them to some variables, as a script takes them. */
    Map<String, String> addTo(Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(variables);
        given().forEach((key, value) -> all.put(ScriptSettings.KAFKA + key, value));
        if (propertiesFile != null) {
            all.put(
                    ScriptSettings.KAFKA + "properties",
                    Workspace.locate(propertiesFile).toString());
        }
        return all;
    }

    /** @throws ConfigurationException if they would have no effect */
    void requireUseFor(String pipeline) {
        if (!addTo(Map.of()).isEmpty() && !Script.isNamed(pipeline) && !Bundle.isNamed(Workspace.locate(pipeline))) {
            throw new ConfigurationException(
                    "--bootstrap-server, --properties and --registry are for scripts; a YAML file has its own connections");
        }
    }

    KafkaConnection connection(Surroundings surroundings) {
        String configUri = System.getenv("CONFIG_URI");
        String file = propertiesFile == null && brokers == null && configUri != null
                ? configUri + "/kafka.properties"
                : propertiesFile;
        Map<String, String> properties = new HashMap<>();
        if (file != null) {
            URI uri = Workspace.locate(file);
            properties.putAll(TextFiles.properties(
                    uri, TextFiles.decode(uri, surroundings.storage().read(uri))));
        }
        properties.putAll(given());
        if (!properties.containsKey(KafkaConnection.BOOTSTRAP_SERVERS)) {
            throw new ConfigurationException(
                    "say where Kafka is, with --bootstrap-server, or --properties and a file that has bootstrap.servers");
        }
        return new KafkaConnection("kafka", surroundings.completeKafkaSettings(properties));
    }

    private Map<String, String> given() {
        Map<String, String> properties = new HashMap<>();
        Optional.ofNullable(brokers).ifPresent(value -> properties.put(KafkaConnection.BOOTSTRAP_SERVERS, value));
        Optional.ofNullable(registry).ifPresent(value -> properties.put(KafkaConnection.REGISTRY_URL, value));
        return properties;
    }
}
