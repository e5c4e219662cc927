package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.formats.RowDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;

/** The unread part of a file, into which a splitter can look as far as one record may be long. */
final class ByteWindow {
    static final int END = -1;

    private static final int READ_SIZE = 1 << 16;

    private final InputStream input;
    private final Charset encoding;
    private final int maxRecordBytes = Math.toIntExact(Limit.RECORD_MIB.bytes());
    private byte[] buffer = new byte[READ_SIZE];
    private int start;
    private int limit;
    private boolean begun;
    private boolean exhausted;
    private long line = 1;
    private byte previous;

    ByteWindow(InputStream input, Charset encoding) throws IOException {
        this.input = TextEncoding.asUtf8(input, encoding);
        this.encoding = encoding;
    }

    static boolean isLineBreak(int value) {
        return value == '\n' || value == '\r';
    }

    static boolean isWhitespace(int value) {
        return value == ' ' || value == '\t' || isLineBreak(value);
    }

    /** The byte this far ahead, or {@link #END}. */
    int peek(int offset) throws IOException {
        if (offset > maxRecordBytes) {
            throw broken(Limit.recordTooLong());
        }
        while (start + offset >= limit) {
            if (!fill()) {
                return END;
            }
        }
        return buffer[start + offset] & 0xFF;
    }

    /** A copy of bytes that have been peeked at. */
    byte[] copy(int length) {
        return copy(0, length);
    }

    byte[] copy(int from, int to) {
        return Arrays.copyOfRange(buffer, start + from, start + to);
    }

    FileRecord take(int length, RowDecoder decoder) {
        FileRecord record = new Slice(line, copy(length), true, decoder);
        skip(length);
        return record;
    }

    void skip(int length) {
        for (int end = start + length; start < end; start++) {
            byte current = buffer[start];
            if (current == '\r' || (current == '\n' && previous != '\r')) {
                line++;
            }
            previous = current;
        }
    }

    /** Looks before every record, since files that were joined have a mark where each began. */
    void skipByteOrderMark() throws IOException {
        if (peek(0) == 0xEF && peek(1) == 0xBB && peek(2) == 0xBF) {
            skip(3);
        } else if (!begun) {
            requireText();
        }
        begun = true;
    }

    /** Names what the first bytes show the file to be, which says more than a complaint about its first record. */
    private void requireText() throws IOException {
        if (startsWith(0x1F, 0x8B)) {
            throw broken("the file is gzipped; end its name with .gz, or unpack it");
        }
        if (startsWith('P', 'K', 3, 4)) {
            throw broken("the file is a zip archive or a workbook; unpack it, or save it as CSV");
        }
        if (startsWith('O', 'b', 'j', 1)) {
            throw broken("the file is an Avro container; end its name with .avro, or give its format");
        }
        if (startsWith(0xFF, 0xFE) || startsWith(0xFE, 0xFF) || peek(0) == 0 || peek(1) == 0) {
            throw broken("the file looks like UTF-16; " + TextEncoding.ADVICE
                    + " to UTF-16, or to UTF-16LE if it has no byte-order mark");
        }
    }

    private boolean startsWith(int... bytes) throws IOException {
        for (int i = 0; i < bytes.length; i++) {
            if (peek(i) != bytes[i]) {
                return false;
            }
        }
        return true;
    }

    /** Moves to the start of the next line that is not blank, if there is one. */
    boolean skipBlankLines() throws IOException {
        skipByteOrderMark();
        int spaces = 0;
        for (int next = peek(0); isWhitespace(next); next = peek(spaces)) {
            spaces++;
            if (isLineBreak(next)) {
                skip(spaces);
                spaces = 0;
                skipByteOrderMark();
            }
        }
        return peek(spaces) != END;
    }

    int lineLength() throws IOException {
        int length = 0;
        while (peek(length) != END && !isLineBreak(peek(length))) {
            length = pastText(length + 1, '\n', '\n');
        }
        return length;
    }

    /** The first offset from a given one that has a line break or one of two bytes, or that has not been read yet. */
    int pastText(int offset, char one, char other) {
        int at = start + offset;
        for (; at < limit; at++) {
            byte next = buffer[at];
            if (next == one || next == other || isLineBreak(next)) {
                break;
            }
        }
        return at - start;
    }

    long line() {
        return line;
    }

    ConfigurationException broken(String cause) {
        return new ConfigurationException("line " + line + ": " + cause);
    }

    private boolean fill() throws IOException {
        if (exhausted) {
            return false;
        }
        if (limit == buffer.length) {
            int held = limit - start;
            byte[] room = held > buffer.length / 2 && buffer.length <= maxRecordBytes
                    ? new byte[Math.min(buffer.length * 2, maxRecordBytes + READ_SIZE)]
                    : buffer;
            System.arraycopy(buffer, start, room, 0, held);
            buffer = room;
            start = 0;
            limit = held;
        }
        int count;
        try {
            count = input.read(buffer, limit, buffer.length - limit);
        } catch (CharacterCodingException e) {
            throw broken("at this line or soon after, the text is not " + encoding
                    + "; correct the option encoding (--encoding)");
        }
        exhausted = count < 0;
        limit += Math.max(0, count);
        return !exhausted;
    }
}
