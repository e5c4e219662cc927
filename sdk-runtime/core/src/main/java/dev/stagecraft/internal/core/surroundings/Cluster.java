package dev.stagecraft.internal.core.surroundings;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A Kafka cluster and its registry. A cluster that is down is a {@link TransientException}, and one that refuses us a
 * {@link ConfigurationException}.
 */
public interface Cluster {
    /** What the topic accepts, or empty if it does not exist. */
    Optional<TopicLimits> describe(String topic);

    Set<String> topics();

    /** In order. */
    default List<String> topicsMatching(Pattern pattern) {
        return topics().stream().filter(pattern.asMatchPredicate()).sorted().toList();
    }

    /** @param advice added to the message if the topic does not exist */
    default TopicLimits require(String topic, String advice) {
        return describe(TopicRequest.checkName(topic))
                .orElseThrow(() -> new ConfigurationException(Names.unknown("topic", topic, topics()) + advice));
    }

    /** Creates the topic unless it exists. */
    TopicLimits create(TopicRequest request);

    SchemaRegistry registry();

    /** The operator's own serializer for "key" or "value", where one is named and can run. */
    default Optional<PartSerializer> serializer(String role) {
        return Optional.empty();
    }

    /** A share of the pooled producer for this configuration. */
    Sender openSender();

    /** The same, with a producer that tries a message for at least so long. */
    default Sender openSender(Duration patience) {
        return openSender();
    }
}
