package dev.stagecraft.api;

import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes a {@link Publisher}. Null stands for the default everywhere, so options can be handed on as they are. The
 * host implements this interface, and it may grow.
 */
public interface PublisherBuilder {
    /** The Kafka connection's name. By default, the only one, or the one that the pipeline reads. */
    PublisherBuilder connection(@Nullable String name);

    /** The value's format. By default, Avro where there is a schema or a subject, and otherwise JSON. */
    default PublisherBuilder format(@Nullable Format format) {
        return format((FormatChoice) format);
    }

    /** The same, for a format that may be a plugin's. */
    PublisherBuilder format(@Nullable FormatChoice format);

    /** The file of the value's schema. Without it or a subject, a schema is derived from the spec. */
    PublisherBuilder schema(@Nullable URI schema);

    /** The registry subject whose latest schema the value is written with. */
    PublisherBuilder subject(@Nullable String subject);

    /** What {@link Publisher#send} sends as the value. By default, all attributes. */
    PublisherBuilder value(@Nullable Expression value);

    /** What {@link Publisher#send} sends as the key. By default, the event's key. */
    PublisherBuilder key(@Nullable Expression key);

    /**
     * The key's format. By default a key that nobody touched keeps its bytes, a string, int, long or bytes key has the
     * format of its type, and any other is Avro if the value is, and otherwise JSON.
     */
    default PublisherBuilder keyFormat(@Nullable Format format) {
        return keyFormat((FormatChoice) format);
    }

    /** The same, for a format that may be a plugin's. */
    PublisherBuilder keyFormat(@Nullable FormatChoice format);

    /** The file of the key's schema. */
    PublisherBuilder keySchema(@Nullable URI schema);

    /** What to write for an absent attribute. By default, {@link WhenAbsent#FAIL}. */
    PublisherBuilder whenAbsent(@Nullable WhenAbsent choice);

    /** What to do with attributes that the Avro schema lacks. By default, {@link ExtraFields#WARN}. */
    PublisherBuilder extraFields(@Nullable ExtraFields choice);

    /** Whether a missing topic is created, as it is by default. */
    PublisherBuilder createTopic(boolean create);

    /** The partitions of a topic that is created. By default, the broker's setting. */
    PublisherBuilder partitions(@Nullable Integer partitions);

    /** The replication factor of a topic that is created. By default, the broker's setting. */
    PublisherBuilder replicationFactor(@Nullable Integer replicas);

    /** The settings of a topic that is created, such as {@code cleanup.policy}. */
    PublisherBuilder topicConfig(Map<String, String> config);

    /**
     * Makes the publisher. In {@link EventProcessor#plan} this only checks it against the input, the cluster and the
     * registry and reports problems, and the result cannot send.
     *
     * @throws ConfigurationException at work, if it could never send
     * @throws TransientException if the cluster, the registry or the schema's file system is down
     */
    Publisher build();

    /**
     * Like {@link #build()}, for messages that the stage puts together itself. {@link #key} and {@link #value} do not
     * apply.
     *
     * @param valueType {@link DataType#JSON} takes any maps and lists, and leaves the checking to the schema
     */
    ValuePublisher build(DataType keyType, DataType valueType);
}
