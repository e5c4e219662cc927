package dev.stagecraft.api;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** What a {@link Codec} is told about one use of its format. The host implements this interface, and it may grow. */
public interface FormatContext {
    /** The topic's name. */
    String topic();

    /** Whether the format is for keys, and not for values. */
    boolean isKey();

    /** The options, as the record that {@link FormatPlugin#options} names. */
    <T extends Record> T options(Class<T> type);

    /** What the step's option {@code schema} or {@code keySchema} names, if anything. */
    @Nullable
    URI schemaFile();

    /** Reads files by URI. */
    Resources resources();

    /** A converter to the given type by the common rules, which applies the step's {@code extraFields}. Keep it for reuse. */
    Converter converter(DataType target);

    /**
     * The connection's schema registry.
     *
     * @param schemaType the registry's word for the format's schemas, such as {@code PROTOBUF}
     * @throws ConfigurationException if the connection names no registry
     */
    TopicRegistry registry(String schemaType);
}
