package dev.stagecraft.internal.formats.connect;

import dev.stagecraft.internal.formats.values.JsonInput;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A key or a value as maps, lists and scalars, and its schema. */
public record Payload(@Nullable Object content, ConnectType type) {
    /** Reads the keys or the values of messages. It is thread-safe. */
    public interface Reader {
        Payload read(byte[] bytes);
    }

    /** From JSON that is bare, or inside the converter's {@code schema} and {@code payload}. */
    public static Payload ofJson(byte[] bytes) {
        Object json = JsonInput.read(bytes, 0, bytes.length, JsonInput::value);
        return json instanceof Map<?, ?> outer && isEnvelope(outer)
                ? new Payload(outer.get("payload"), ConnectType.ofJson(outer.get("schema")))
                : new Payload(json, ConnectType.UNKNOWN);
    }

    public static boolean isEnvelope(Map<?, ?> json) {
        return json.size() == 2 && json.containsKey("schema") && json.containsKey("payload");
    }
}
