package dev.stagecraft.internal.expressions.functions;

import static dev.stagecraft.internal.expressions.functions.Parameter.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Limits;
import dev.stagecraft.internal.formats.values.Converters;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Hashes, and the ways between bytes and text. */
public final class EncodingFunctions {
    private static final Parameter<byte[]> BYTES = Parameter.of(byte[].class, DataType.BYTES);
    private static final Parameter<byte[]> TEXT_AS_UTF8 = TEXT.map(byte[].class, EncodingFunctions::toUtf8);
    private static final Parameter<byte[]> TEXT_OR_BYTES = new Parameter<>(
            byte[].class,
            (argument, role) -> (argument.kind() == DataType.Kind.BYTES ? BYTES : TEXT_AS_UTF8)
                    .check()
                    .apply(argument, role),
            null);
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++|[%+]");

    private EncodingFunctions() {}

    static void addTo(FunctionTable table) {
        Map.of("MD5", "MD5", "SHA1", "SHA-1", "SHA256", "SHA-256", "SHA512", "SHA-512")
                .forEach((name, algorithm) ->
                        table.add(name, TEXT_OR_BYTES, Results.STRING, bytes -> digest(algorithm, bytes)));
        table.add("CRC32", TEXT_OR_BYTES, Results.LONG, EncodingFunctions::checksum);
        table.add("OCTET_LENGTH", TEXT_OR_BYTES, Results.INT, bytes -> bytes.length);
        table.add("TO_UTF8", TEXT, Results.BYTES, EncodingFunctions::toUtf8);
        table.add("FROM_UTF8", BYTES, Results.STRING, EncodingFunctions::fromUtf8);
        table.add("TO_HEX", TEXT_OR_BYTES, Results.STRING, bytes -> {
            Limits.checkGenerated(2.0 * bytes.length);
            return HexFormat.of().formatHex(bytes);
        });
        table.add("FROM_HEX", TEXT, Results.BYTES, EncodingFunctions::fromHex);
        table.add("TO_BASE64", TEXT_OR_BYTES, Results.STRING, bytes -> {
            Limits.checkGenerated(4 * Math.ceil(bytes.length / 3.0));
            return Base64.getEncoder().encodeToString(bytes);
        });
        table.add("FROM_BASE64", TEXT, Results.BYTES, Converters.to(DataType.BYTES)::convert);
        table.add("URL_ENCODE", TEXT, Results.STRING, EncodingFunctions::urlEncode);
        table.add("URL_DECODE", TEXT, Results.STRING, EncodingFunctions::urlDecode);
    }

    public static byte[] fromHex(String text) {
        try {
            return HexFormat.of().parseHex(text);
        } catch (IllegalArgumentException e) {
            throw new BadValueException("expected pairs of hexadecimal digits, found " + Values.describe(text));
        }
    }

    private static String digest(String algorithm, byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new ConfigurationException("this Java runtime does not offer " + algorithm, e);
        }
    }

    private static long checksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return checksum.getValue();
    }

    private static byte[] toUtf8(String text) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new BadValueException("expected Unicode text, found half of a surrogate pair");
        }
        return text.getBytes(UTF_8);
    }

    private static String fromUtf8(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new BadValueException("expected UTF-8 text, found " + Values.describe(bytes) + " that are not");
        }
    }

    private static String urlEncode(String text) {
        long length = 0;
        for (byte next : toUtf8(text)) {
            length += next > 0 && (Character.isLetterOrDigit(next) || " .-*_".indexOf(next) >= 0) ? 1 : 3;
        }
        Limits.checkGenerated((double) length);
        return URLEncoder.encode(text, UTF_8);
    }

    /** The JDK's decoder would turn escapes that are not UTF-8 into U+FFFD without a word. */
    private static String urlDecode(String text) {
        return ESCAPES.matcher(text).replaceAll(match -> switch (match.group()) {
            case "+" -> " ";
            case "%" ->
                throw new BadValueException(
                        "expected two hexadecimal digits after each %, found " + Values.describe(text));
            default -> Matcher.quoteReplacement(fromUtf8(fromHex(match.group().replace("%", ""))));
        });
    }
}
