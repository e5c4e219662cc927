package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Where Avro schemas are kept. It is thread-safe. Every method throws {@link TransientException} while the registry is
 * down, and {@link ConfigurationException} when it refuses.
 */
public interface SchemaRegistry {
    /** The schema's id under a subject, where it is added if need be. */
    int register(String subject, Schema schema);

    /**
     * The schema that a message names.
     *
     * @throws BadValueException if no Avro schema has this id
     */
    Schema byId(int id, String subject);

    /** The subject's newest schema; empty for an unknown subject. */
    Optional<RegisteredSchema> latest(String subject);

    /** Why {@link #register} would be refused, as far as the registry can tell. It writes nothing. */
    List<String> incompatibilities(String subject, Schema schema);

    /**
     * The schema that a message names by its GUID.
     *
     * @throws BadValueException if no Avro schema has it
     */
    default Schema byGuid(UUID guid, String subject) {
        throw new BadValueException("the message names schema " + guid + ", which the registry does not have");
    }

    /** See {@link SubjectStrategy#subjectOf}. */
    default String subjectOf(String topic, String role, @Nullable Schema schema) {
        return SubjectStrategy.TOPIC.subjectOf(topic, role, schema);
    }

    /** The schema that the settings say to write under a subject, in place of the writer's own. */
    default Optional<RegisteredSchema> pinned(String subject) {
        return Optional.empty();
    }

    /** The schema's GUID, if the settings say to name the schemas of keys or of values in a header. */
    default Optional<UUID> guidForHeader(String role, int id, String subject) {
        return Optional.empty();
    }

    /** The same registry, for schemas in other languages. */
    SchemaStore store();
}
