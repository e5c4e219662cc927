package dev.stagecraft.internal.formats.codecs;

import dev.stagecraft.api.DataType;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.AvroMessageDecoder;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.json.JsonReaders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.JsonInput;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Texts;
import java.nio.ByteBuffer;

/** The formats in which bytes hold one value. Fields that a struct does not declare are left out. */
public final class ValueDecoders {
    private ValueDecoders() {}

    public static ValueDecoder text() {
        return bytes -> Texts.fromUtf8(bytes, 0, bytes.length);
    }

    public static ValueDecoder int32() {
        return bytes -> exactly(Integer.BYTES, bytes, "an int").getInt();
    }

    public static ValueDecoder int64() {
        return bytes -> exactly(Long.BYTES, bytes, "a long").getLong();
    }

    public static ValueDecoder bytes() {
        return bytes -> bytes;
    }

    public static ValueDecoder json(DataType type) {
        JsonInput.TokenReader reader = JsonReaders.of(type, ConversionRules.DEFAULT, FieldPath.ROOT);
        return bytes -> JsonInput.read(bytes, 0, bytes.length, reader);
    }

    public static ValueDecoder avro(DataType type, SchemaRegistry registry, String subject) {
        return new AvroMessageDecoder(type, null, registry, subject, ConversionRules.DEFAULT);
    }

    private static ByteBuffer exactly(int length, byte[] bytes, String what) {
        if (bytes.length != length) {
            throw Mismatch.of(what + " of " + length + " bytes", bytes);
        }
        return ByteBuffer.wrap(bytes);
    }
}
