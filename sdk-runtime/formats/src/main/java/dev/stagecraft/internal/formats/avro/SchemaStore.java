package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.RegistrySchema;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** A registry as it holds schemas of any language: as text. It is thread-safe, and fails as {@link SchemaRegistry} does. */
public interface SchemaStore {
    String AVRO = "AVRO";

    /** @param type the registry's word for the schema's language */
    record Stored(int id, String type, RegistrySchema schema) {
        /** This, for a message that names it. */
        public Stored readAs(String wanted) {
            if (!type.equals(wanted)) {
                throw new BadValueException("the message names schema id " + id + ", which" + otherThan(wanted));
            }
            return this;
        }

        /** This, for a step that names its subject. */
        public Stored usedAs(String wanted, String subject) {
            if (!type.equals(wanted)) {
                throw new ConfigurationException("the schema of " + subject + otherThan(wanted));
            }
            return this;
        }

        private String otherThan(String wanted) {
            return " is " + type + " and not " + wanted + "; choose its format, such as avro, protobuf or json-schema";
        }
    }

    /** The message for {@link #incompatibilities}; empty if there are none. */
    static Optional<String> refusalOf(String subject, List<String> incompatibilities) {
        return incompatibilities.isEmpty()
                ? Optional.empty()
                : Optional.of("the registry would refuse the schema for \"" + subject + "\":\n"
                        + String.join("\n", incompatibilities));
    }

    /** The schema's id under a subject, where it and its references are added if need be. */
    int register(String subject, String type, RegistrySchema schema);

    /** Why {@link #register} would be refused, as far as the registry can tell. It writes nothing. */
    List<String> incompatibilities(String subject, String type, RegistrySchema schema);

    /** @throws BadValueException if no schema has this id */
    Stored byId(int id, String subject);

    /** @throws BadValueException if no schema has this GUID */
    default Stored byGuid(UUID guid, String subject) {
        throw new BadValueException("the message names schema " + guid + ", which the registry does not have");
    }

    /** The subject's newest schema; empty for an unknown subject. */
    Optional<Stored> latest(String subject);

    /** The schema that the settings say to write under a subject, in place of the writer's own. */
    default Optional<Stored> pinned(String subject) {
        return Optional.empty();
    }

    /** @param naming gives the subject by the strategy of the settings, unless the registry names it itself */
    default String subjectOf(String topic, String role, Function<SubjectStrategy, String> naming) {
        return naming.apply(SubjectStrategy.TOPIC);
    }

    /** Whether the settings say to name the schemas of keys or of values in a header. */
    default boolean namesSchemaInHeader(String role) {
        return false;
    }
}
