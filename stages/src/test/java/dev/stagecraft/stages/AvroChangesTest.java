package dev.stagecraft.stages;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.Event;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.StageSetup;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Schemas in the layouts that GoldenGate and Confluent's converter document, with messages that Avro's own library writes. */
@ExtendWith(TestKitExtension.class)
class AvroChangesTest {
    private static final String META =
            "{'name':'table','type':'string'},{'name':'op_type','type':'string'},{'name':'op_ts','type':'string'},";
    private static final String HEAD = "'table':'CRM.PEOPLE','op_ts':'2024-07-01 12:00:00.000000',";
    private static final Schema OPERATIONS = record("PEOPLE", META + """
            {'name':'before','type':['null',{'type':'record','name':'columns','fields':[
              {'name':'ID','type':['null','long'],'primary_key':true},{'name':'ID_isMissing','type':'boolean'},
              {'name':'NAME','type':['null','string']},{'name':'NAME_isMissing','type':'boolean'}]}]},
            {'name':'after','type':['null','columns']}""");
    private static final Schema ROWS =
            record("PEOPLE", META + "{'name':'ID','type':'long'},{'name':'NAME','type':['null','string']}");
    private static final String OUT = "{id: out, stage: filter, with: {where: 'true'}}";

    @Test
    void goldenGatesOperationsNeedOnlyTheirSchema(TestKit kit) throws IOException {
        Harness run = start(kit, OPERATIONS, "format: goldengate-avro, metadata: {at: op_ts}, zone: Europe/Paris");

        run.send(message(operation("I", "null", columns(1, "{'string':'Ada'}", false))));
        run.send(message(operation("I", "null", columns(2, "{'string':'Bo'}", false))));
        run.send(message(operation("I", "null", columns(3, "{'string':'Cy'}", false))));
        run.send(message(operation("U", columns(1, "null", true), columns(7, "null", true))));
        run.send(message(operation("U", "null", columns(2, "null", false))));
        run.send(message(operation("D", columns(3, "null", true), "null")));

        assertThatEvents(run.rows("out"))
                .containsExactly(
                        "{ID: 2, NAME: null, at: 2024-07-01T10:00:00Z}",
                        "{ID: 7, NAME: Ada, at: 2024-07-01T10:00:00Z}");
        assertThat(run.rows("out").get(0).getSpec()).hasToString("ID:long, NAME:string, at:timestamp");
    }

