package dev.stagecraft.internal.formats.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.checks.ValueCheck;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertersTest {
    private static Object convert(String type, Object value) {
        return Converters.to(DataType.parse(type)).convert(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            int             | "42"                             | 42
            int             | " 42 "                           | 42
            int             | "−42"                            | -42
            int             | 42.0                             | 42
            int             | ""                               | null
            long            | 1.5e3                            | 1500
            long            | "9223372036854775807"            | 9223372036854775807
            double          | 6.02e23                          | 6.02E23
            double          | 602000000000000000000000         | 6.02E23
            double          | -0.0                             | -0.0
            double          | "NaN"                            | "NaN"
            float           | 0.1234567891                     | 0.12345679
            decimal(5,2)    | 1.2300                           | 1.23
            decimal(5,2)    | "7"                              | 7.00
            boolean         | "TRUE"                           | true
            string          | 12345678901234567890.10          | "12345678901234567890.10"
            string          | ""                               | ""
            string          | {"a": [1, null]}                 | "{\\"a\\":[1,null]}"
            bytes           | "AP8="                           | "AP8="
            timestamp       | "2024-02-29 12:00:00.000001"     | "2024-02-29T12:00:00.000001Z"
            timestamp       | "1994-09-30:15:33:00"            | "1994-09-30T15:33:00Z"
            timestamp       | "2024-02-29T09:00-0300"          | "2024-02-29T12:00:00Z"
            timestamp       | "Feb 29, 2024 12:05 AM"          | "2024-02-29T00:05:00Z"
            timestamp       | -900                             | "1969-12-31T23:59:59.100Z"
            timestamp       | "1709208000000"                  | "2024-02-29T12:00:00Z"
            local_timestamp | "2024-03-31T02:30"               | "2024-03-31T02:30:00"
            date            | "2024/2/9"                       | "2024-02-09"
            date            | "29-FEB-2024"                    | "2024-02-29"
            date            | "1994-09-30:00:00:00"            | "1994-09-30"
            date            | 19782                            | "2024-02-29"
            time            | "1:30 pm"                        | "13:30:00"
            array<int>      | "[1, \\"2\\", null]"             | [1,2,null]
            map<long>       | {"a": "1"}                       | {"a":1}
            json            | "[1]"                            | "[1]"
            'struct<id:int, b:int>'   | {"ID": 1, "x": 2}      | {"id":1,"b":null}
            'struct<id:int, ...rest>' | {"ID": "x", "id": 1, "rest": 2} | {"id":1,"ID":"x","rest":2}
            """)
    void acceptsWhatLosesNothing(String type, String given, String expected) {
        Object converted = convert(type, Json.parse(given));

        assertThat(Json.write(converted)).isEqualTo(expected);
        assertThat(ValueCheck.check(DataType.parse(type), converted)).isEqualTo(converted);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            int             | 1.5                              | fraction would be lost
            int             | 2147483648                       | out of range for int
            int             | true                             | expected int, found true
            int not null    | ""                               | expected int not null, found ""
            long            | 1e999999999                      | out of range
            long            | 1e-999999999                     | fraction
            double          | 9007199254740993                 | cannot hold
            double          | 1709208000123000001              | cannot hold
            double          | 1e999                            | out of range
            double          | "1,5"                            | decimal commas
            double          | "1d"                             | expected double
            float           | 16777217                         | cannot hold
            decimal(5,2)    | 3.141                            | more decimal places
            decimal(5,2)    | 1e999999999                      | too large
            decimal(5,2)    | "B88="                           | base64
            boolean         | "yes"                            | true or false
            bytes           | "%%"                             | base64
            date            | "01/02/2024"                     | order of day and month
            date            | "01-Feb-24"                      | century
            date            | "2023-02-29"                     | no such date
            date            | "45351"                          | count of days
            date            | 20240229                         | counts days
            date            | "2024-02-29T00:00:01"            | time of day would be lost
            timestamp       | "20240229120000"                 | packed date
            timestamp       | "2024-02-29T12:00:00.0000000001" | expected timestamp
            local_timestamp | "2024-02-29T12:00:00+02:00"      | zone would be lost
            time            | 86400000                         | since midnight
            array<int>      | "[1,"                            | ends too early
            struct<id:int>  | {"ID": 1, "Id": 2}               | id: both "ID" and "Id"
            'struct<ab:int, AB:int>' | {"Ab": 1}               | could mean "ab" or "AB"
            struct<items:array<struct<qty:int not null>>> | {"items": [{"qty": 1}, {}]} | items[1].qty: expected int not null
            """)
    void refusesWhatLosesSomething(String type, String given, String message) {
        Object value = Json.parse(given);

        assertThatThrownBy(() -> convert(type, value))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(message);
    }

    @Test
    void doublesGiveTheirPrintedDigitsToDecimalsAndTheirExactValueToLongs() {
        assertThat(convert("decimal(3,2)", 0.1)).isEqualTo(new BigDecimal("0.10"));
        assertThat(convert("long", 0x1p60)).isEqualTo(1L << 60);
    }

    @Test
    void loneSurrogateIsRefused() {
        assertThatThrownBy(() -> convert("string", "a" + (char) 0xD83D)).hasMessageContaining("lone surrogate");
    }

    @Test
    void structBecomesPlainJsonValues() {
        Struct struct = Struct.of(EventSpec.parse("on:date, ...rest"), LocalDate.of(2024, 2, 29), Map.of("n", 1));

        assertThat(convert("json", struct)).isEqualTo(Map.of("on", "2024-02-29", "n", 1));
    }

    @Test
    void undeclaredFieldFailsWithItsPathWhenAskedTo() {
        Converter converter = Converters.to(
                DataType.parse("array<struct<mobile:string>>"), new UndeclaredFields(ExtraFields.FAIL, "step"));

        assertThatThrownBy(() -> converter.convert("[{\"mobil\":1}]"))
                .hasMessage("[0].mobil: the field is not declared; did you mean \"mobile\"?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int            | long not null             | true  | true
            long           | int                       | true  | false
            long           | double                    | true  | false
            int            | decimal(12,2)             | true  | true
            decimal(5,2)   | decimal(5,3)              | true  | false
            double         | decimal(900,400)          | true  | false
            string         | array<int>                | true  | false
            int            | string                    | true  | false
            struct<a:date> | json                      | true  | true
            array<int>     | array<long>               | true  | true
            struct<a:int>  | struct<b:int, a:long>     | true  | true
            struct<a:int>  | struct<b:int>             | true  | false
            struct<a:int>  | struct<b:int not null>    | false | false
            struct<a:int>  | int                       | false | false
            boolean        | date                      | false | false
            array<boolean> | array<date>               | false | false
            """)
    void typesTellWhetherSomeOrAllValuesConvert(String from, String to, boolean some, boolean all) {
        assertThat(Converters.canConvert(DataType.parse(from), DataType.parse(to)))
                .isEqualTo(some);
        assertThat(Converters.isAssignable(DataType.parse(from), DataType.parse(to)))
                .isEqualTo(all);
    }
}
