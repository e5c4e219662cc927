package dev.stagecraft.internal.formats.avro;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Our reader and writer, and Apache Avro's to hold them against. Every message has schema id 1. */
final class AvroFixtures {
    private AvroFixtures() {}

    static Schema schema(String text) {
        return AvroSchemas.parse(text.replace('\'', '"'));
    }

    static Schema record(String fields) {
        return schema("{'type':'record','name':'Event','fields':[" + fields + "]}");
    }

    static SchemaRegistry registryWith(Schema schema) {
        SchemaRegistry registry = mock(SchemaRegistry.class);
        when(registry.byId(1, "s")).thenReturn(schema);
        return registry;
    }

    static byte[] write(Schema schema, Object value) {
        return ValueEncoders.avro(DataType.JSON, schema, 1, WhenAbsent.FAIL, UndeclaredFields.IGNORED)
                .encode(value);
    }

    static ValueDecoder decoder(Schema schema) {
        return ValueDecoders.avro(AvroSchemas.typeOf(schema), registryWith(schema), "s");
    }

    static Object apacheRead(Schema schema, byte[] message) throws IOException {
        return new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().binaryDecoder(message, 5, message.length - 5, null));
    }

    /** A container file whose blocks hold a few records each. */
    static byte[] apacheFile(Schema schema, CodecFactory codec, Iterable<?> records) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
            file.setCodec(codec).setSyncInterval(200).create(schema, bytes, new byte[16]);
            for (Object record : records) {
                file.append(record);
            }
        }
        return bytes.toByteArray();
    }

    static List<Object> apacheRecords(byte[] file) throws IOException {
        List<Object> records = new ArrayList<>();
        try (DataFileStream<Object> stream =
                new DataFileStream<>(new ByteArrayInputStream(file), new GenericDatumReader<>())) {
            stream.forEach(records::add);
        }
        return records;
    }

    /** With blocks, long arrays and maps are split and carry their size in bytes. */
    static byte[] apacheWrite(Schema schema, Object datum, boolean blocks) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(new byte[] {0, 0, 0, 0, 1});
        BinaryEncoder encoder = blocks
                ? new EncoderFactory().configureBlockSize(64).blockingBinaryEncoder(bytes, null)
                : EncoderFactory.get().binaryEncoder(bytes, null);
        new GenericDatumWriter<>(schema).write(datum, encoder);
        encoder.flush();
        return bytes.toByteArray();
    }
}
