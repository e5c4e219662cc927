package dev.stagecraft.internal.cli.demo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.storage.TextFiles;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.ValueEncoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.AvroWriter;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import dev.stagecraft.internal.testkit.data.Literals;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * An input topic of an example. It has one of two files.
 *
 * @param values a file with one message's value on each line
 * @param messages a file with one JSON object on each line: the value, which is null for a tombstone, and any of
 *     {@code key}, {@code headers} and {@code time}
 * @param format by default Avro where there is a schema, and otherwise JSON, in which text is sent as it is
 * @param keyFormat likewise, by default Avro or text
 * @param config the topic's settings
 */
record ExampleTopic(
        @Nullable URI values,
        @Nullable URI messages,
        @Nullable Format format,
        @Nullable URI schema,
        @Nullable Format keyFormat,
        @Nullable URI keySchema,
        @Default("{}") Map<String, String> config) {
    private static final List<String> PARTS = List.of("key", "value", "headers", "time");

    ExampleTopic {
        if ((values == null) == (messages == null)) {
            throw new IllegalArgumentException("give either \"values\" or \"messages\"");
        }
        if (!goTogether(format, schema) || !goTogether(keyFormat, keySchema)) {
            throw new IllegalArgumentException("the format avro needs a schema, and no other takes one");
        }
    }

    private static boolean goTogether(@Nullable Format format, @Nullable URI schema) {
        return format == null || (format == Format.AVRO) == (schema != null);
    }

    /** Reads the file, and registers the schemas. */
    List<Message> read(String topic, SchemaRegistry registry) {
        ValueEncoder keys = encoder(keyFormat, keySchema, registry, topic + "-key");
        ValueEncoder contents = encoder(format, schema, registry, topic + "-value");
        URI file = values != null ? values : requireNonNull(messages);
        List<String> lines = textOf(file).lines().toList();
        List<Message> read = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            try {
                if (!lines.get(i).isBlank()) {
                    Map<?, ?> parts = values != null ? Map.of("value", lines.get(i)) : partsOf(lines.get(i));
                    read.add(new Message(
                            topic,
                            encode(keys, parts.get("key")),
                            encode(contents, parts.get("value")),
                            Literals.headersOf(parts.get("headers")),
                            Literals.timeOf(parts.get("time"), Instant.now()).toEpochMilli()));
                }
            } catch (BadValueException | ConfigurationException e) {
                throw new ConfigurationException(Uris.show(file) + ", line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        return read;
    }

    private static Map<?, ?> partsOf(String line) {
        if (!(Json.parse(line) instanceof Map<?, ?> parts) || !parts.containsKey("value")) {
            throw new ConfigurationException("expected an object with a \"value\", which is null for a tombstone");
        }
        for (Object name : parts.keySet()) {
            if (!PARTS.contains(name.toString())) {
                throw new ConfigurationException(Names.unknown("part of a message", name.toString(), PARTS));
            }
        }
        return parts;
    }

    private static byte @Nullable [] encode(ValueEncoder encoder, @Nullable Object value) {
        return value == null ? null : encoder.encode(value);
    }

    private static ValueEncoder encoder(
            @Nullable Format format, @Nullable URI schemaFile, SchemaRegistry registry, String subject) {
        return switch (requireNonNullElse(format, schemaFile == null ? Format.TEXT : Format.AVRO)) {
            case JSON, TEXT -> ValueEncoders.text();
            case INT -> ValueEncoders.int32();
            case LONG -> ValueEncoders.int64();
            case BYTES -> ValueEncoders.bytes();
            case AVRO -> {
                Schema parsed = AvroSchemas.parse(textOf(requireNonNull(schemaFile)));
                yield new AvroWriter(
                        parsed,
                        registry.register(subject, parsed),
                        WhenAbsent.FAIL,
                        new UndeclaredFields(ExtraFields.FAIL, subject));
            }
        };
    }

    private static String textOf(URI file) {
        return TextFiles.decode(file, new LocalStorage().read(file));
    }
}
