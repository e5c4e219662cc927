package dev.stagecraft.internal.formats.values;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.values.Absent;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams attribute values to a JSON generator. */
final class JsonOutput {
    private final JsonGenerator generator;
    private final WhenAbsent whenAbsent;

    JsonOutput(JsonGenerator generator, WhenAbsent whenAbsent) {
        this.generator = generator;
        this.whenAbsent = whenAbsent;
    }

    void write(@Nullable Object value, int depth) throws IOException {
        if (value == null) {
            generator.writeNull();
        } else if (value instanceof String text) {
            generator.writeString(Texts.wellFormed(text));
        } else if (value instanceof Integer || value instanceof Long) {
            generator.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean truth) {
            generator.writeBoolean(truth);
        } else if (Numbers.isFinite(value)) {
            generator.writeNumber(Numbers.toText((Number) value));
        } else if (Containers.isObject(value)) {
            Limit.checkNesting(depth + 1);
            generator.writeStartObject();
            Containers.<IOException>forEachField(value, (name, field) -> writeField(name, field, depth + 1));
            generator.writeEndObject();
        } else if (value instanceof List<?> list) {
            Limit.checkNesting(depth + 1);
            writeArray(list, depth + 1);
        } else {
            generator.writeString(Texts.toText(value));
        }
    }

    private void writeArray(List<?> list, int depth) throws IOException {
        generator.writeStartArray();
        int index = 0;
        for (Object item : list) {
            try {
                write(item, depth);
            } catch (BadValueException e) {
                throw e.inElement(index);
            }
            index++;
        }
        generator.writeEndArray();
    }

    private void writeField(String name, @Nullable Object value, int depth) throws IOException {
        boolean absent = value instanceof Absent;
        if (absent && whenAbsent == WhenAbsent.FAIL) {
            throw Mismatch.absent(name);
        }
        if (absent && whenAbsent == WhenAbsent.OMIT) {
            return;
        }
        generator.writeFieldName(name);
        try {
            write(absent ? null : value, depth);
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }
}
