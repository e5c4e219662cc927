package dev.stagecraft.internal.formats.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.JsonInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON objects as rows. An array of them gives a row for each. */
public final class JsonRowDecoder implements RowDecoder {
    private final JsonInput.TokenReader reader;
    private final JsonInput.TokenReader oneOrMany;

    public JsonRowDecoder(EventSpec spec, ConversionRules rules) {
        JsonObjectReader fields = new JsonObjectReader(spec, rules, FieldPath.ROOT);
        this.reader = parser -> new Row(fields.read(parser, false), false);
        this.oneOrMany = parser -> parser.hasToken(JsonToken.START_ARRAY) ? elements(parser) : reader.read(parser);
    }

    @Override
    public List<Row> decode(byte[] message) {
        return rows(message, 0, message.length);
    }

    /** The rows of each line that is not blank. */
    public List<Row> decodeLines(byte[] message) {
        JsonInput.checkItems(message, 0, message.length);
        List<Row> rows = new ArrayList<>();
        int start = JsonInput.byteOrderMarkLength(message, 0, message.length);
        for (int line = 1; start < message.length; line++) {
            int end = start;
            boolean blank = true;
            for (; end < message.length && message[end] != '\n'; end++) {
                blank = blank && (message[end] == ' ' || message[end] == '\t' || message[end] == '\r');
            }
            try {
                if (!blank) {
                    rows.addAll(rows(message, start, end - start));
                }
            } catch (BadValueException e) {
                throw new BadValueException(e.getPath(), e.getProblem() + " (line " + line + " of the message)");
            }
            Limit.checkFanOut(rows.size());
            start = end + 1;
        }
        return rows;
    }

    private List<Row> rows(byte[] message, int offset, int length) {
        Object read = requireNonNull(JsonInput.read(message, offset, length, oneOrMany));
        return read instanceof List<?> rows ? rows.stream().map(Row.class::cast).toList() : List.of((Row) read);
    }

    private List<@Nullable Object> elements(JsonParser array) throws IOException {
        JsonStreamContext elements = array.getParsingContext();
        return JsonInput.list(array, element -> {
            Limit.checkFanOut(elements.getEntryCount());
            return reader.read(element);
        });
    }
}