    @Test
    void goldenGatesRowsMayBeWrappedAndOfSeveralTables(TestKit kit) throws IOException {
        Harness run = start(kit, ROWS, "format: goldengate-avro, primaryKey: ID, table: PEOPLE");
        byte[] row = binary(ROWS, "{" + HEAD + "'op_type':'I','ID':1,'NAME':{'string':'Ada'}}");

        run.send(message(wrapped("CRM.PEOPLE", SchemaNormalization.parsingFingerprint64(ROWS), row)));
        run.send(message(wrapped("CRM.PLACES", 5, new byte[] {1})));
        run.send(message(wrapped("CRM.PEOPLE", 5, row)));
        run.send(message(Arrays.copyOf(row, row.length + 2)));

        assertThatEvents(run.rows("out")).containsExactly("{ID: 1, NAME: Ada}");
        assertThat(run.deadLetters())
                .satisfiesExactly(
                        letter -> assertThat(letter.toString()).contains("written with another schema"),
                        letter -> assertThat(letter.toString()).contains("2 bytes are left after the value"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ID:int, NAME:string                         | {ID: 1, _absent: NAME}
            ID:int, NAME:string, NAME_isMissing:boolean | {ID: 1, NAME: null, NAME_isMissing: true}
            """)
    void aFlagInJsonMakesItsColumnAbsentUnlessTheSpecHasIt(String spec, String expected, TestKit kit) {
        Harness run = Steps.start(
                kit,
                "{source: kafka, with: {topic: in, format: goldengate-json, extraFields: fail, spec: '" + spec + "'}}",
                OUT);

        for (String change : List.of(
                "{'op_type':'U','after':{'ID':1,'ID_isMissing':false,'NAME':null,'NAME_isMissing':true}}",
                "{'schema':{'type':'struct'},'payload':{'op_type':'U','ID':1,'NAME':null,'NAME_isMissing':true}}")) {
            assertThatEvents(run.send(TestMessage.of(change.replace('\'', '"'))))
                    .containsExactly(expected);
        }
    }

    @Test
    void earlierFilesGetTheColumnsThatTheLastHasAdded(TestKit kit) throws IOException {
        String id = "{'name':'id','type':'int'}";
        String added =
                ",{'name':'kind','type':'string','default':'new'},{'name':'day','type':[{'type':'int','connect.name':'io.debezium.time.Date'},'null'],'default':1}";
        kit.resource("in/1.avro", container(envelope(id), "{'op':'c','after':{'Value':{'id':1}}}"));
        kit.resource(
                "in/2.avro",
                container(envelope(id + added), "{'op':'c','after':{'Value':{'id':2,'kind':'old','day':null}}}"));
        Harness run = Steps.startTables(
                kit, "{id: in, source: file, with: {path: in, format: debezium-avro, primaryKey: id}}", OUT);

        run.read("in");

        assertThatEvents(run.rows("out"))
                .containsExactly("{id: 1, kind: new, day: 1970-01-02}", "{id: 2, kind: old, day: null}");
    }

    @Test
    void plainAvroFollowsTheNamesOfKafkaConnectWhereTheSpecAsksForThem(TestKit kit) throws IOException {
        Schema row = schema("""
                {'type':'record','name':'Value','connect.name':'shop.orders.Value','fields':[
                  {'name':'at','type':{'type':'long','connect.name':'io.debezium.time.MicroTimestamp'}},
                  {'name':'count','type':{'type':'long','connect.name':'io.debezium.time.MicroTimestamp'}},
                  {'name':'other','type':{'type':'long','connect.name':'io.debezium.time.MicroTimestamp'}},
                  {'name':'doc','type':{'type':'string','connect.name':'io.debezium.data.Json'}},
                  {'name':'total','type':{'type':'record','name':'V','connect.name':'io.debezium.data.VariableScaleDecimal',
                    'fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}]}}]}""");
        Harness run = start(
                kit, row, "format: avro, spec: 'at:timestamp, count:long, doc:json, total:decimal(4,2), ...rest'");

        List<Event> events = run.send(
                message(
                        binary(
                                row,
                                "{'at':1709208000000001,'count':5,'other':6,'doc':'__debezium_unavailable_value','total':{'scale':1,'value':'A'}}")));

        assertThatEvents(events)
                .containsExactly(
                        "{at: 2024-02-29T12:00:00.000001Z, count: 5, _absent: doc, total: 6.50, rest: {other: 6}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            format: goldengate-avro                                   | {'name':'ID','type':'int'}      | metaColumnsTemplate
            format: debezium-avro                                     | {'name':'ID','type':'int'}      | have the format avro
            format: debezium-avro                                     | {'name':'op','type':'string'},{'name':'after','type':'string'} | give the option "spec"
            format: goldengate-avro                                   | {'name':'op_type','type':'string'},{'name':'ID','type':'int'}  | needs the option "primaryKey"
            format: goldengate-avro, as: stream, metadata: {at: when} | {'name':'op_type','type':'string'},{'name':'ID','type':'int'}  | names the field when
            format: avro, zone: CST                                   | {'name':'ID','type':'int'}      | a zone such as Europe/Paris
            """)
    void whatTheSchemaCannotGiveIsRefusedBeforeTheRun(String options, String fields, String cause, TestKit kit) {
        assertThatThrownBy(() -> start(kit, record("T", fields), options)).hasMessageContaining(cause);
    }

    @Test
    void anUpdateMayHaveItsKeyOnlyInItsOldRow(TestKit kit) {
        Harness run = Steps.startTables(
                kit,
                "{source: kafka, with: {topic: in, format: goldengate-json, spec: 'ID:int, N:string', primaryKey: ID}}",
                OUT);

        run.send(TestMessage.of("{'op_type':'U','before':{'ID':1},'after':{'N':'q'}}".replace('\'', '"')));

        assertThatEvents(run.rows("out")).containsExactly("{ID: 1, N: q}");
    }

    @Test
    void aMessagesKeyIsReadWithTheOptionsOfItsColumns(TestKit kit) {
        Harness run = Steps.startTables(
                kit,
                "{source: kafka, with: {topic: in, format: debezium-json, spec: 't:timestamp, d:decimal(4,2), s:struct<a:timestamp, b:timestamp>', primaryKey: [t, d],"
                        + " tombstones: delete, keyFormat: json, timeUnits: {t: micros, s: millis, s.b: seconds}, zone: Europe/Paris, base64Decimals: true}}",
                OUT);
        String key = "{\"t\":1709208000000000,\"d\":\"B88=\"}";

        assertThatEvents(run.send(TestMessage.of("{\"op\":\"c\",\"after\":"
                                + key.replace("}", ",\"s\":{\"a\":3600000,\"b\":3600}}") + "}")
                        .key(key)))
                .containsExactly(
                        "{t: 2024-02-29T11:00:00Z, d: 19.99, s: {a: 1970-01-01T00:00:00Z, b: 1970-01-01T00:00:00Z}}");
        run.send(TestMessage.of(null).key(key));

        assertThat(run.rows("out")).isEmpty();
        assertThat(run.deadLetters()).isEmpty();
    }

    @Test
    void aLookupFillsWhatAChangeLacksAndFollowsAChangeOfTheKey(TestKit kit) {
        Harness lookup = kit.stage("lookup")
                .input("n:long")
                .options(
                        "{topic: people, format: goldengate-json, spec: 'ID:int, NAME:string, AGE:int', primaryKey: ID, match: {ID: n}}")
                .start();
        Stream.of(
                        "{'op_type':'I','after':{'ID':1,'NAME':'Ada','AGE':3}}",
                        "{'op_type':'U','before':{'ID':1},'after':{'ID':2,'AGE':4}}",
                        "{'op_type':'U','after':{'ID':3,'AGE':5}}")
                .forEach(change -> lookup.sendToTable("people", TestMessage.of(change.replace('\'', '"'))));

        assertThat(lookup.send("{n: 1}")).isEmpty();
        assertThatEvents(lookup.send("{n: 2}")).containsExactly("{n: 2, NAME: Ada, AGE: 4}");
        assertThatThrownBy(() -> lookup.send("{n: 3}"))
                .hasMessageContaining("no change in the topic has captured its column NAME");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            match: {ID: n}                  | needs the option "primaryKey"
            primaryKey: ID, match: {AGE: n} | match: {ID: EXPRESSION}
            """)
    void aLookupMatchesChangesByTheirPrimaryKeyAlone(String options, String cause, TestKit kit) {
        StageSetup setup = kit.stage("lookup")
                .input("n:long")
                .options("{topic: people, format: debezium-json, spec: 'ID:int, AGE:int', " + options + "}");

        assertThatThrownBy(setup::start).hasMessageContaining(cause);
    }

    private static Harness start(TestKit kit, Schema schema, String options) {
        kit.resource("in.avsc", schema.toString());
        return Steps.startTables(
                kit,
                "{source: kafka, %s with: {topic: in, schema: in.avsc, %s}}"
                        .formatted(options.startsWith("format: avro") ? "" : "shuffle: never,", options),
                OUT);
    }

    private static TestMessage message(byte[] value) {
        return TestMessage.of(value).key("k");
    }

    private static byte[] operation(String code, String before, String after) throws IOException {
        return binary(OPERATIONS, "{" + HEAD + "'op_type':'%s','before':%s,'after':%s}".formatted(code, before, after));
    }

    private static String columns(int id, String name, boolean isMissing) {
        return "{'columns':{'ID':{'long':%s},'ID_isMissing':false,'NAME':%s,'NAME_isMissing':%s}}"
                .formatted(id, name, isMissing);
    }

    private static Schema envelope(String columns) {
        return record(
                "Envelope",
                "{'name':'op','type':'string'},{'name':'after','type':['null',{'type':'record','name':'Value','fields':["
                        + columns + "]}]}");
    }

    private static Schema record(String name, String fields) {
        return schema("{'type':'record','name':'" + name + "','fields':[" + fields + "]}");
    }

    private static Schema schema(String text) {
        return new Schema.Parser().parse(text.replace('\'', '"'));
    }

    private static Object datum(Schema schema, String json) throws IOException {
        return new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, json.replace('\'', '"')));
    }

    private static byte[] binary(Schema schema, String json) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new GenericDatumWriter<>(schema)
                .write(datum(schema, json), EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }

    private static byte[] container(Schema schema, String json) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
            file.create(schema, bytes).append(datum(schema, json));
        }
        return bytes.toByteArray();
    }

    private static byte[] wrapped(String table, long fingerprint, byte[] payload) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
        encoder.writeString(table);
        encoder.writeLong(fingerprint);
        encoder.writeBytes(payload);
        return bytes.toByteArray();
    }
}
