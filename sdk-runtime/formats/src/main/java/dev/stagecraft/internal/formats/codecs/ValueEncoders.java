package dev.stagecraft.internal.formats.codecs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.formats.ValueEncoder;
import dev.stagecraft.internal.formats.avro.AvroWriter;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.Texts;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;

/** The formats in which one value is written. Each converts its value by the common rules. */
public final class ValueEncoders {
    private ValueEncoders() {}

    public static ValueEncoder text() {
        return value -> Texts.toText(value).getBytes(UTF_8);
    }

    public static ValueEncoder int32() {
        return value ->
                ByteBuffer.allocate(Integer.BYTES).putInt(Numbers.toInt(value)).array();
    }

    public static ValueEncoder int64() {
        return value ->
                ByteBuffer.allocate(Long.BYTES).putLong(Numbers.toLong(value)).array();
    }

    public static ValueEncoder bytes() {
        return Texts::toBytes;
    }

    public static ValueEncoder json(WhenAbsent whenAbsent) {
        return value -> Json.writeBytes(value, whenAbsent);
    }

    /**
     * Avro in Confluent's wire format.
     *
     * @throws ConfigurationException if there are {@linkplain AvroWriter#problems problems}
     */
    public static ValueEncoder avro(
            DataType from, Schema to, int schemaId, WhenAbsent whenAbsent, UndeclaredFields undeclared) {
        AvroWriter.requireWritable(from, to, undeclared.choice());
        return new AvroWriter(to, schemaId, whenAbsent, undeclared);
    }
}
