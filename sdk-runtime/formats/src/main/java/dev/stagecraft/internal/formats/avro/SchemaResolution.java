package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/**
 * Gives data the aliases and defaults of a reader's schema. The writer's own types and further fields stay, so that the
 * common rules convert the one and report the other. It is thread-safe.
 */
final class SchemaResolution {
    private final Map<String, Schema> readersRecords = new HashMap<>();
    private final Map<String, Schema> filledRecords = new HashMap<>();
    private final Schema written;
    private final Schema resolved;
    private boolean addsFields;

    SchemaResolution(Schema writer, Schema reader) {
        collect(reader);
        this.written = Schema.applyAliases(writer, reader);
        this.resolved = fill(written);
    }

    /** The schema of what {@link #resolve} gives. */
    Schema schema() {
        return addsFields ? resolved : written;
    }

    AvroInput resolve(byte[] message, int start) {
        if (!addsFields) {
            return new AvroInput(message, start);
        }
        // Avro's own reader trusts the lengths that a message declares, so ours goes over them first.
        StructReader.skip(written, new AvroInput(message, start));
        try {
            Object datum = new GenericDatumReader<>(written, resolved)
                    .read(null, DecoderFactory.get().binaryDecoder(message, start, message.length - start, null));
            ByteArrayOutputStream filled = new ByteArrayOutputStream();
            new GenericDatumWriter<>(resolved).write(datum, EncoderFactory.get().directBinaryEncoder(filled, null));
            return new AvroInput(filled.toByteArray(), 0);
        } catch (IOException | AvroRuntimeException | IndexOutOfBoundsException e) {
            throw new BadValueException("cannot resolve the message to the subject's schema: " + e.getMessage());
        }
    }

    private void collect(Schema schema) {
        switch (schema.getType()) {
            case RECORD -> {
                if (readersRecords.putIfAbsent(schema.getFullName(), schema) == null) {
                    schema.getFields().forEach(field -> collect(field.schema()));
                }
            }
            case UNION -> schema.getTypes().forEach(this::collect);
            case ARRAY -> collect(schema.getElementType());
            case MAP -> collect(schema.getValueType());
            default -> {}
        }
    }

    private Schema fill(Schema schema) {
        return switch (schema.getType()) {
            case RECORD -> fillRecord(schema);
            case UNION ->
                Schema.createUnion(schema.getTypes().stream().map(this::fill).toList());
            case ARRAY -> Schema.createArray(fill(schema.getElementType()));
            case MAP -> Schema.createMap(fill(schema.getValueType()));
            default -> schema;
        };
    }

    private Schema fillRecord(Schema record) {
        Schema known = filledRecords.get(record.getFullName());
        if (known != null) {
            return known;
        }
        Schema filled = Schema.createRecord(record.getName(), null, record.getNamespace(), false);
        filled.addAllProps(record);
        filledRecords.put(record.getFullName(), filled);
        List<Schema.Field> fields = new ArrayList<>();
        record.getFields().forEach(field -> fields.add(new Schema.Field(field, fill(field.schema()))));
        for (Schema.Field field :
                readersRecords.getOrDefault(record.getFullName(), record).getFields()) {
            // A missing field reads as null anyway, which spares the commonest change the second pass.
            if (record.getField(field.name()) == null
                    && field.hasDefaultValue()
                    && !JsonProperties.NULL_VALUE.equals(field.defaultVal())) {
                fields.add(new Schema.Field(field, field.schema()));
                addsFields = true;
            }
        }
        filled.setFields(fields);
        return filled;
    }
}
