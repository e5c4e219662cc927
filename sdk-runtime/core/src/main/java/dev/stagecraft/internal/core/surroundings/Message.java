package dev.stagecraft.internal.core.surroundings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.Header;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka message, or a file's record as one.
 *
 * @param timestamp in milliseconds
 */
@SuppressWarnings("ArrayRecordComponent") // Handed on without copying, and never compared.
public record Message(
        String topic, byte @Nullable [] key, byte @Nullable [] value, List<Header> headers, long timestamp) {
    /** The bytes of its key, value and headers. */
    public long size() {
        long size = lengthOf(key) + lengthOf(value);
        for (Header header : headers) {
            size += lengthOf(header.getName().getBytes(UTF_8)) + lengthOf(header.getValue());
        }
        return size;
    }

    private static long lengthOf(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
