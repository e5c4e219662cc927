package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldPath;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads bare binary Avro, as a container file holds it. It is thread-safe. */
public final class DatumDecoder implements ValueDecoder {
    private final DatumReader reader;

    private DatumDecoder(DatumReader reader) {
        this.reader = reader;
    }

    /** Converts to a type by the common rules. */
    public static DatumDecoder to(DataType type, Schema schema, ConversionRules rules) {
        return new DatumDecoder(new ReaderCompiler(rules).compile(schema, type, FieldPath.ROOT));
    }

    /** For a message that names no schema. Bytes that are left over show that it was written with another. */
    static DatumDecoder whole(DatumReader reader) {
        return new DatumDecoder(input -> {
            try {
                Object value = reader.read(input);
                if (input.remaining() > 0) {
                    throw new BadValueException(
                            input.remaining()
                                    + " bytes are left after the value, so the message holds several, or has another schema than the one given");
                }
                return value;
            } catch (BadValueException e) {
                throw input.mayBeFramed()
                        ? new BadValueException(
                                e.getPath(),
                                e.getProblem()
                                        + "; if it is in Confluent's wire format, leave out the option \"schema\"")
                        : e;
            }
        });
    }

    /** This, for bytes that must hold nothing else. */
    public DatumDecoder whole() {
        return whole(reader);
    }

    /** Converts nothing, and gives records as maps by their fields' names. */
    public static DatumDecoder plain(Schema schema) {
        return new DatumDecoder(new PlainReaders(RecordWriter::namesOf).of(schema));
    }

    /** Converts nothing, and gives records as maps by their {@linkplain AvroNames#keysOf fields' keys}. */
    public static DatumDecoder withKeys(Schema schema) {
        return new DatumDecoder(new PlainReaders(AvroNames::keysOf).of(schema));
    }

    @Override
    public @Nullable Object decode(byte[] bytes) {
        return reader.read(new AvroInput(bytes, 0));
    }
}
