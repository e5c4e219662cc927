package dev.stagecraft.internal.connections;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** A connection's properties as Kafka's clients get them. */
public final class ClientSettings {
    /** What the host decides for itself, though a file that other programs share may set it. */
    private static final Set<String> OURS = Set.of(
            "key.serializer",
            "value.serializer",
            "key.deserializer",
            "value.deserializer",
            "transactional.id",
            "acks",
            "retries",
            "max.in.flight.requests.per.connection",
            "group.id",
            "group.instance.id",
            "enable.auto.commit",
            "isolation.level",
            "application.id");

    private static final List<String> REGISTRY_FAMILIES =
            List.of("schema.registry.", "basic.auth.", "bearer.auth.", "request.header.");

    /** The topic's own limit is the one that should count, and a dead letter is larger than its record. */
    private static final int MAX_REQUEST_BYTES = 16 * 1024 * 1024;

    private ClientSettings() {}

    static Set<String> names() {
        Set<String> names = new HashSet<>(ProducerConfig.configNames());
        names.addAll(ConsumerConfig.configNames());
        names.addAll(AdminClientConfig.configNames());
        return names;
    }

    /** Whether a client or the registry reads this setting. */
    static boolean isUsed(String name) {
        return !OURS.contains(name) && (names().contains(name) || isTheRegistrys(name));
    }

    private static boolean isTheRegistrys(String name) {
        return REGISTRY_FAMILIES.stream().anyMatch(name::startsWith);
    }

    /** What every client gets. The result may be changed. */
    public static Map<String, Object> common(KafkaConnection connection) {
        Map<String, Object> settings = new HashMap<>(connection.properties());
        settings.keySet()
                .removeIf(name -> OURS.contains(name) || isTheRegistrys(name) || ConfigProviders.isOwnSetting(name));
        // Kafka's fixed buffers of 64 and 128 KiB take many reads for one fetch; the system sizes them to the link.
        settings.putIfAbsent(CommonClientConfigs.RECEIVE_BUFFER_CONFIG, "-1");
        settings.putIfAbsent(CommonClientConfigs.SEND_BUFFER_CONFIG, "-1");
        return settings;
    }

    /** The same, with our defaults for producing. */
    public static Map<String, Object> producing(KafkaConnection connection) {
        Map<String, Object> settings = common(connection);
        settings.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, Integer.toString(128 * 1024));
        settings.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.toString(MAX_REQUEST_BYTES));
        if (String.valueOf(settings.get(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG))
                .strip()
                .equalsIgnoreCase("false")) {
            // Or a message that is tried again could overtake a later one.
            settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1");
        }
        return settings;
    }

    static int maxRequestBytes(KafkaConnection connection) {
        String text = String.valueOf(producing(connection).get(ProducerConfig.MAX_REQUEST_SIZE_CONFIG));
        try {
            return OptionScalars.toInt(text);
        } catch (ConfigurationException e) {
            throw new ConfigurationException(ProducerConfig.MAX_REQUEST_SIZE_CONFIG + ": " + e.getMessage(), e);
        }
    }
}
