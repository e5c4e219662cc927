package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Resources;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.PlannedTopic;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import java.util.Optional;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Finds the Avro schemas of a {@code kafka} source before the run. */
final class TopicSchemas {
    private final KafkaSourceOptions options;
    private final TopicNames topics;
    private final Cluster cluster;
    private final Resources resources;
    private final @Nullable PlannedTopic fed;

    /** @param fed the topic, if an earlier step writes it. What that is going to register need not be there yet. */
    TopicSchemas(KafkaSourceOptions options, Cluster cluster, Resources resources, @Nullable PlannedTopic fed) {
        this.options = options;
        this.topics = TopicNames.of(options);
        this.cluster = cluster;
        this.resources = resources;
        this.fed = fed;
    }

    Cluster cluster() {
        return cluster;
    }

    /** That of the option {@code schema}, which messages then do not name. */
    Optional<Schema> ofFile() {
        return Optional.ofNullable(options.schema()).map(file -> {
            String text = resources.text(file);
            try {
                return AvroSchemas.parse(text);
            } catch (ConfigurationException e) {
                throw new ConfigurationException(Uris.show(file) + ": " + e.getMessage(), e);
            }
        });
    }

    /** Empty only where the source declares its spec. */
    Optional<Schema> ofValues() {
        String named = options.subject();
        String subject = named != null ? named : subjectOfTheTopic("value");
        Optional<Schema> latest = latest(subject, "value");
        if (latest.isEmpty() && named != null) {
            throw new ConfigurationException("the registry has no subject \"" + subject + "\"");
        }
        if (latest.isEmpty() && options.spec() == null) {
            throw unregistered(subject, "\"spec\" or \"subject\"");
        }
        return latest;
    }

    Optional<Schema> ofKeys() {
        return latest(subjectOfTheTopic("key"), "key");
    }

    ConfigurationException keysAreUnregistered() {
        return unregistered(subjectOfTheTopic("key"), "\"keyType\"");
    }

    /** Under a pattern, a subject that is named gives the spec and the context, and each topic still has its own. */
    String subjectOfValues(String topic) {
        String named = options.subject();
        if (named != null && topics.pattern() == null) {
            return named;
        }
        String context = named != null && named.startsWith(":.") ? named.substring(0, named.indexOf(':', 1) + 1) : "";
        return context + cluster.registry().subjectOf(topic, "value", null);
    }

    String subjectOfKeys(String topic) {
        return cluster.registry().subjectOf(topic, "key", null);
    }

    /** Null for a pattern. */
    private @Nullable String subjectOfTheTopic(String role) {
        return topics.pattern() != null ? null : cluster.registry().subjectOf(topics.text(), role, null);
    }

    private Optional<Schema> latest(@Nullable String subject, String role) {
        return Optional.ofNullable(subject)
                .flatMap(cluster.registry()::latest)
                .map(RegisteredSchema::schema)
                .or(() -> fed == null ? Optional.empty() : fed.schemaOf(role));
    }

    private static ConfigurationException unregistered(@Nullable String subject, String option) {
        return new ConfigurationException(
                subject == null
                        ? "the topics of a pattern may differ in their schemas, so give the option " + option
                        : "the registry has no subject \"" + subject + "\"; register its schema, or give the option "
                                + option);
    }
}
