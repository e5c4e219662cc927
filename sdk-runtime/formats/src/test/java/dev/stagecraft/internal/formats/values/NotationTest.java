package dev.stagecraft.internal.formats.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DateOrder;
import dev.stagecraft.api.DecimalMark;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.formats.Fixtures;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.DatumDecoder;
import dev.stagecraft.internal.formats.avro.DatumEncoder;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotationTest {
    private static final Map<String, Notation> NOTATIONS = Map.of(
            "none", Notation.UNSTATED,
            "dmy", new Notation(DateOrder.DMY, null, false),
            "mdy", new Notation(DateOrder.MDY, null, false),
            "comma", new Notation(null, DecimalMark.COMMA, false),
            "point", new Notation(null, DecimalMark.POINT, false),
            "base64", new Notation(null, null, true));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            dmy    | date         | 01/02/2024          | 2024-02-01
            mdy    | date         | 01/02/2024          | 2024-01-02
            dmy    | date         | 2024-01-02          | 2024-01-02
            dmy    | timestamp    | 1.2.2024 13:30      | 2024-02-01T13:30:00Z
            mdy    | timestamp    | 1-2-2024 1:30:00 PM | 2024-01-02T13:30:00Z
            dmy    | string       | 01/02/2024          | 01/02/2024
            comma  | decimal(9,2) | -1.234,5            | -1234.50
            comma  | double       | 1 234 567,5         | 1234567.5
            comma  | double       | ,5                  | 0.5
            comma  | double       | 1,5E-2              | 0.015
            comma  | int          | 1.234               | 1234
            comma  | string       | 1,5                 | 1,5
            point  | decimal(9,2) | 1,234.5             | 1234.50
            point  | double       | 1'234.5             | 1234.5
            point  | double       | 1.234               | 1.234
            base64 | decimal(9,2) | B88=                | 19.99
            base64 | decimal(9,2) | /w==                | -0.01
            base64 | int          | 1234                | 1234
            """)
    void statedNotationIsReadAlikeByConvertersAndAvro(String notation, String type, String text, String expected) {
        Schema schema = AvroSchemas.derive(DataType.parse(type), "value");
        byte[] avro = new DatumEncoder(schema, WhenAbsent.FAIL, rules(notation)).encode(text);

        assertThat(convert(notation, type, text)).hasToString(expected);
        assertThat(DatumDecoder.plain(schema).decode(avro)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            none   | date         | 01/02/2024 | dateOrder (--date-order)
            none   | double       | 1,5        | decimalMark (--decimal-mark)
            none   | decimal(9,2) | B88=       | base64Decimals (--base64-decimals)
            none   | decimal(9,2) | AQID       | base64Decimals (--base64-decimals)
            mdy    | date         | 29/02/2024 | month first, found "29/02/2024"
            dmy    | date         | 01/02/24   | the century is never guessed
            comma  | double       | 1.5        | the decimal mark is set to comma
            comma  | double       | 0.123      | the decimal mark is set to comma
            comma  | double       | 1,234.5    | the decimal mark is set to comma
            point  | double       | 1,5        | the decimal mark is set to point
            base64 | decimal(9,2) | 19.99      | a decimal in base64
            """)
    void whatWouldBeAGuessIsRefusedWithItsOption(String notation, String type, String text, String message) {
        assertThatThrownBy(() -> convert(notation, type, text))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(message);
    }

    @Test
    void notationReachesNestedTextAndLeavesRealNumbersAlone() {
        RowDecoder decoder = RowDecoders.json(EventSpec.parse("a:array<struct<n:double>>"), rules("comma"));

        Object read = decoder.decode(Fixtures.jsonBytes("{'a':[{'n':'1.234'},{'n':1.234},{'n':''}]}"))
                .get(0)
                .values()[0];

        assertThat(read).hasToString("[{n=1234.0}, {n=1.234}, {n=null}]");
    }

    private static Object convert(String notation, String type, String text) {
        return Converters.to(DataType.parse(type), rules(notation), FieldPath.ROOT)
                .convert(text);
    }

    private static ConversionRules rules(String notation) {
        return new ConversionRules(UndeclaredFields.IGNORED, NOTATIONS.get(notation));
    }
}
