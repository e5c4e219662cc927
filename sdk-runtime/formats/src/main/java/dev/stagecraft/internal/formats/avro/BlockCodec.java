package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.values.Values;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;

/** How a container file's blocks are compressed. Avro's own codecs would unpack a block of any size. */
enum BlockCodec {
    NULL,
    DEFLATE,
    SNAPPY,
    ZSTANDARD,
    BZIP2;

    private static final int SNAPPY_WINDOW = 1 << 16;

    static BlockCodec named(String name) {
        List<String> known = Arrays.stream(values())
                .map(codec -> codec.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!known.contains(name)) {
            throw new ConfigurationException(
                    "the file is compressed with " + Values.describe(name) + "; expected one of " + known);
        }
        BlockCodec codec = values()[known.indexOf(name)];
        if (codec == ZSTANDARD && !ZstdUtils.isZstdCompressionAvailable()) {
            throw new ConfigurationException(
                    "the file is compressed with zstandard; add com.github.luben:zstd-jni to the class path");
        }
        return codec;
    }

    /** The block's content, cut off after {@code most} bytes. */
    byte[] unpack(byte[] block, int most) throws IOException {
        InputStream packed = new ByteArrayInputStream(block);
        return switch (this) {
            case NULL -> block;
            case DEFLATE -> inflate(packed, most);
            case SNAPPY -> unsnap(block, most);
            case ZSTANDARD -> Zstandard.unpack(packed, most);
            case BZIP2 -> drain(new BZip2CompressorInputStream(packed), most);
        };
    }

    private static byte[] inflate(InputStream packed, int most) throws IOException {
        Inflater inflater = new Inflater(true);
        try {
            return drain(new InflaterInputStream(packed, inflater, 1 << 13), most);
        } finally {
            inflater.end();
        }
    }

    /** Avro puts a checksum of the content after Snappy's bytes. */
    private static byte[] unsnap(byte[] block, int most) throws IOException {
        int length = block.length - Integer.BYTES;
        if (length <= 0) {
            throw new IOException("it has no checksum");
        }
        byte[] content =
                drain(new SnappyCompressorInputStream(new ByteArrayInputStream(block, 0, length), SNAPPY_WINDOW), most);
        CRC32 checksum = new CRC32();
        checksum.update(content);
        if (content.length < most
                && (int) checksum.getValue() != ByteBuffer.wrap(block).getInt(length)) {
            throw new IOException("its checksum is wrong");
        }
        return content;
    }

    private static byte[] drain(InputStream content, int most) throws IOException {
        try (content) {
            return content.readNBytes(most);
        }
    }

    /** A class of its own, so that the others load without the native library. */
    private static final class Zstandard {
        static byte[] unpack(InputStream packed, int most) throws IOException {
            return drain(new ZstdCompressorInputStream(packed), most);
        }
    }
}
