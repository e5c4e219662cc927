package dev.stagecraft.internal.formats.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.formats.values.Json;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What Debezium sends for a large column that a change left alone, and that the database did not log. */
public final class Placeholder {
    public static final String TEXT = "__debezium_unavailable_value";
    private static final byte[] BYTES = TEXT.getBytes(UTF_8);
    private static final String BASE64 = Base64.getEncoder().encodeToString(BYTES);

    /** As text, as bytes in each of their modes, and as an hstore. */
    private static final Set<String> TEXTS =
            Set.of(TEXT, BASE64, HexFormat.of().formatHex(BYTES), Json.write(Map.of(TEXT, TEXT)));

    private static final String AS_UUID = UUID.nameUUIDFromBytes(BYTES).toString();

    private Placeholder() {}

    /** It takes the form of its column. In an array of numbers, each is one of its bytes. */
    public static boolean is(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length() <= 4 * BYTES.length && TEXTS.contains(text);
        }
        if (value instanceof List<?> list) {
            return list.size() == 1
                    ? AS_UUID.equals(list.get(0)) || (!(list.get(0) instanceof List) && is(list.get(0)))
                    : list.size() == BYTES.length
                            && IntStream.range(0, BYTES.length)
                                    .allMatch(
                                            i -> list.get(i) instanceof Number code && code.doubleValue() == BYTES[i]);
        }
        if (value instanceof Map<?, ?> map) {
            return map.size() == 1 && TEXT.equals(map.get(TEXT));
        }
        return value instanceof byte[] bytes && Arrays.equals(bytes, BYTES);
    }
}
