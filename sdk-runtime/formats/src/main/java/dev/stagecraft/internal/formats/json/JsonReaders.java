package dev.stagecraft.internal.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.JsonInput;
import dev.stagecraft.internal.formats.values.JsonInput.TokenReader;
import dev.stagecraft.internal.formats.values.Texts;

/** Compiles a type into a reader. A token of the type's own shape is read in place; any other is converted. */
public final class JsonReaders {
    private JsonReaders() {}

    public static TokenReader of(DataType type, ConversionRules rules, FieldPath path) {
        Converter converter = Converters.to(type, rules, path);
        TokenReader converting = parser -> converter.convert(JsonInput.value(parser));
        return switch (type.getKind()) {
            case STRING ->
                parser -> parser.hasToken(JsonToken.VALUE_STRING)
                        ? Texts.wellFormed(parser.getText())
                        : converting.read(parser);
            case INT ->
                parser -> parser.hasToken(JsonToken.VALUE_NUMBER_INT)
                                && parser.getNumberType() == JsonParser.NumberType.INT
                        ? (Object) parser.getIntValue()
                        : converting.read(parser);
            case LONG ->
                parser -> parser.hasToken(JsonToken.VALUE_NUMBER_INT)
                                && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                        ? (Object) parser.getLongValue()
                        : converting.read(parser);
            case JSON -> on(JsonToken.VALUE_NULL, converting, JsonInput::value);
            case ARRAY -> {
                TokenReader element = of(type.getElement(), rules, path.element());
                yield on(JsonToken.START_ARRAY, parser -> JsonInput.list(parser, element), converting);
            }
            case MAP -> {
                TokenReader element = of(type.getElement(), rules, path.element());
                yield on(JsonToken.START_OBJECT, parser -> JsonInput.map(parser, element), converting);
            }
            case STRUCT -> {
                EventSpec spec = type.getFields();
                JsonObjectReader fields = new JsonObjectReader(spec, rules, path);
                yield on(
                        JsonToken.START_OBJECT,
                        parser -> new ArrayStruct(spec, fields.read(parser, false)),
                        converting);
            }
            default -> converting;
        };
    }

    private static TokenReader on(JsonToken token, TokenReader then, TokenReader otherwise) {
        return parser -> parser.hasToken(token) ? then.read(parser) : otherwise.read(parser);
    }
}
