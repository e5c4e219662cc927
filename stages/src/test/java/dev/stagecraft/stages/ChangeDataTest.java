package dev.stagecraft.stages;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.Event;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.SentMessage;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestKitExtension.class)
class ChangeDataTest {
    private static final String DEBEZIUM = "format: debezium-json, spec: 'id:int not null, p:int, doc:string, n:int'";
    private static final String PASS = "{stage: filter, with: {where: 'true'}}";
    private static final String WRITE = "{stage: write-kafka, with: {topic: out}}";
    private static final String MERGE = "{id: merge, stage: continuous-merge-into-array, with: {keys: p, into: all,"
            + " element: {id: id, doc: doc, n: n}, mode: running, elementKey: id}}";

    @ParameterizedTest
    @ValueSource(strings = {MERGE, "{id: once, stage: deduplicate, with: {by: id}}", WRITE})
    void aDeletesTombstoneChangesNothing(String step, TestKit kit) {
        Harness run = start(kit, DEBEZIUM, step);
        send(run, "{'op':'c','after':{'id':3,'p':1,'doc':'a','n':1}}");

        assertThat(send(run, "{'op':'d','before':{'id':3},'after':null}")).hasSize(1);
        assertThat(run.send(TestMessage.of(null).key("k"))).isEmpty();
        assertThat(run.deadLetters()).isEmpty();
    }

    @Test
    void aDeleteGoesOutAsATombstoneAndATombstoneCanBeAskedFor(TestKit kit) {
        Harness run = start(kit, DEBEZIUM + ", tombstones: delete", WRITE);
        send(run, "{'op':'d','before':{'id':3},'after':null}");
        run.send(TestMessage.of(null).key("other"));

        assertThat(run.messages("out")).map(SentMessage::key).containsExactly("k", "other");
        assertThat(run.messages("out")).map(SentMessage::valueBytes).containsOnlyNulls();
    }

    @Test
    void aMergeKeepsAnUnchangedLargeColumnAndAWriterRefusesToInventIt(TestKit kit) {
        String update = "{'op':'u','after':{'id':1,'p':1,'doc':'__debezium_unavailable_value','n':2}}";
        Harness merge = start(kit, DEBEZIUM, MERGE);
        send(merge, "{'op':'r','after':{'id':1,'p':1,'doc':'long','n':1}}");
        Harness writer = start(kit, DEBEZIUM, WRITE);
        send(writer, update);

        assertThatEvents(send(merge, update)).containsExactly("{p: 1, all: [{id: 1, doc: long, n: 2}]}");
        assertThat(writer.messages("out")).isEmpty();
        assertThat(writer.deadLetters()).singleElement().asString().contains("doc", "whenAbsent");
    }

    @Test
    void withoutTheSchemaOptionsSayWhatColumnsMeanAndAKeyLosesItsEnvelope(TestKit kit) {
        Harness run = start(
                kit,
                "format: debezium-json, spec: 'at:timestamp, sum:decimal(6,2), seen:timestamp', timeUnits: {at: micros},"
                        + " base64Decimals: true, metadata: {seen: source.ts_us}, keyFormat: json, keyType: 'struct<id:int>'",
                PASS);
        TestMessage change =
                message("{'op':'c','source':{'ts_us':1000000},'after':{'at':1709208000000000,'sum':'B88='}}");

        assertThatEvents(run.send(change.key("{\"schema\":{},\"payload\":{\"id\":3}}")))
                .containsExactly(
                        "{at: '2024-02-29T12:00:00Z', sum: 19.99, seen: '1970-01-01T00:00:01Z', _key: {id: 3}}");
    }

