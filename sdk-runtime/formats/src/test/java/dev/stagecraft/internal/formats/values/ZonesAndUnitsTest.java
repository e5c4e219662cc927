package dev.stagecraft.internal.formats.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.Fixtures;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZonesAndUnitsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            timestamp        | Europe/Paris    |         | '2024-07-01 12:00'           | 2024-07-01T10:00:00Z
            timestamp        | Europe/Paris    |         | '2024-01-01'                 | 2023-12-31T23:00:00Z
            timestamp        | Europe/Paris    |         | '2024-07-01 12:00Z'          | 2024-07-01T12:00:00Z
            timestamp        | Europe/Paris    |         | '2024-07-01 12:00 UTC'       | 2024-07-01T12:00:00Z
            timestamp        | Europe/Paris    |         | '2024-07-01 1:00 PM+01'      | 2024-07-01T12:00:00Z
            timestamp        | Europe/Paris    |         | '2024-10-27 02:30'           | 2024-10-27T00:30:00Z
            timestamp        | Europe/Paris    |         | '2024-10-27 02:30 CET'       | 2024-10-27T01:30:00Z
            timestamp        | Asia/Shanghai   |         | '2024-07-01 12:00:00 CST'    | 2024-07-01T04:00:00Z
            timestamp        | America/Chicago |         | '2024-01-01 1:00 PM cst'     | 2024-01-01T19:00:00Z
            timestamp        | Europe/Paris    |         | 1709208000000                | 2024-02-29T12:00:00Z
            local_timestamp  | Europe/Paris    |         | '2024-07-01 12:00'           | 2024-07-01T12:00:00
            timestamp        |                 | SECONDS | 1709208000                   | 2024-02-29T12:00:00Z
            timestamp        |                 | SECONDS | 1709208000.123               | 2024-02-29T12:00:00.123Z
            timestamp        | Europe/Paris    | SECONDS | '-0.5'                       | 1969-12-31T23:59:59.500Z
            timestamp        |                 | SECONDS | '2024-02-29'                 | 2024-02-29T00:00:00Z
            array<timestamp> |                 | MICROS  | [1709208000000001]           | ["2024-02-29T12:00:00.000001Z"]
            date             |                 | SECONDS | 1709164800                   | 2024-02-29
            time             |                 | SECONDS | 3601                         | 01:00:01
            long             |                 | SECONDS | 1709208000                   | 1709208000
            timestamp        |                 |         | 253402300799999              | 9999-12-31T23:59:59.999Z
            """)
    void whatTheSourceStatesIsApplied(
            String type, @Nullable ZoneId zone, @Nullable TimeScale unit, String value, String expected) {
        assertThat(Texts.toText(read(type, zone, unit, value))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            timestamp       |              |         | 1709208000000000          | a year outside 0 to 9999
            timestamp       |              |         | -315619200000000          | a year outside 0 to 9999
            local_timestamp |              |         | '1709208000000000'        | timeUnits
            timestamp       |              | SECONDS | 1709208000000             | a count of seconds since 1970
            timestamp       |              | SECONDS | 1e999999999               | a year outside 0 to 9999
            timestamp       |              | SECONDS | 1e-999999999              | finer than a nanosecond
            date            |              |         | 1709164800                | a year past 9999
            timestamp       |              |         | 1709208000.123            | name seconds in the source's option "timeUnits"
            timestamp       |              |         | '1709208000.123'          | name seconds in the source's option "timeUnits"
            timestamp       |              |         | '2024-07-01 12:00 CEST'   | the option "zone"
            timestamp       | Europe/Paris |         | '2024-07-01 12:00 CET'    | the name that Europe/Paris has at that time, CEST
            """)
    void whatWouldBeAGuessIsRefused(
            String type, @Nullable ZoneId zone, @Nullable TimeScale unit, String value, String cause) {
        assertThatThrownBy(() -> read(type, zone, unit, value))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(cause);
    }

    private static Object read(String type, @Nullable ZoneId zone, @Nullable TimeScale unit, String value) {
        Notation notation = new Notation(null, null, false, zone, unit == null ? Map.of() : Map.of("at", unit));
        return RowDecoders.json(EventSpec.parse("at:" + type), new ConversionRules(UndeclaredFields.IGNORED, notation))
                .decode(Fixtures.jsonBytes("{'at':" + value + "}"))
                .get(0)
                .values()[0];
    }
}
