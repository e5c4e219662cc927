package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.formats.values.Texts;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads binary Avro from one message, and believes no length or count that the message is too short for. */
public final class AvroInput {
    private final byte[] bytes;
    private int position;
    private long declared;
    private long items;
    private int depth;

    public AvroInput(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    public int position() {
        return position;
    }

    /** Whether the bytes start as a small schema id would. */
    boolean mayBeFramed() {
        return bytes.length > WireFormat.HEADER_LENGTH && bytes[0] == 0 && bytes[1] == 0 && bytes[2] == 0;
    }

    int remaining() {
        return bytes.length - position;
    }

    /** Reads the same bytes from here on, without moving this one. */
    AvroInput fork() {
        return new AvroInput(bytes, position);
    }

    boolean readBoolean() {
        byte value = bytes[take(1)];
        if (value != 0 && value != 1) {
            throw malformed("a boolean is " + value);
        }
        return value == 1;
    }

    public int readInt() {
        long value = readLong();
        if (value != (int) value) {
            throw malformed("an int is " + value);
        }
        return (int) value;
    }

    public long readLong() {
        if (position < bytes.length && bytes[position] >= 0) {
            long small = bytes[position++];
            return (small >>> 1) ^ -(small & 1);
        }
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[take(1)];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0 && (shift < Long.SIZE - 1 || next <= 1)) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw malformed("a number has more than 64 bits");
    }

    public float readFloat() {
        return Float.intBitsToFloat(Integer.reverseBytes(ByteBuffer.wrap(bytes).getInt(take(Float.BYTES))));
    }

    public double readDouble() {
        return Double.longBitsToDouble(Long.reverseBytes(ByteBuffer.wrap(bytes).getLong(take(Double.BYTES))));
    }

    /** Takes the next string if it is this one and of ASCII, which spares making it again. */
    public boolean skipString(String expected) {
        int start = position;
        int length = expected.length();
        boolean isIt = readLong() == length && length <= remaining();
        for (int i = 0; isIt && i < length; i++) {
            isIt = bytes[position + i] == expected.charAt(i);
        }
        position = isIt ? position + length : start;
        return isIt;
    }

    public String readString() {
        int start = take(readLong());
        return Texts.fromUtf8(bytes, start, position - start);
    }

    public byte[] readBytes() {
        return readFixed(readLong());
    }

    byte[] readFixed(long length) {
        int start = take(length);
        return Arrays.copyOfRange(bytes, start, position);
    }

    void skip(long length) {
        take(length);
    }

    /** The position of a union's branch or an enum's symbol. */
    public int readIndex(int choices) {
        long index = readLong();
        if (index < 0 || index >= choices) {
            throw malformed("it picks number " + index + " of " + choices + " branches or symbols");
        }
        return (int) index;
    }

    /** The number of items in the next block of an array or map; 0 at its end. */
    long readBlockCount() {
        long count = readLong();
        if (count < 0) {
            count = -count;
            readLong(); // The block's size in bytes.
        }
        // Nulls and empty records take no bytes, so the message's length alone cannot bound their number.
        if (count < 0 || count > (long) bytes.length + Limit.EMPTY_ITEMS.value() - declared) {
            throw malformed(Limit.EMPTY_ITEMS.refusal("it claims " + Long.toUnsignedString(count) + " items in "
                    + bytes.length + " bytes, and at most %s may take no bytes"));
        }
        declared += count;
        Limit.checkItems(items += count);
        return count;
    }

    /** Opens a record of so many fields. An array or a map has none, since its blocks are counted. */
    void enter(int fields) {
        Limit.checkNesting(++depth);
        Limit.checkItems(items += fields);
    }

    void leave() {
        depth--;
    }

    static BadValueException malformed(String cause) {
        return new BadValueException("malformed Avro: " + cause);
    }

    private int take(long length) {
        int start = position;
        if (length < 0 || length > bytes.length - start) {
            throw malformed("it needs " + length + " more bytes where " + (bytes.length - start) + " are left");
        }
        position += (int) length;
        return start;
    }
}
