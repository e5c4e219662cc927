package dev.stagecraft.internal.formats;

import static dev.stagecraft.internal.formats.Fixtures.FAIL;
import static dev.stagecraft.internal.formats.Fixtures.json;
import static dev.stagecraft.internal.formats.Fixtures.jsonBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.values.Json;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DebeziumTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            decimal(6,2)     | 'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'} | 'B88=' | 19.99
            double           | 'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'} | '/2o=' | -1.5
            long             | 'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'0'} | '1200' | -2659020
            decimal(6,2)     | 'type':'string'                                | '1200'                     | 1200.00
            string           | 'name':'io.debezium.data.VariableScaleDecimal' | {'scale':3,'value':'B88='} | '1.999'
            timestamp        | 'name':'io.debezium.time.MicroTimestamp'       | 1709208000000000           | '2024-02-29T12:00:00Z'
            timestamp        | 'name':'io.debezium.time.NanoTimestamp'        | 1709208000000000001        | '2024-02-29T12:00:00.000000001Z'
            long             | 'name':'io.debezium.time.MicroTimestamp'       | 1709208000000000           | 1709208000000000
            date             | 'name':'io.debezium.time.Timestamp'            | 1709164800000              | '2024-02-29'
            string           | 'name':'io.debezium.time.Date'                 | 19782                      | '2024-02-29'
            time             | 'name':'io.debezium.time.MicroTime'            | 3601000000                 | '01:00:01'
            json             | 'name':'io.debezium.data.Json'                 | '[1, true]'                | [1,true]
            string           | 'name':'io.debezium.data.Json'                 | '[1, true]'                | '[1, true]'
            json             | 'type':'string'                                | '[1, true]'                | '[1, true]'
            array<boolean>   | 'items':{'type':'int16'}                       | [0,1,true]                 | [false,true,true]
            timestamp        | 'name':'io.debezium.time.ZonedTimestamp'       | 'infinity'                 | '9999-12-31T23:59:59.999Z'
            timestamp        | 'name':'io.debezium.time.MicroTimestamp'       | -9223372036832400000       | '0001-01-01T00:00:00Z'
            array<timestamp> | 'items':{'name':'io.debezium.time.MicroTimestamp'} | [1000000,null]         | ['1970-01-01T00:00:01Z',null]
            """)
    void theSchemaSaysWhatAColumnMeans(String type, String schema, String value, String expected) {
        String message =
                "{'schema':{'fields':[{'field':'after','fields':[{'field':'V',%s}]}]},'payload':{'op':'c','after':{'V':%s}}}"
                        .formatted(schema, value);

        assertThat(Json.write(decode("v:" + type, message).get(0).values()[0])).isEqualTo(json(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            v:decimal(9,2) | {'op':'c','after':{'v':'1200'}}           | base64Decimals
            v:timestamp    | {'op':'c','after':{'v':1709208000000000}} | timeUnits
            v:decimal(9,2) | {'op':'c','after':{'v':{'scale':2000000000,'value':'AQ=='}}} | out of range
            v:int          | {'op':'c','after':{'w':1}}                | after.w: the field is not declared
            v:int          | {'op':'d','before':null}                  | a delete needs the old row
            v:int          | {'op':'u','after':'text'}                 | after: expected a JSON object
            v:date         | {'schema':{'fields':[{'field':'after','fields':[{'field':'v','name':'io.debezium.time.Year'}]}]},'payload':{'op':'c','after':{'v':2024}}} | declare a number
            v:boolean      | {'op':'c','after':{'v':2}}                | true or false
            v:int          | {'id':1,'status':'END'}                   | the format json
            v:int          | {'v':1}                                   | the format json
            """)
    void whatWouldBeAGuessIsRefused(String spec, String message, String cause) {
        assertThatThrownBy(() -> decode(spec, message))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{'ts_ms':5}", "{'status':'END','id':'7:9','ts_ms':5,'event_count':2,'data_collections':[]}"})
    void heartbeatsAndMarksOfTransactionsGiveNoRows(String message) {
        assertThat(decode("id:string", message)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'__debezium_unavailable_value'",
                "'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='",
                "['__debezium_unavailable_value']",
                "[95,95,100,101,98,101,122,105,117,109,95,117,110,97,118,97,105,108,97,98,108,101,95,118,97,108,117,101]"
            })
    void thePlaceholderIsAnAbsentColumn(String placeholder) {
        assertThat(decode("doc:json not null, n:int", "{'op':'u','after':{'doc':" + placeholder + ",'n':2}}")
                        .get(0)
                        .values())
                .containsExactly(Absent.VALUE, 2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'op':'t','source':{'table':'bins'}}",
                "{'op':'m'}",
                "{'ddl':'DROP'}",
                "null",
                "{'schema':null,'payload':null}"
            })
    void whatNamesNoRowGivesNone(String message) {
        assertThat(decode("v:int", message)).isEmpty();
    }

    private static List<Row> decode(String spec, String message) {
        return ChangeFeed.json(ChangeFeed.Product.DEBEZIUM)
                .decoder(EventSpec.parse(spec), FAIL, ChangeOptions.NONE)
                .decode(jsonBytes(message));
    }
}
