package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.DataType;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldPath;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads messages in Confluent's wire format into one type, whichever schema each was written with. */
public final class AvroMessageDecoder implements ValueDecoder {
    private final DataType type;
    private final SchemaRegistry registry;
    private final String subject;
    private final ConversionRules rules;
    private final @Nullable Schema readerSchema;
    private final OnceCache<WireFormat.Prefix, ValueDecoder> bySchema = new OnceCache<>();

    /** @param readerSchema the schema that the type was taken from, whose aliases and defaults then count */
    public AvroMessageDecoder(
            DataType type,
            @Nullable Schema readerSchema,
            SchemaRegistry registry,
            String subject,
            ConversionRules rules) {
        this.readerSchema = readerSchema;
        this.type = type;
        this.registry = registry;
        this.subject = subject;
        this.rules = rules;
    }

    @Override
    public @Nullable Object decode(byte[] message) {
        return bySchema.get(WireFormat.prefixOf(message), this::compile).decode(message);
    }

    private ValueDecoder compile(WireFormat.Prefix prefix) {
        Schema schema = prefix.schemaIn(registry, subject);
        int start = prefix.length();
        if (readerSchema != null && !WireFormat.isRaw(schema) && !schema.equals(readerSchema)) {
            SchemaResolution resolution = new SchemaResolution(schema, readerSchema);
            DatumReader resolved = new ReaderCompiler(rules).compile(resolution.schema(), type, FieldPath.ROOT);
            return message -> resolved.read(resolution.resolve(message, start));
        }
        DatumReader reader = new ReaderCompiler(rules).compile(schema, type, FieldPath.ROOT);
        if (!WireFormat.isRaw(schema)) {
            return message -> reader.read(new AvroInput(message, start));
        }
        return message -> {
            AvroOutput withLength = new AvroOutput();
            withLength.writeBytes(Arrays.copyOfRange(message, start, message.length));
            return reader.read(new AvroInput(withLength.toByteArray(), 0));
        };
    }
}
