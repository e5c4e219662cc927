package dev.stagecraft.internal.formats.registry;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.formats.avro.OnceCache;
import dev.stagecraft.internal.formats.avro.SubjectStrategy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Names the subjects of topics as the settings say, and asks the registry once for each where they say to. */
final class SubjectNames {
    private record Part(String topic, String role) {}

    private final RegistrySettings settings;
    private final RegistryTransport transport;
    private final OnceCache<Part, Optional<String>> associated = new OnceCache<>();

    SubjectNames(RegistrySettings settings, RegistryTransport transport) {
        this.settings = settings;
        this.transport = transport;
    }

    String of(String topic, String role, Function<SubjectStrategy, String> naming) {
        SubjectStrategy strategy = role.equals("key") ? settings.keyStrategy : settings.valueStrategy;
        if (strategy != SubjectStrategy.ASSOCIATED) {
            return naming.apply(strategy);
        }
        return associated.get(new Part(topic, role), this::ask).orElseGet(() -> {
            SubjectStrategy fallback = settings.fallbackStrategy;
            if (fallback == null) {
                throw new ConfigurationException(
                        "the registry associates no subject with the %s of the topic %s, and %s is NONE"
                                .formatted(role, topic, RegistrySettings.FALLBACK));
            }
            return naming.apply(fallback);
        });
    }

    /** Whether a message's schema may stand under a subject that its topic does not tell. */
    boolean mayNameRecords() {
        return Stream.of(settings.keyStrategy, settings.valueStrategy, settings.fallbackStrategy)
                .anyMatch(strategy -> strategy != null && strategy.namesRecords());
    }

    private Optional<String> ask(Part part) {
        RegistryResponse response = transport.call(
                "/associations/resources/%s/%s?resourceType=topic&associationType=%s"
                        .formatted(
                                HttpSchemaStore.encode(settings.clusterId),
                                HttpSchemaStore.encode(part.topic()),
                                part.role()),
                null);
        if (response.isMissing()) {
            return Optional.empty();
        }
        List<String> subjects =
                response
                        .orRefused("name the subject of the topic " + part.topic())
                        .list(RegistryResponse.ITEMS)
                        .stream()
                        .map(item -> response.field(
                                item instanceof Map<?, ?> fields ? fields : Map.of(), "subject", String.class))
                        .distinct()
                        .toList();
        if (subjects.size() > 1) {
            throw new ConfigurationException(
                    "the registry associates the subjects %s with topics named %s; say whose counts with %s"
                            .formatted(subjects, part.topic(), RegistrySettings.CLUSTER_ID));
        }
        return subjects.stream().findFirst();
    }
}
