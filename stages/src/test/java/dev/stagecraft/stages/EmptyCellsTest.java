package dev.stagecraft.stages;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;

import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestKitExtension.class)
class EmptyCellsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,a,b,c\n1,,\"\",\n",
                "id;a;b;c\r\n1;;\"\";\r\n",
                "id, a, b, c\n1, , \"\", \n",
                "a\tid\tb\tc\n\t1\t\"\"\t"
            })
    void onlyQuotesMakeEmptyTextInASourceAndALookup(String file, TestKit kit) {
        Harness run = Steps.startWith(
                kit.resource("rows.csv", file),
                "",
                "{id: in, source: file, with: {path: rows.csv, spec: 'id:int, a:string, b:string, ...rest'}}",
                "{stage: select, with: {keep: id}}",
                "{stage: lookup, with: {file: rows.csv, spec: 'id:int, a:string, b:string, c:string', match: {id: id}}}");

        assertThatEvents(run.read("in")).containsExactly("{id: 1, a: null, b: '', c: null}");
        assertThatEvents(run.events("in")).containsExactly("{id: 1, a: null, b: '', rest: {c: null}}");
    }

    @Test
    void theSettingMakesEveryEmptyCellText(TestKit kit) {
        Harness run = Steps.startWith(
                kit.resource("rows.csv", "id,a,n\n1,,\n"),
                "emptyCells: text",
                "{id: in, source: file, with: {path: rows.csv, spec: 'id:int, a:string, n:int'}}");

        assertThatEvents(run.read("in")).containsExactly("{id: 1, a: '', n: null}");
    }
}
