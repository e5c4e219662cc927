package dev.stagecraft.internal.formats;

import static dev.stagecraft.internal.formats.Fixtures.FAIL;
import static dev.stagecraft.internal.formats.Fixtures.jsonBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GoldenGateTest {
    private final RowDecoder decoder = ChangeFeed.json(ChangeFeed.Product.GOLDENGATE)
            .decoder(EventSpec.parse("ID:int not null, NAME:string not null, AGE:int"), FAIL, ChangeOptions.NONE);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'op_type':'I','after':{'ID':'4','AGE':null}}",
                "{'schema':{'fields':[{'field':'ID','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'0'}}]},'payload':{'op_type':'I','ID':'BA==','AGE':null}}",
                "{'op_type':'U','op_ts':'2024-02-29 12:00:00.000001','pos':'00000000010000002345','before':{},'after':{'ID':4,'AGE':null}}",
                "{'op_type':'UPDATE','before':{'ID':'bad','other':1},'after':{'ID':4,'AGE':null}}",
                "{'after':{'age':null,'id':4},'before':{'ID':'bad'},'op_type':'UPSERT'}",
                "{'before':null,'op_type':'INSERT','after':{'ID':4,'AGE':null}}",
                "{'table':'A.B','op_type':'U','op_ts':'x','current_ts':'x','pos':'1','primary_keys':['ID'],'tokens':{},'ID':'4','AGE':null}"
            })
    void insertOrUpdateIsItsAfterImageWithUncapturedColumnsAbsent(String message) {
        assertThat(decoder.decode(jsonBytes(message))).singleElement().satisfies(row -> {
            assertThat(row.values()).containsExactly(4, Absent.VALUE, null);
            assertThat(row.delete()).isFalse();
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'op_type':'D','before':{'ID':4,'NAME':null}}",
                "{'table':'A.B','op_type':'D','ID':4,'NAME':null}",
                "{'before':{'ID':4,'NAME':null},'after':null,'op_type':'DELETE'}"
            })
    void deleteIsItsBeforeImageAndExemptFromNotNull(String message) {
        assertThat(decoder.decode(jsonBytes(message))).singleElement().satisfies(row -> {
            assertThat(row.values()).containsExactly(4, null, Absent.VALUE);
            assertThat(row.delete()).isTrue();
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{'op_type':'T'}", "{'op_type':'DDL'}", "{'$schema':'x'}", "{'qual_table':'A.B','columns':[]}"})
    void truncateAndMetadataGiveNoRows(String message) {
        assertThat(decoder.decode(jsonBytes(message))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'op_type':'X','after':{}}              | op_type: expected I, U, D, T
            {'ID':4}                                | op_type: expected a GoldenGate operation
            {'columns':[],'after':{'ID':4}}         | op_type: expected a GoldenGate operation
            {'op_type':'U','before':{'ID':4}}       | after: an insert or update needs
            {'before':null,'op_type':'D'}           | before: a delete needs
            {'op_type':'I','after':{'NAME':null}}   | after.NAME: expected string not null
            {'op_type':'I','after':{'AGE':'old'}}   | after.AGE: expected int
            {'op_type':'I','after':{},'after':{}}   | after: the key appears twice
            {'op_type':'I','after':{'ID':4}         | malformed JSON
            """)
    void badChangeNamesTheCause(String message, String error) {
        assertThatThrownBy(() -> decoder.decode(jsonBytes(message)))
                .isInstanceOf(BadValueException.class)
                .hasMessageStartingWith(error);
    }
}
