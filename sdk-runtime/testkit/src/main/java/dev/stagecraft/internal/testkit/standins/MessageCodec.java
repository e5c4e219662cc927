package dev.stagecraft.internal.testkit.standins;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.core.codecs.FormatUse;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.ValueEncoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.AvroWriter;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.net.URI;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes and reads the keys, or the values, of one topic on behalf of a test. */
public final class MessageCodec {
    /** What a source expects, from which a plugin's format can make a schema where the test gives none. */
    public record Reading(
            FormatChoice format, DataType type, @Nullable URI schemaFile) {}

    private final String topic;
    private final String role;
    private final Format fallback;
    private final MemoryRegistry registry;
    private final PluginFormats plugins;
    private @Nullable FormatChoice format;
    private @Nullable Reading reading;

    MessageCodec(String topic, String role, Format fallback, MemoryRegistry registry, PluginFormats plugins) {
        this.topic = topic;
        this.role = role;
        this.fallback = fallback;
        this.registry = registry;
        this.plugins = plugins;
    }

    public void use(FormatChoice chosen) {
        format = chosen;
    }

    /** Takes the format that a source reads, unless the test chose one. */
    public void suggest(Reading read) {
        format = requireNonNullElse(format, read.format());
        reading = read;
    }

    /**
     * The schema is Avro, unless a plugin's format has been chosen.
     *
     * @param file where the text is from, if from a file
     */
    public void register(String schema, @Nullable URI file) {
        FormatChoice chosen = format;
        if (chosen == null || chosen instanceof Format) {
            registry.register(subject(), avroOf(schema));
            return;
        }
        FormatUse use = plugins.useOn(topic, role, file != null ? file : plugins.fileOf(schema, subject()), null);
        // Opening a writer registers its schema.
        plugins.whenKnown(() -> plugins.get(chosen).encoder(use, DataType.JSON, WhenAbsent.FAIL));
    }

    /** Bytes stay as they are, and so does text in a JSON format, so that a test can send a malformed message. */
    public byte @Nullable [] encode(@Nullable Object value) {
        if (value == null || value instanceof byte[]) {
            return (byte[]) value;
        }
        FormatChoice chosen =
                format != null ? format : registry.latest(subject()).isPresent() ? Format.AVRO : fallback;
        ValueEncoder encoder = chosen instanceof Format builtIn ? encoderOf(builtIn) : pluginWriter(chosen);
        try {
            return encoder.encode(value);
        } catch (BadValueException e) {
            throw new ConfigurationException(
                    "cannot write the %s for the topic %s as %s: %s"
                            .formatted(role, topic, chosen.getName(), e.getMessage()),
                    e);
        }
    }

    public @Nullable Object decode(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        FormatChoice chosen = format != null
                ? format
                : registry.schemaOf(bytes).isPresent()
                        ? Format.AVRO
                        : registry.store()
                                .typeOf(bytes)
                                .map(PluginFormat::forSchemaType)
                                .orElse(fallback);
        ValueDecoder decoder = chosen instanceof Format builtIn
                ? decoderOf(builtIn, bytes)
                : plugins.get(chosen).decoder(plugins.useOn(topic, role, null, null), DataType.JSON);
        try {
            return decoder.decode(bytes.clone());
        } catch (BadValueException e) {
            throw new ConfigurationException(
                    "a %s on the topic %s is not %s: %s; give the topic's %s in the test"
                            .formatted(role, topic, chosen.getName(), e.getMessage(), option("format")),
                    e);
        }
    }

    private ValueEncoder encoderOf(Format builtIn) {
        return switch (builtIn) {
            case JSON, TEXT -> ValueEncoders.text();
            case INT -> ValueEncoders.int32();
            case LONG -> ValueEncoders.int64();
            case BYTES -> ValueEncoders.bytes();
            case AVRO -> avroWriter();
        };
    }

    private ValueDecoder decoderOf(Format builtIn, byte[] bytes) {
        return switch (builtIn) {
            case JSON -> ValueDecoders.json(DataType.JSON);
            case TEXT -> ValueDecoders.text();
            case INT -> ValueDecoders.int32();
            case LONG -> ValueDecoders.int64();
            case BYTES -> ValueDecoders.bytes();
            case AVRO ->
                ValueDecoders.avro(
                        registry.schemaOf(bytes).map(AvroSchemas::typeOf).orElse(DataType.JSON), registry, subject());
        };
    }

    private ValueEncoder pluginWriter(FormatChoice chosen) {
        Reading read = requireNonNullElse(reading, new Reading(chosen, DataType.JSON, null));
        FormatUse use = plugins.useOn(topic, role, read.schemaFile(), null).asRegistered();
        ValueEncoder encoder = plugins.get(chosen).encoder(use, read.type(), WhenAbsent.FAIL);
        // A format that takes any JSON would take JSON text for a string.
        return value -> encoder.encode(
                value instanceof String text && read.type().getKind() == DataType.Kind.STRUCT
                        ? requireNonNullElse(Json.parse(text), text)
                        : value);
    }

    private Schema avroOf(String schema) {
        try {
            return AvroSchemas.parse(schema, new Schema.Parser());
        } catch (ConfigurationException e) {
            throw new ConfigurationException(
                    e.getMessage() + "\nif it is not Avro, first give the topic's " + option("format"), e);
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
}
