package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Header;
import dev.stagecraft.internal.formats.ValueDecoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The form of Confluent's wire format in which a header, and not a prefix, names the schema. */
public final class SchemaHeaders {
    public static final String KEY = "__key_schema_id";
    public static final String VALUE = "__value_schema_id";

    private SchemaHeaders() {}

    /** The bytes with the last such header's value as their prefix; unchanged if there is none. */
    public static byte[] prefixed(byte[] bytes, List<Header> headers, String name) {
        byte[] prefix = null;
        for (Header header : headers) {
            if (header.getName().equals(name)) {
                prefix = header.getValue();
            }
        }
        if (prefix == null) {
            return bytes;
        }
        try {
            WireFormat.prefixOf(prefix);
        } catch (BadValueException e) {
            throw new BadValueException("the header " + name + " holds neither a schema id nor a GUID");
        }
        // For Protobuf, the header goes on with the index of the message.
        return ByteBuffer.allocate(prefix.length + bytes.length)
                .put(prefix)
                .put(bytes)
                .array();
    }

    /** Makes a decoder of keys follow their messages' headers. */
    public static ValueDecoder ofKeys(ValueDecoder decoder) {
        return new ValueDecoder() {
            @Override
            public @Nullable Object decode(byte[] key) {
                return decoder.decode(key);
            }

            @Override
            public ValueDecoder given(List<Header> headers) {
                return key -> decoder.decode(prefixed(key, headers, KEY));
            }
        };
    }

    public static Header naming(String name, UUID guid) {
        return Header.of(name, WireFormat.header(guid));
    }

    /** What is left of a message that {@link AvroWriter} wrote. */
    public static byte[] withoutPrefix(byte[] message) {
        return Arrays.copyOfRange(message, WireFormat.HEADER_LENGTH, message.length);
    }
}
