package dev.stagecraft.internal.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.formats.values.Texts;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.jspecify.annotations.Nullable;

/**
 * Splits an Avro container file into its records, one block at a time. Avro's own reader takes a file that was cut off
 * for a whole one, and believes any size that a block claims.
 *
 * <p>A file that is broken is a {@link ConfigurationException}.
 */
public final class ContainerFile {
    /** Empty records take no bytes, so a block's size alone cannot bound their number. */
    private static final int MOST_EMPTY_RECORDS = 10_000_000;

    private static final int LONGEST_NUMBER = 10;
    private static final int RECORDS_IN_A_BLOCK = 4;

    private final InputStream input;
    private final int maxBytes;
    private final Schema schema;
    private final BlockCodec codec;
    private final byte[] sync;
    private byte[] block = {};
    private int position;
    private long leftInBlock;
    private long records;

    /** Reads the header. */
    public ContainerFile(InputStream input) throws IOException {
        this.input = new BufferedInputStream(input);
        this.maxBytes = Math.toIntExact(RECORDS_IN_A_BLOCK * Limit.RECORD_MIB.bytes());
        byte[] start = this.input.readNBytes(DataFileConstants.MAGIC.length);
        if (!Arrays.equals(start, DataFileConstants.MAGIC)) {
            throw new ConfigurationException("expected an Avro container file, which starts with \"Obj\", found "
                    + (start.length == 0
                            ? "an empty file"
                            : "0x" + HexFormat.of().formatHex(start) + guess(start[0])));
        }
        try {
            Map<String, String> metadata = readMetadata();
            this.sync = readBytes(DataFileConstants.SYNC_SIZE);
            this.codec = BlockCodec.named(metadata.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC));
            // Other writers let names and defaults through that the specification forbids, and reading needs neither.
            this.schema = AvroSchemas.parse(
                    metadata.getOrDefault(DataFileConstants.SCHEMA, ""),
                    new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false));
        } catch (BadValueException e) {
            throw new ConfigurationException("in the header: " + e.getMessage(), e);
        }
    }

    public Schema schema() {
        return schema;
    }

    /** The number of the record that {@link #next} gave last, from 1. */
    public long number() {
        return records;
    }

    /** The next record's bytes, or null at the end. */
    public byte @Nullable [] next() throws IOException {
        try {
            while (leftInBlock == 0) {
                if (position < block.length) {
                    throw AvroInput.malformed("a block goes on after its last record");
                }
                if (atEnd()) {
                    return null;
                }
                readBlock();
            }
            AvroInput record = new AvroInput(block, position);
            StructReader.skip(schema, record);
            Limit.checkRecordSize(record.position() - position);
            byte[] bytes = Arrays.copyOfRange(block, position, record.position());
            position = record.position();
            leftInBlock--;
            records++;
            return bytes;
        } catch (BadValueException e) {
            throw new ConfigurationException("record " + (records + 1) + ": " + e.getMessage(), e);
        }
    }

    private static String guess(byte first) {
        if (first == '{' || first == '[') {
            return ", which suggests JSON";
        }
        return first == 0 ? ", which suggests a single message in Confluent's wire format" : "";
    }

    private Map<String, String> readMetadata() throws IOException {
        Map<String, String> metadata = new HashMap<>();
        for (long count = readLong(); count != 0; count = readLong()) {
            if (count < 0) {
                readLong(); // The entries' size in bytes.
            }
            for (long left = Math.abs(count); left > 0; left--) {
                String key = new String(readBytes(readLong()), UTF_8);
                byte[] value = readBytes(readLong());
                if (key.equals(DataFileConstants.SCHEMA) || key.equals(DataFileConstants.CODEC)) {
                    Limit.checkRecordSize(value.length);
                    metadata.put(key, Texts.fromUtf8(value, 0, value.length));
                }
            }
        }
        return metadata;
    }

    private void readBlock() throws IOException {
        // Two large blocks need not fit the heap together.
        block = new byte[0];
        long count = readLong();
        byte[] packed = readBytes(readLong());
        if (!Arrays.equals(readBytes(sync.length), sync)) {
            throw AvroInput.malformed("a block does not end with the file's marker");
        }
        try {
            block = codec.unpack(packed, maxBytes + 1);
        } catch (IOException e) {
            throw AvroInput.malformed("a block cannot be unpacked: " + e.getMessage());
        }
        requireSize(block.length);
        if (count < 0 || count > (long) block.length + MOST_EMPTY_RECORDS) {
            throw AvroInput.malformed("a block claims " + count + " records in " + block.length + " bytes");
        }
        position = 0;
        leftInBlock = count;
    }

    private boolean atEnd() throws IOException {
        input.mark(1);
        boolean end = input.read() < 0;
        input.reset();
        return end;
    }

    private long readLong() throws IOException {
        byte[] digits = new byte[LONGEST_NUMBER];
        int length = 0;
        do {
            digits[length] = readBytes(1)[0];
        } while (digits[length++] < 0 && length < digits.length);
        return new AvroInput(digits, 0).readLong();
    }

    private byte[] readBytes(long length) throws IOException {
        requireSize(length);
        byte[] bytes = input.readNBytes((int) length);
        if (bytes.length < length) {
            throw new BadValueException("the file ends too early; it was cut off, or is still being written");
        }
        return bytes;
    }

    private void requireSize(long length) {
        if (length < 0) {
            throw AvroInput.malformed("a length is " + length);
        }
        if (length > maxBytes) {
            throw new BadValueException(Limit.RECORD_MIB.refusal("a block is larger than " + (maxBytes >> 20)
                    + " MiB, which is four times the limit of %s MiB on a record"));
        }
    }
}
