package dev.stagecraft.internal.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.formats.values.Texts;
import java.util.Arrays;
import org.apache.avro.io.BinaryData;

/** A reusable buffer of binary Avro, which can take back what was written. */
public final class AvroOutput {
    private static final int INITIAL_SIZE = 64;
    private static final int LARGEST_KEPT = 1 << 20;
    private static final int LONGEST_NUMBER = 10;
    private static final int ASCII = 0x80;

    /** Longer text is quicker through the JDK's encoder, though that makes an array. */
    private static final int LONGEST_COPIED = 40;

    private byte[] buffer;
    private int position;

    public AvroOutput() {
        this(INITIAL_SIZE);
    }

    public AvroOutput(int expectedBytes) {
        this.buffer = new byte[expectedBytes + LONGEST_NUMBER];
    }

    int position() {
        return position;
    }

    void rewind(int earlier) {
        position = earlier;
    }

    void clear() {
        position = 0;
        if (buffer.length > LARGEST_KEPT) {
            buffer = new byte[INITIAL_SIZE];
        }
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(buffer, position);
    }

    void writeBoolean(boolean value) {
        reserve(1);
        position += BinaryData.encodeBoolean(value, buffer, position);
    }

    /** An int has the same encoding. */
    public void writeLong(long value) {
        reserve(LONGEST_NUMBER);
        // Avro's own method is too long for the compiler to inline.
        byte[] bytes = buffer;
        int at = position;
        long zigzag = (value << 1) ^ (value >> (Long.SIZE - 1));
        for (; (zigzag & ~0x7FL) != 0; zigzag >>>= 7) {
            bytes[at++] = (byte) (zigzag | 0x80);
        }
        bytes[at] = (byte) zigzag;
        position = at + 1;
    }

    public void writeFloat(float value) {
        reserve(Float.BYTES);
        position += BinaryData.encodeFloat(value, buffer, position);
    }

    public void writeDouble(double value) {
        reserve(Double.BYTES);
        position += BinaryData.encodeDouble(value, buffer, position);
    }

    public void writeString(String text) {
        int length = text.length();
        int start = position;
        if (length <= LONGEST_COPIED) {
            int at = beginAscii(length);
            byte[] bytes = buffer;
            int all = 0;
            for (int i = 0; i < length; i++) {
                char unit = text.charAt(i);
                bytes[at + i] = (byte) unit;
                all |= unit;
            }
            if (all < ASCII) {
                return;
            }
        }
        position = start;
        writeBytes(Texts.wellFormed(text).getBytes(UTF_8));
    }

    public void writeString(char[] text, int offset, int length) {
        int start = position;
        int at = beginAscii(length);
        byte[] bytes = buffer;
        int all = 0;
        for (int i = 0; i < length; i++) {
            char unit = text[offset + i];
            bytes[at + i] = (byte) unit;
            all |= unit;
        }
        if (all >= ASCII) {
            position = start;
            writeBytes(Texts.wellFormed(new String(text, offset, length)).getBytes(UTF_8));
        }
    }

    /** Makes room for a string of one byte a character, and gives the place of the first. */
    private int beginAscii(int length) {
        writeLong(length);
        reserve(length);
        position += length;
        return position - length;
    }

    /** Puts a number in before what has been written since a position. */
    void insertLong(int at, long value) {
        int end = position;
        writeLong(value);
        System.arraycopy(buffer, at, buffer, at + position - end, end - at);
        int after = position;
        position = at;
        writeLong(value);
        position = after;
    }

    /** Writes earlier bytes again. */
    void repeat(int from, int to) {
        reserve(to - from);
        System.arraycopy(buffer, from, buffer, position, to - from);
        position += to - from;
    }

    void cut(int from, int to) {
        System.arraycopy(buffer, to, buffer, from, position - to);
        position -= to - from;
    }

    public void writeBytes(byte[] bytes) {
        writeLong(bytes.length);
        writeFixed(bytes);
    }

    public void writeFixed(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, buffer, position, bytes.length);
        position += bytes.length;
    }

    private void reserve(int length) {
        if (length > buffer.length - position) {
            buffer = Arrays.copyOf(buffer, Math.max(buffer.length * 2, position + length));
        }
    }
}
