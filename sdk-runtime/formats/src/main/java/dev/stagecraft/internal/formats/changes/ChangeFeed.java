package dev.stagecraft.internal.formats.changes;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.avro.AvroPayloads;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.connect.Payload;
import dev.stagecraft.internal.formats.values.ConversionRules;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one feed of changes: who writes them, and how they are read.
 *
 * @param values null for JSON
 */
public record ChangeFeed(Product product, Payload.@Nullable Reader values, Payload.Reader keys) {
    /** What captures the changes. */
    public enum Product {
        DEBEZIUM,
        GOLDENGATE;

        /** By the name of a format's constant, such as {@code DEBEZIUM_AVRO}; null for one that holds no changes. */
        public static @Nullable Product ofFormat(String constant) {
            return Arrays.stream(values())
                    .filter(product -> constant.startsWith(product.name()))
                    .findFirst()
                    .orElse(null);
        }
    }

    public static ChangeFeed json(Product product) {
        return new ChangeFeed(product, null, Payload::ofJson);
    }

    /** Avro of one schema that its messages do not name. */
    public static ChangeFeed avro(Product product, Schema schema) {
        Payload.Reader bare = AvroPayloads.bare(schema);
        return new ChangeFeed(
                product, product == Product.GOLDENGATE ? new GoldenGateWrapper(schema, bare) : bare, Payload::ofJson);
    }

    /** Avro in Confluent's wire format. A connector may have another converter for its keys. */
    public static ChangeFeed avro(Product product, SchemaRegistry registry, String subject, String keySubject) {
        Payload.Reader keys = AvroPayloads.framed(registry, keySubject);
        return new ChangeFeed(
                product,
                AvroPayloads.framed(registry, subject),
                key -> key.length > 0 && key[0] == '{' ? Payload.ofJson(key) : keys.read(key));
    }

    public RowDecoder decoder(EventSpec spec, ConversionRules rules, ChangeOptions options) {
        return product == Product.DEBEZIUM
                ? new DebeziumDecoder(this, spec, rules, options)
                : new GoldenGateDecoder(this, spec, rules, options);
    }

    Payload read(byte[] message) {
        return values == null ? Payload.ofJson(message) : values.read(message);
    }
}
