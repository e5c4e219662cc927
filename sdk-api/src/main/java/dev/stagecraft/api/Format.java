package dev.stagecraft.api;

import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.util.Map;

/** How a key or a value is written in a Kafka message. More formats may be added. */
public enum Format implements FormatChoice {
    /** Compact JSON in UTF-8. */
    JSON,
    /** Avro in Confluent's wire format, with its schema in the registry. */
    AVRO,
    /** UTF-8 text. */
    TEXT,
    /** Four big-endian bytes. */
    INT,
    /** Eight big-endian bytes. */
    LONG,
    /** The bytes as they are. */
    BYTES;

    @Override
    public String getName() {
        return OptionScalars.choiceOf(name());
    }

    @Override
    public Map<String, String> getOptions() {
        return Map.of();
    }
}
