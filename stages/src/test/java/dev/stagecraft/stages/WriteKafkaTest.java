package dev.stagecraft.stages;

import static dev.stagecraft.testkit.OutputAssert.assertThatMessages;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.Format;
import dev.stagecraft.api.Header;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.PipelineException;
import dev.stagecraft.testkit.SentMessage;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestKitExtension.class)
class WriteKafkaTest {
    private static final String ROW = "{id: 258, name: é, raw: yv4=, _key: k}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text  | name | c3a9
            text  | id   | 323538
            int   | id   | 00000102
            long  | id   | 0000000000000102
            bytes | raw  | cafe
            json  | name | 22c3a922
            """)
    void keysAndValuesHaveTheBytesOfTheirFormat(String format, String value, String hex, TestKit kit) {
        SentMessage sent =
                sent(kit, "format: %1$s, value: %2$s, keyFormat: %1$s, key: %2$s".formatted(format, value), ROW);

        assertThat(sent.valueBytes()).asHexString().isEqualToIgnoringCase(hex);
        assertThat(sent.keyBytes()).asHexString().isEqualToIgnoringCase(hex);
    }

    @ParameterizedTest
    @CsvSource({"name, c3a9", "id, 00000102", "CAST(id AS LONG), 0000000000000102", "raw, cafe", "id > 1, 74727565"})
    void aComputedKeyHasTheFormatOfItsType(String key, String hex, TestKit kit) {
        assertThat(sent(kit, "key: " + key, ROW).keyBytes()).asHexString().isEqualToIgnoringCase(hex);
    }

    @Test
    void byDefaultTheWholeEventIsJsonWithItsKeyTimeAndHeaders(TestKit kit) {
        SentMessage sent =
                sent(kit, "", "{id: 1, name: é, _key: k, _time: '2020-01-01T00:00:00.123Z', _headers: {h: [a, null]}}");

        assertThat(sent.valueBytes()).asString(UTF_8).isEqualTo("{\"id\":1,\"name\":\"é\",\"raw\":null}");
        assertThat(sent.key()).isEqualTo("k");
        assertThat(sent.time()).isEqualTo("2020-01-01T00:00:00.123Z");
        assertThat(sent.headers()).containsExactly(Header.ofText("h", "a"), Header.of("h", null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "avro"})
    void everyTypeComesBackAsItWent(String format, TestKit kit) {
        Harness writer = kit.stage("write-kafka")
                .input("b:boolean, l:long, f:float, d:double, m:decimal(30,2), x:bytes, t:timestamp, dt:date,"
                        + " a:array<struct<n:int, tags:map<string>>>")
                .options("{topic: out, format: " + format + "}")
                .start();
        String row = "{b: true, l: 9007199254740993, f: 0.1, d: 1e300, m: 12345678901234567890.12, x: yv4=,"
                + " t: '2026-03-02T09:00:00.123456Z', dt: '2026-03-02', a: [{n: 1, tags: {k: null}}, null]}";
        writer.send(row);

        assertThatMessages(writer.messages("out")).containsExactly("{value: " + row + "}");
    }

    @Test
    void aSingleAttributeIsTheValueOfAPlainFormat(TestKit kit) {
        kit.topic("out").format(Format.LONG);
        Harness writer = kit.stage("write-kafka")
                .input("`order`:int")
                .options("{topic: out, format: long}")
                .start();
        writer.send("{order: 5}");

        assertThatMessages(writer.messages("out")).containsExactly("{value: 5}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"format: json", "format: avro", "format: int, value: id"})
    void aDeleteIsATombstoneInEveryFormat(String options, TestKit kit) {
        assertThatMessages(List.of(sent(kit, options, "{id: 1, _key: k, _delete: true}")))
                .containsExactly("{key: k, value: null}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            null | {"id":1,"name":null,"raw":null}
            omit | {"id":1,"raw":null}
            """)
    void anOptionAllowsAbsentColumns(String whenAbsent, String json, TestKit kit) {
        assertThat(sent(kit, "whenAbsent: " + whenAbsent, "{id: 1, _absent: name}")
                        .valueBytes())
                .asString(UTF_8)
                .isEqualTo(json);
    }

    @Test
    void headersThatNameTheOldSchemaAreDropped(TestKit kit) {
        assertThat(sent(kit, "key: id", "{id: 1, _headers: {__key_schema_id: a, __value_schema_id: b, h: c}}")
                        .headers())
                .containsExactly(Header.ofText("h", "c"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            value: name                                   | {id: 1}                | would take for a delete
            format: int, value: name                      | {name: x}              | "x"
            format: json                                  | {id: 1, _absent: name} | did not capture
            newTopic: {config: {cleanup.policy: compact}} | {id: 1}                | the key is null
            format: json                                  | {_time: -1}            | in the past
            """)
    void whatWouldBeMisreadOrRefusedIsABadRecord(String options, String event, String message, TestKit kit) {
        assertThatThrownBy(() -> sent(kit, options, event)).hasMessageContainingAll("bad record", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: text                    | say which with the option "value"
            format: int, value: raw         | cannot be written as int
            keyFormat: long, key: raw       | cannot be written as long
            format: json, subject: s        | needs the format avro
            format: xml                     | no format "xml"
            connection: other               | no Kafka connection "other"
            newTopic: {partitions: 0}       | at least one partition
            """)
    void wrongOptionsAreProblems(String options, String message, TestKit kit) {
        assertThatThrownBy(() -> writer(kit, options))
                .isInstanceOf(PipelineException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anUntouchedAvroKeyKeepsItsBytesAndItsSchemaHeader(TestKit kit) {
        kit.topic("in").keySchema("\"string\"");
        Harness run = kit.pipeline("""
                version: 1
                name: copy
                connections: {kafka: {bootstrap.servers: one}, other: {bootstrap.servers: two}}
                steps:
                  - {source: kafka, with: {connection: kafka, topic: in, spec: "n:int", keyFormat: avro}}
                  - {stage: write-kafka, with: {topic: near}}
                  - {stage: write-kafka, with: {topic: far, connection: other}}
                """);
        run.send(TestMessage.of(Map.of("n", 1)).key("k").headers(Header.of("__key_schema_id", null)));

        assertThatMessages(run.messages("near"))
                .containsExactly("{key: k, value: {n: 1}, headers: {__key_schema_id: null}}");
        assertThatMessages(run.messages("far")).containsExactly("{key: k, value: {n: 1}, headers: {}}");
        // Another cluster's registry knows the schema by another id.
        assertThat(run.messages("far").get(0).keyBytes())
                .isNotEqualTo(run.messages("near").get(0).keyBytes());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            `unit price`:int, `1st`:int      | {unit price: 1, 1st: 2}    | {unit_price: 1, _1st: 2}
            a:struct<x:int>, b:struct<y:int> | {a: {x: 1}, b: {y: 2}}     | {a: {x: 1}, b: {y: 2}}
            a:array<array<int not null>>     | {a: [[1], []]}             | {a: [[1], []]}
            """)
    void aSchemaIsDerivedForAnyNamesAndShapes(String spec, String event, String value, TestKit kit) {
        Harness writer = kit.stage("write-kafka")
                .input(spec)
                .options("{topic: 1-out.x, format: avro}")
                .start();
        writer.send(event);

        assertThatMessages(writer.messages("1-out.x")).containsExactly("{value: " + value + "}");
    }

    @Test
    void aKeyThatAnEarlierStepSetIsWrittenInItsOwnType(TestKit kit) {
        kit.topic("out").keyFormat(Format.LONG);
        Harness run = kit.pipeline("""
                version: 1
                name: rekey
                connections: {kafka: {bootstrap.servers: one}}
                steps:
                  - {source: kafka, with: {topic: in, format: goldengate-json, spec: "id:long, name:string"}}
                  - {stage: select, with: {key: id, drop: id}}
                  - {stage: write-kafka, with: {topic: out}}
                """);
        run.send("{id: 1, name: a, _key: old}");
        run.send("{id: 1, _key: old, _delete: true}");

        assertThatMessages(run.messages("out")).containsExactly("{key: 1, value: {name: a}}", "{key: 1, value: null}");
    }

    private static SentMessage sent(TestKit kit, String options, String event) {
        Harness writer = writer(kit, options);
        writer.send(event);
        assertThat(writer.messages("out")).hasSize(1);
        return writer.messages("out").get(0);
    }

    private static Harness writer(TestKit kit, String options) {
        return kit.stage("write-kafka")
                .input("id:int, name:string, raw:bytes")
                .changeData()
                .options("{topic: out, " + options + "}")
                .start();
    }
}
