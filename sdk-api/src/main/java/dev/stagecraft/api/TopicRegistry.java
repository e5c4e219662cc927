package dev.stagecraft.api;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The schemas of one topic's keys or values, and Confluent's wire format around them. It follows the step's {@code subject}
 * and the connection's settings, as Avro does. The host implements this interface, and it may grow.
 */
public interface TopicRegistry {
    /** The subject's newest schema, or null if it has none. */
    @Nullable
    RegistrySchema latest();

    /**
     * A reader that takes the schema's id off each message, and hands the rest to that schema's reader.
     *
     * @param compile called once for each schema that a message names
     */
    Codec.Reader reader(Function<RegistrySchema, Codec.Reader> compile);

    /**
     * A writer that puts the schema's id before each message. The schema is the one that the step or the connection says
     * to take from the registry. Otherwise it is the format's own, which is registered with its references, or before the run only checked.
     *
     * @param own gives the format's own schema. It is called with null, for the record's name, and again with the
     *     subject's newest schema if there is one, for a format whose next version must build on it.
     */
    Codec.Writer writer(
            Function<@Nullable RegistrySchema, RegistrySchema> own, Function<RegistrySchema, Codec.Writer> compile);
}
