package dev.stagecraft.internal.cli.display;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Format;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.values.Json;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Shows a topic's messages as JSON. What cannot be decoded is shown as its bytes, with the reason where a format was given. */
public final class MessageText {
    private static final int AVRO_PREFIX = 5;

    private final KafkaCluster cluster;
    private final @Nullable Format keyFormat;
    private final @Nullable Format valueFormat;
    private final Map<String, ValueDecoder> avroBySubject = new HashMap<>();

    /** A null format stands for whatever each message looks like. */
    public MessageText(KafkaCluster cluster, @Nullable Format keyFormat, @Nullable Format valueFormat) {
        this.cluster = cluster;
        this.keyFormat = keyFormat;
        this.valueFormat = valueFormat;
    }

    public String lineOf(TopicReader.Received received) {
        Message message = received.message();
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        line.put("partition", received.partition());
        line.put("offset", received.offset());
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
        return Json.write(line);
    }

    @Nullable
    public Object keyOf(Message message) {
        return decode(message.key(), keyFormat, message.topic() + "-key");
    }

    @Nullable
    public Object valueOf(Message message) {
        return decode(message.value(), valueFormat, message.topic() + "-value");
    }

    private @Nullable Object decode(byte @Nullable [] bytes, @Nullable Format given, String subject) {
        if (bytes == null) {
            return null;
        }
        Format format = given != null ? given : looksLike(bytes);
        try {
            return switch (format) {
                case JSON -> ValueDecoders.json(DataType.JSON).decode(bytes);
                case AVRO ->
                    avroBySubject
                            .computeIfAbsent(
                                    subject, unused -> ValueDecoders.avro(DataType.JSON, cluster.registry(), subject))
                            .decode(bytes);
                case TEXT ->
                    given == null ? textOrBytes(bytes) : ValueDecoders.text().decode(bytes);
                case INT -> ValueDecoders.int32().decode(bytes);
                case LONG -> ValueDecoders.int64().decode(bytes);
                case BYTES -> hex(bytes);
            };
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

    private Format looksLike(byte[] bytes) {
        if (bytes.length >= AVRO_PREFIX
                && bytes[0] == 0
                && cluster.connection().properties().containsKey(KafkaConnection.REGISTRY_URL)) {
            return Format.AVRO;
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
