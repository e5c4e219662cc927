package dev.stagecraft.stages.tables;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.Event;
import dev.stagecraft.stages.Steps;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(TestKitExtension.class)
class TableSourceTest {
    private static final String INSERT = "{'op_type': 'I', 'after': {'id': 1, 'name': 'Ash', 'age': 30}}";
    private static final String NEW_AGE = "{'op_type': 'U', 'before': {'id': 1}, 'after': {'id': 1, 'age': 31}}";

    @Test
    void uncapturedColumnComesFromTheStoredRowAndADeleteCarriesIt(TestKit kit) {
        Harness run = start(kit, ", primaryKey: id");
        send(run, INSERT);

        assertThatEvents(send(run, NEW_AGE))
                .containsExactly(
                        "{op: update, before: {id: 1, name: Ash, age: 30}, after: {id: 1, name: Ash, age: 31}, _key: 1}");
        assertThat(send(run, NEW_AGE)).isEmpty();
        assertThatEvents(send(run, "{'op_type': 'D', 'before': {'id': 1, 'name': '', 'age': 0}}"))
                .containsExactly("{op: delete, before: {id: 1, name: Ash, age: 31}, after: null}");
    }

    @Test
    void partOfARowThatWasNeverWholeIsBadUnlessNullsAreAskedFor(TestKit kit) {
        Harness run = start(kit, ", primaryKey: id");

        assertThat(send(run, NEW_AGE)).isEmpty();
        assertThat(run.deadLetters()).singleElement().asString().contains("name", "whenAbsent: null");
        assertThatEvents(send(start(kit, ", primaryKey: id, whenAbsent: null"), NEW_AGE))
                .containsExactly("{op: insert, before: null, after: {id: 1, name: null, age: 31}}");
    }

    @Test
    void newRowInheritsNothingFromADeletedOneWithItsKey(TestKit kit) {
        Harness run = start(kit, ", primaryKey: id, whenAbsent: null");
        Stream.of(INSERT, NEW_AGE, "{'op_type': 'D', 'before': {'id': 1}}").forEach(change -> send(run, change));

        send(run, "{'op_type': 'I', 'after': {'id': 1, 'age': 5}}");

        assertThatEvents(run.rows("in")).containsExactly("{id: 1, name: null, age: 5}");
    }

    @Test
    void newKeyGetsItsOldRowsColumnsOrIsBadWithTheRemedy(TestKit kit) {
        Harness shuffled = start(kit, ", primaryKey: id, whenAbsent: null");
        Harness local = start(kit, ", primaryKey: id}, shuffle: never, onError: {deadLetter: dead");
        for (Harness run : List.of(shuffled, local)) {
            send(run, INSERT);
            send(run, "{'op_type': 'U', 'before': {'id': 1}, 'after': {'id': 2}}");
        }

        assertThatEvents(local.rows("in")).containsExactly("{id: 2, name: Ash, age: 30}");
        assertThat(shuffled.rows("in")).isEmpty();
        assertThat(shuffled.deadLetters()).singleElement().asString().contains("shuffle: never");
    }

    @Test
    void undeclaredColumnsAreFilledToo(TestKit kit) {
        Harness run = Steps.startTables(
                kit,
                "{id: in, source: kafka, with: {topic: in, format: debezium-json, spec: 'id:int, ...rest', primaryKey: id}}");

        send(run, "{'op': 'c', 'after': {'id': 1, 'notes': 'long', 'n': 1}}");
        send(run, "{'op': 'u', 'after': {'id': 1, 'notes': '__debezium_unavailable_value', 'n': null}}");

        assertThat(run.rows("in"))
                .singleElement()
                .extracting(row -> String.valueOf(row.get("rest")))
                .isEqualTo("{notes=long, n=null}");
    }

    @Test
    void messageWhoseKeyIsNotItsPrimaryKeyIsBadWhereTombstonesCount(TestKit kit) {
        Harness run = Steps.startTables(kit, Steps.table("in", "id:int"));

        Stream.of("7", "k1", "1")
                .forEach(key -> run.send(TestMessage.of("{\"id\": 1}").key(key)));

        assertThat(run.deadLetters()).hasSize(2).allMatch(bad -> bad.error().contains("tombstones: drop"));
        assertThatEvents(run.rows("in")).containsExactly("{id: 1}");
    }

    @Test
    void truncateStopsTheRunWhateverThePolicy(TestKit kit) {
        Harness run = start(kit, ", primaryKey: id");
        send(run, INSERT);

        assertThatThrownBy(() -> send(run, "{'op_type': 'T'}")).hasMessageContaining("truncate");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                | primaryKey
            , primaryKey: di                  | no attribute "di"
            , primaryKey: id, whenAbsent: omit | a row of a table is whole
            """)
    void wrongOptionsAreRefused(String options, String problem, TestKit kit) {
        assertThatThrownBy(() -> start(kit, options)).hasMessageContaining(problem);
    }

    private static Harness start(TestKit kit, String options) {
        return Steps.startTables(
                kit,
                "{id: in, source: kafka, with: {topic: in, format: goldengate-json, spec: 'id:int, name:string, age:int'%s}}"
                        .formatted(options),
                "{stage: changes}");
    }

    private static List<Event> send(Harness run, String change) {
        return run.send(TestMessage.of(change.replace('\'', '"')));
    }
}
