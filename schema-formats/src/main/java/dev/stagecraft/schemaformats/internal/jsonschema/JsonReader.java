package dev.stagecraft.schemaformats.internal.jsonschema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.function.Function;

/** Parses with the host's own parser, so that its limits and its messages are those of the format {@code json}. */
final class JsonReader implements Codec.Reader {
    private final Form form;
    private final Converter objects;
    private final Converter arrays;

    JsonReader(Form form, Function<DataType, Converter> converters) {
        this.form = form;
        this.objects = converters.apply(DataType.map(DataType.JSON));
        this.arrays = converters.apply(DataType.array(DataType.JSON));
    }

    @Override
    public Object read(byte[] bytes) {
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().stripLeading();
        } catch (CharacterCodingException e) {
            throw new BadValueException("the JSON is not UTF-8");
        }
        return form.decode(text.startsWith("{") ? requireNonNull(objects.convert(text)) : otherThanObject(text));
    }

    /** The host parses text only on its way to a container. */
    private Object otherThanObject(String text) {
        List<?> values = (List<?>) requireNonNull(arrays.convert("[" + text + "]"));
        if (values.size() != 1 || values.get(0) == null) {
            throw new BadValueException(
                    "expected one JSON value other than null, found " + (values.size() == 1 ? "null" : values.size()));
        }
        return values.get(0);
    }
}
