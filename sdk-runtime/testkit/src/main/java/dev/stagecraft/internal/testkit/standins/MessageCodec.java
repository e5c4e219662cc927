package dev.stagecraft.internal.testkit.standins;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.ValueEncoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.AvroWriter;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes and reads the keys, or the values, of one topic on behalf of a test. */
public final class MessageCodec {
    private final String topic;
    private final String role;
    private final Format fallback;
    private final MemoryRegistry registry;
    private @Nullable Format format;

    MessageCodec(String topic, String role, Format fallback, MemoryRegistry registry) {
        this.topic = topic;
        this.role = role;
        this.fallback = fallback;
        this.registry = registry;
    }

    public void use(Format chosen) {
        format = chosen;
    }

    /** Takes the format that a source reads, unless the test chose one. */
    public void suggest(Format read) {
        format = requireNonNullElse(format, read);
    }

    public void register(String schema) {
        registry.register(subject(), AvroSchemas.parse(schema, new Schema.Parser()));
    }

    /** Bytes stay as they are, and so does text in a JSON format, so that a test can send a malformed message. */
    public byte @Nullable [] encode(@Nullable Object value) {
        if (value == null || value instanceof byte[]) {
            return (byte[]) value;
        }
        Format chosen = format != null ? format : registry.latest(subject()).isPresent() ? Format.AVRO : fallback;
        ValueEncoder encoder = switch (chosen) {
            case JSON, TEXT -> ValueEncoders.text();
            case INT -> ValueEncoders.int32();
            case LONG -> ValueEncoders.int64();
            case BYTES -> ValueEncoders.bytes();
            case AVRO -> avroWriter();
        };
        try {
            return encoder.encode(value);
        } catch (BadValueException e) {
            throw new ConfigurationException(
                    "cannot write the %s for the topic %s as %s: %s"
                            .formatted(role, topic, nameOf(chosen), e.getMessage()),
                    e);
        }
    }

    public @Nullable Object decode(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        Format chosen = format != null ? format : registry.schemaOf(bytes).isPresent() ? Format.AVRO : fallback;
        ValueDecoder decoder = switch (chosen) {
            case JSON -> ValueDecoders.json(DataType.JSON);
            case TEXT -> ValueDecoders.text();
            case INT -> ValueDecoders.int32();
            case LONG -> ValueDecoders.int64();
            case BYTES -> ValueDecoders.bytes();
            case AVRO ->
                ValueDecoders.avro(
                        registry.schemaOf(bytes).map(AvroSchemas::typeOf).orElse(DataType.JSON), registry, subject());
        };
        try {
            return decoder.decode(bytes.clone());
        } catch (BadValueException e) {
            throw new ConfigurationException(
                    "a %s on the topic %s is not %s: %s; give the topic's %s in the test"
                            .formatted(role, topic, nameOf(chosen), e.getMessage(), option("format")),
                    e);
        }
    }

    private ValueEncoder avroWriter() {
        RegisteredSchema latest = registry.latest(subject())
                .orElseThrow(() ->
                        new ConfigurationException("the %s on the topic %s is Avro; give the topic's %s in the test"
                                .formatted(role, topic, option("schema"))));
        return new AvroWriter(
                latest.schema(), latest.id(), WhenAbsent.FAIL, new UndeclaredFields(ExtraFields.FAIL, "the test"));
    }

    private String option(String name) {
        return role.equals("key") ? "key" + Character.toUpperCase(name.charAt(0)) + name.substring(1) : name;
    }

    private String subject() {
        return topic + "-" + role;
    }

    private static String nameOf(Format format) {
        return OptionScalars.choiceOf(format.name());
    }
}