    @Test
    void anEmptyBeforeImageIsNoKeyChangeAndMetadataKeepsItsDigits(TestKit kit) {
        Harness run = start(
                kit,
                "format: goldengate-json, spec: 'ID:int, at:timestamp, pos:string', primaryKey: ID, metadata: {at: op_ts, pos: pos}",
                PASS);

        assertThat(
                        send(
                                run,
                                "{'op_type':'U','op_ts':'2024-02-29 12:00:00.000001','pos':'00000000010000002345','before':{},'after':{'ID':4}}"))
                .singleElement()
                .extracting(Event::isDelete, row -> row.get(0), row -> row.get(1), row -> row.get(2))
                .containsExactly(false, 4, Instant.parse("2024-02-29T12:00:00.000001Z"), "00000000010000002345");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            goldengate-json                 | {'op_type':'U','primary_keys':['ID'],'before':{'ID':1,'N':5},'after':{'ID':2}}
            goldengate-json                 | {'before':{'ID':1,'N':5},'after':{'ID':2},'op_type':'UPDATE','primary_keys':['ID']}
            goldengate-json, primaryKey: id | {'op_type':'U','before':{'ID':1,'N':5},'after':{'ID':2}}
            debezium-json, primaryKey: id   | {'op':'u','before':{'id':1,'n':5},'after':{'id':2,'n':5}}
            """)
    void aChangedKeyDeletesTheOldRowAndCarriesItsColumnsOver(String format, String change, TestKit kit) {
        List<Event> events = send(start(kit, "spec: 'id:int, n:int', format: " + format, PASS), change);

        assertThatEvents(events).containsExactly("{id: 1, n: 5, _delete: true}", "{id: 2, n: 5}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            goldengate-json | {'table':'SHOP.%s','op_type':'I','after':{'id':%s}}
            goldengate-json | {'op_type':'INSERT','after':{'id':%2$s},'qual_table':'DB.SHOP.%1$s'}
            goldengate-json | {'table':'SHOP.%s','op_type':'I','id':%s}
            debezium-json   | {'after':{'id':%2$s},'source':{'db':'shop','table':'%1$s'},'op':'c'}
            """)
    void otherTablesAreLeftOutUnreadInATopicAndInAFile(String format, String change, TestKit kit) {
        String options = "spec: 'id:int', table: shop.orders, format: " + format;
        List<String> changes = List.of(change.formatted("OLD_ORDERS", "'text'"), change.formatted("ORDERS", 7));
        Harness topic = start(kit, options, PASS);
        changes.forEach(text -> send(topic, text));
        kit.resource("in.json", "\uFEFF" + String.join("\r\n", changes).replace('\'', '"'));
        Harness file = Steps.start(kit, "{id: in, source: file, with: {path: in.json, " + options + "}}", PASS);

        assertThatEvents(topic.events()).containsExactly("{id: 7}");
        assertThatEvents(file.read("in")).containsExactly("{id: 7}");
        assertThat(topic.deadLetters()).isEmpty();
        assertThat(file.deadLetters()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: json, table: t                         | need the format goldengate-json or debezium-json
            format: goldengate-json, timeUnits: {id: nanos} | so it has no unit
            format: debezium-json, primaryKey: idd         | no attribute "idd"
            """)
    void anOptionThatWouldDoNothingIsAProblem(String options, String problem, TestKit kit) {
        assertThatThrownBy(() -> start(kit, "spec: 'id:int', " + options, PASS)).hasMessageContaining(problem);
    }

    private static Harness start(TestKit kit, String options, String step) {
        return Steps.start(kit, "{id: in, source: kafka, with: {topic: in, " + options + "}}", step);
    }

    private static TestMessage message(String change) {
        return TestMessage.of(change.replace('\'', '"')).key("k");
    }

    private static List<Event> send(Harness run, String change) {
        return run.send(message(change));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            postgresql | {'id':3}       | 'id':3,'p':0,'doc':'','n':null   | {id: 3, p: !absent, doc: !absent, n: !absent}
            postgresql | {'id':0,'p':0} | 'id':0,'p':0,'doc':'','n':0      | {id: 0, p: 0, doc: !absent, n: !absent}
            postgresql | not json       | 'id':3,'p':0,'doc':'','n':0      | {id: 3, p: !absent, doc: !absent, n: !absent}
            postgresql | {'id':3}       | 'id':3,'p':0,'doc':'full','n':0  |
            mysql      | {'id':3}       | 'id':3,'p':0,'doc':'','n':0      |
            """)
    void whatDebeziumFillsIntoPostgresDeletesDecidesNoCondition(
            String connector, String key, String before, @Nullable String passed, TestKit kit) {
        Harness run = start(kit, DEBEZIUM, "{stage: filter, with: {where: \"doc = 'open' AND n IS NOT NULL\"}}");

        List<Event> events =
                run.send(message("{'op':'d','source':{'connector':'%s'},'before':{%s}}".formatted(connector, before))
                        .key(key.replace('\'', '"')));

        assertThat(events.stream()
                        .map(event -> Stream.of("id", "p", "doc", "n")
                                .map(name -> name + ": " + (event.isAbsent(name) ? "!absent" : event.get(name)))
                                .collect(joining(", ", "{", "}"))))
                .containsExactlyElementsOf(Stream.ofNullable(passed).toList());
    }
}
