package dev.stagecraft.internal.cli.display;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.codecs.FormatUse;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.WireFormat;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import dev.stagecraft.internal.kafkastreams.WaitingLetter;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows a topic's messages as JSON. What cannot be decoded is shown as its bytes, with the reason where a format was given. */
public final class MessageText {
    private static final int SCHEMA_PREFIX = 5;

    private record Part(String topic, String role, FormatChoice format) {}

    private final Cluster cluster;
    private final boolean hasRegistry;
    private final Function<FormatChoice, PluginFormat> plugins;
    private final @Nullable FormatChoice keyFormat;
    private final @Nullable FormatChoice valueFormat;
    private final Map<Part, ValueDecoder> decoders = new HashMap<>();

    /** A null format stands for whatever each message looks like. */
    public MessageText(
            KafkaCluster cluster,
            Function<FormatChoice, PluginFormat> plugins,
            @Nullable FormatChoice keyFormat,
            @Nullable FormatChoice valueFormat) {
        this(cluster, cluster.connection(), plugins, keyFormat, valueFormat);
    }

    public MessageText(
            Cluster cluster,
            KafkaConnection connection,
            Function<FormatChoice, PluginFormat> plugins,
            @Nullable FormatChoice keyFormat,
            @Nullable FormatChoice valueFormat) {
        // An unknown name is refused even if the topic is empty.
        Stream.of(keyFormat, valueFormat)
                .filter(format -> format != null && !(format instanceof Format))
                .forEach(format -> requireNonNull(plugins.apply(format)));
        this.cluster = cluster;
        this.hasRegistry = connection.properties().containsKey(KafkaConnection.REGISTRY_URL);
        this.plugins = plugins;
        this.keyFormat = keyFormat;
        this.valueFormat = valueFormat;
    }

    public String lineOf(TopicReader.Received received) {
        Map<String, Object> place = new LinkedHashMap<>();
        place.put("partition", received.partition());
        place.put("offset", received.offset());
        return lineOf(place, received.message());
    }

    /** @param place the fields that the line starts with */
    public String lineOf(Map<String, ?> place, Message message) {
        Map<String, @Nullable Object> line = new LinkedHashMap<>(place);
        line.put("timestamp", Instant.ofEpochMilli(message.timestamp()));
        line.put("key", keyOf(message));
        line.put("value", valueOf(message));
        if (!message.headers().isEmpty()) {
            // A list, since a name may repeat.
            line.put(
                    "headers",
                    message.headers().stream()
                            .map(header -> Collections.singletonMap(header.getName(), textOrBytes(header.getValue())))
                            .toList());
        }
        return Printable.of(Json.write(line));
    }

    public String lineOf(WaitingLetter waiting) {
        Letter letter = waiting.letter();
        Message message = letter == null ? waiting.message() : letter.content();
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        line.put("letter", waiting.position().address());
        line.put("timestamp", waiting.position().getTimestamp());
        line.put("step", waiting.step());
        line.put("cause", waiting.cause());
        line.put("error", Redaction.apply(waiting.error()));
        line.put("source", letter == null ? null : letter.position().toString());
        line.put("key", keyOf(message));
        line.put("value", valueOf(message));
        return Printable.of(Json.write(line));
    }

    @Nullable
    public Object keyOf(Message message) {
        return decode(message.key(), keyFormat, message.topic(), "key");
    }

    @Nullable
    public Object valueOf(Message message) {
        return decode(message.value(), valueFormat, message.topic(), "value");
    }

    private @Nullable Object decode(byte @Nullable [] bytes, @Nullable FormatChoice given, String topic, String role) {
        if (bytes == null) {
            return null;
        }
        try {
            FormatChoice format = given != null ? given : looksLike(bytes, topic + "-" + role);
            return given == null && format == Format.TEXT
                    ? textOrBytes(bytes)
                    : decoders.computeIfAbsent(new Part(topic, role, format), this::decoderOf)
                            .decode(bytes);
        } catch (BadValueException e) {
            return given == null
                    ? textOrBytes(bytes)
                    : new TreeMap<>(Map.of(
                            "error",
                            String.valueOf(e.getMessage()),
                            "hex",
                            HexFormat.of().formatHex(bytes)));
        }
    }

    private ValueDecoder decoderOf(Part part) {
        if (!(part.format() instanceof Format builtIn)) {
            ValueDecoder decoder = plugins.apply(part.format())
                    .decoder(
                            new FormatUse(part.topic(), part.role(), null, null, UndeclaredFields.IGNORED, cluster),
                            DataType.JSON);
            Converter json = Converters.to(DataType.JSON);
            return bytes -> json.convert(decoder.decode(bytes));
        }
        return switch (builtIn) {
            case JSON -> ValueDecoders.json(DataType.JSON);
            case AVRO -> ValueDecoders.avro(DataType.JSON, cluster.registry(), part.topic() + "-" + part.role());
            case TEXT -> ValueDecoders.text();
            case INT -> ValueDecoders.int32();
            case LONG -> ValueDecoders.int64();
            case BYTES -> MessageText::hex;
        };
    }

    private FormatChoice looksLike(byte[] bytes, String subject) {
        if (bytes.length >= SCHEMA_PREFIX && bytes[0] == 0 && hasRegistry) {
            return PluginFormat.forSchemaType(cluster.registry()
                    .store()
                    .byId(WireFormat.prefixOf(bytes).id(), subject)
                    .type());
        }
        return bytes.length > 0 && (bytes[0] == '{' || bytes[0] == '[') ? Format.JSON : Format.TEXT;
    }

    private static @Nullable Object textOrBytes(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        return isText(bytes) ? new String(bytes, UTF_8) : hex(bytes);
    }

    public static boolean isText(byte[] bytes) {
        return new String(bytes, UTF_8)
                .chars()
                .noneMatch(c -> c == '\uFFFD' || (Character.isISOControl(c) && !Character.isWhitespace(c)));
    }

    private static Map<String, String> hex(byte[] bytes) {
        return Map.of("hex", HexFormat.of().formatHex(bytes));
    }
}
