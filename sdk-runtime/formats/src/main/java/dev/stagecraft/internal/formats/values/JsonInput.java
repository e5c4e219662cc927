package dev.stagecraft.internal.formats.values;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.values.JsonObject;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs a streaming reader over exactly one JSON value, and turns the parser's complaints into bad records. */
public final class JsonInput {
    /** The parser's advice to programmers, which follows the cause in its messages. */
    private static final Pattern ADVICE = Pattern.compile(
            "(?s)(: enable `| \\(for \\w+ starting at| \\(start marker| \\(not recognized as|, from `).*");

    private JsonInput() {}

    /** Reads a value from its first token, which is the parser's current one, to its last. */
    public interface TokenReader {
        @Nullable
        Object read(JsonParser parser) throws IOException;
    }

    private interface Opener {
        JsonParser open() throws IOException;
    }

    /** Reads UTF-8, with or without a byte-order mark. */
    public static @Nullable Object read(byte[] bytes, int offset, int length, TokenReader reader) {
        int mark = byteOrderMarkLength(bytes, offset, length);
        requireUtf8Start(bytes, offset + mark, length - mark);
        checkItems(bytes, offset + mark, length - mark);
        try (JsonParser parser = Json.FACTORY.createParser(bytes, offset + mark, length - mark)) {
            return readOnly(parser, reader);
        } catch (IOException | NumberFormatException e) {
            throw malformed(e);
        }
    }

    /** Reads UTF-8 that has no spec, and so may have any number of different keys. */
    public static @Nullable Object readValue(byte[] bytes) {
        return readAnyKeys(bytes, JsonInput::value);
    }

    /** Like {@link #readValue}, with another reader. */
    public static @Nullable Object readAnyKeys(byte[] bytes, TokenReader reader) {
        requireUtf8Start(bytes, 0, bytes.length);
        return read(Texts.fromUtf8(bytes, 0, bytes.length), reader);
    }

    /** Refuses JSON values that have too many items between them, before any is built. */
    public static void checkItems(byte[] bytes, int offset, int length) {
        if (mayHaveTooManyItems(length)) {
            countItems(() -> Json.FOR_ANY_KEYS.createParser(bytes, offset, length));
        }
    }

    /** The same for text. */
    public static void checkItems(String text) {
        if (mayHaveTooManyItems(text.length())) {
            countItems(() -> Json.FOR_ANY_KEYS.createParser(text));
        }
    }

    /** An item takes two characters or more, so ordinary records are never counted. */
    private static boolean mayHaveTooManyItems(int length) {
        return length / 2 > Limit.ITEMS.value();
    }

    private static void countItems(Opener opener) {
        try (JsonParser parser = opener.open()) {
            long items = 0;
            int depth = 0;
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (depth > 0 && (token.isScalarValue() || token.isStructStart())) {
                    Limit.checkItems(++items);
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            }
        } catch (IOException malformed) {
            // Reading stops at the same place, and says why.
        }
    }

    static @Nullable Object read(String text, TokenReader reader) {
        checkItems(text);
        try (JsonParser parser = Json.FOR_ANY_KEYS.createParser(text)) {
            return readOnly(parser, reader);
        } catch (IOException | NumberFormatException e) {
            throw malformed(e);
        }
    }

    /** 3 if the bytes start with UTF-8's byte-order mark, or else 0. */
    public static int byteOrderMarkLength(byte[] bytes, int offset, int length) {
        boolean marked = length >= 3
                && bytes[offset] == (byte) 0xEF
                && bytes[offset + 1] == (byte) 0xBB
                && bytes[offset + 2] == (byte) 0xBF;
        return marked ? 3 : 0;
    }

    /** The value at the current token, as a {@code json} value. */
    public static @Nullable Object value(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> Texts.wellFormed(parser.getText());
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> fraction(parser);
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            case START_ARRAY -> list(parser, JsonInput::value);
            case START_OBJECT -> object(parser);
            default -> null;
        };
    }

    public static List<@Nullable Object> list(JsonParser parser, TokenReader element) throws IOException {
        List<@Nullable Object> list = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            try {
                list.add(element.read(parser));
            } catch (BadValueException e) {
                throw e.inElement(list.size());
            }
        }
        return Collections.unmodifiableList(list);
    }

    public static Map<String, @Nullable Object> map(JsonParser parser, TokenReader element) throws IOException {
        Map<String, @Nullable Object> map = entries(parser, element);
        return map.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(map);
    }

    private static Map<String, @Nullable Object> object(JsonParser parser) throws IOException {
        Map<String, @Nullable Object> map = entries(parser, JsonInput::value);
        return map.isEmpty() ? Collections.emptyMap() : new JsonObject(map);
    }

    private static Map<String, @Nullable Object> entries(JsonParser parser, TokenReader element) throws IOException {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            put(map, key, parser, element);
        }
        return map;
    }

    /** Reads the value at the current token into a map, under a key that must be new. */
    public static void put(Map<String, @Nullable Object> map, String key, JsonParser parser, TokenReader element)
            throws IOException {
        int size = map.size();
        try {
            map.put(Texts.wellFormed(key), element.read(parser));
        } catch (BadValueException e) {
            throw e.inField(key);
        }
        if (map.size() == size) {
            throw duplicate(key);
        }
    }

    public static BadValueException duplicate(String key) {
        return new BadValueException(key, "the key appears twice");
    }

    /** The cause and the position, without the parser's advice. */
    public static String explain(JsonProcessingException e) {
        String cause = e instanceof JsonEOFException || e.getOriginalMessage().startsWith("Unexpected end-of-input")
                ? "it ends too early"
                : ADVICE.matcher(e.getOriginalMessage()).replaceFirst(e.getLocation() == null ? ")" : "");
        JsonLocation at = e.getLocation();
        if (at == null) {
            return cause;
        }
        return cause + " (" + (at.getLineNr() > 1 ? "its line " + at.getLineNr() + ", " : "") + "column "
                + at.getColumnNr() + ")";
    }

    /** Jackson would take these starts for UTF-16 or UTF-32, and decode them leniently. */
    private static void requireUtf8Start(byte[] bytes, int offset, int length) {
        if (length > 0 && bytes[offset] == 0) {
            throw new BadValueException(
                    "expected JSON, found the first byte 0x00, which suggests Avro, Protobuf or JSON Schema in Confluent's wire format");
        }
        if (length > 1 && (bytes[offset] < 0 || bytes[offset + 1] == 0)) {
            throw new BadValueException("expected JSON in UTF-8, found the first bytes 0x%02x 0x%02x"
                    .formatted(bytes[offset], bytes[offset + 1]));
        }
    }

    private static Number fraction(JsonParser parser) throws IOException {
        BigDecimal number = parser.getDecimalValue();
        // A BigDecimal has no negative zero.
        return number.signum() == 0 && parser.getText().startsWith("-") ? Double.valueOf(-0.0) : number;
    }

    private static @Nullable Object readOnly(JsonParser parser, TokenReader reader) throws IOException {
        if (parser.nextToken() == null) {
            throw new BadValueException("expected JSON, found nothing");
        }
        Object value = reader.read(parser);
        if (parser.nextToken() != null) {
            throw new BadValueException("expected one JSON value, found more text after it");
        }
        return value;
    }

    private static BadValueException malformed(Exception e) {
        return new BadValueException("malformed JSON: "
                + (e instanceof JsonProcessingException json
                        ? explain(json)
                        : "a number or character is out of range"));
    }
}
