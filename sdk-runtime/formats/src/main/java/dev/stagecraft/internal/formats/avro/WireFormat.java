package dev.stagecraft.internal.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.BadValueException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Confluent's frame: a zero, the schema id in four big-endian bytes, and then the data. Or a one and a GUID. */
public final class WireFormat {
    static final int HEADER_LENGTH = 5;

    private static final int GUID_HEADER_LENGTH = 17;

    /** How a message names its schema: by a GUID if it has one, and else by an id. */
    public record Prefix(int id, @Nullable UUID guid) {
        public int length() {
            return guid == null ? HEADER_LENGTH : GUID_HEADER_LENGTH;
        }

        Schema schemaIn(SchemaRegistry registry, String subject) {
            return guid == null ? registry.byId(id, subject) : registry.byGuid(guid, subject);
        }
    }

    private WireFormat() {}

    static byte[] header(UUID guid) {
        return ByteBuffer.allocate(GUID_HEADER_LENGTH)
                .put((byte) 1)
                .putLong(guid.getMostSignificantBits())
                .putLong(guid.getLeastSignificantBits())
                .array();
    }

    public static byte[] header(int schemaId) {
        return ByteBuffer.allocate(HEADER_LENGTH).put((byte) 0).putInt(schemaId).array();
    }

    /** A message that is only bytes goes without Avro's length before it. */
    static boolean isRaw(Schema schema) {
        return schema.getType() == Schema.Type.BYTES;
    }

    public static Prefix prefixOf(byte[] message) {
        ByteBuffer bytes = ByteBuffer.wrap(message);
        if (message.length >= GUID_HEADER_LENGTH && message[0] == 1) {
            return new Prefix(0, new UUID(bytes.getLong(1), bytes.getLong(1 + Long.BYTES)));
        }
        if (message.length > 0 && message[0] != 0) {
            throw new BadValueException(
                    "expected Confluent's wire format, which starts with 0x00, found the first byte 0x%02x%s"
                            .formatted(message[0], guess(message)));
        }
        if (message.length < HEADER_LENGTH) {
            throw new BadValueException(
                    "the message is too short for Confluent's wire format: it has %s of at least %s bytes"
                            .formatted(message.length, HEADER_LENGTH));
        }
        return new Prefix(bytes.getInt(1), null);
    }

    private static String guess(byte[] message) {
        if (message[0] == '{' || message[0] == '[') {
            return ", which suggests JSON";
        }
        String start = new String(message, 0, Math.min(4, message.length), UTF_8);
        return start.equals("Obj\1") ? ", which suggests an Avro container file" : "";
    }
}
