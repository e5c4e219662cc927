package dev.stagecraft.schemaformats.internal;

import static dev.stagecraft.schemaformats.internal.FormatPipelines.errorOf;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.file;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.framed;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.payloadOf;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.pythonPayload;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.refusalOf;
import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestKitExtension.class)
class JsonSchemaTest {
    private TestKit kit;
    private FormatPipelines pipelines;

    @BeforeEach
    void setUp(TestKit given) throws IOException {
        kit = given.resource("address.json", file("address.json"));
        pipelines = new FormatPipelines(kit, "json-schema");
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }

    private static String holding(String property) {
        return json("{'type':'object','properties':{'v':" + property
                + "},'definitions':{'day':{'$id':'#day','type':'string','format':'date'}}}");
    }

    private static TestMessage message(String text) {
        return framed(1, json(text).getBytes(UTF_8));
    }

    @Test
    void readsAndWritesWhatThePythonClientWrote() throws IOException {
        kit.topic("in").format(FormatChoice.of("json-schema")).schema(file("customer.json"));
        Harness copy = pipelines.start(
                "{id: in, source: kafka, with: {topic: in, format: json-schema}}",
                "{id: out, stage: write-kafka, with: {topic: out, format: json-schema, subject: in-value}}");

        copy.send(framed(1, pythonPayload("customer")));

        assertThat(copy.events("in").get(0).getSpec())
                .hasToString("id:long, name:string, since:timestamp, home:struct<city:string>, tags:array<string>");
        assertThat(payloadOf(copy.messages("out").get(0)))
                .asHexString()
                .isEqualToIgnoringCase(pythonPayload("customer"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':['null','number']}                                                      | double
            {'anyOf':[{'$ref':'#/definitions/day'},{'type':'null'}]}                           | date
            {'$ref':'#day'}                                                                 | date
            {'oneOf':[{'type':'null'},{'type':'integer','connect.type':'int16'}]}           | int
            {'oneOf':[{'const':'a'},{'const':'b'}]}                                         | string
            {'oneOf':[{'type':'string'},{'type':'integer'}]}                                | json
            {'type':['string','integer']}                                                   | json
            {'enum':[1,2,null]}                                                             | long
            {'type':'string','contentEncoding':'base64'}                                    | bytes
            {'type':'object','additionalProperties':{'type':'boolean'}}                     | map<boolean>
            {'type':'object'}                                                               | json
            {'type':'array','items':[{'type':'string'}]}                                    | array<json>
            {'type':'array','items':{'$ref':'#'}}                                           | array<json>
            {'allOf':[{'$ref':'address.json'},{'properties':{'zip':{'type':'integer'}}}]}   | struct<city:string, zip:long>
            {'properties':{'b':{'connect.index':1},'a':{'connect.index':0}},'additionalProperties':true} | struct<a:json, b:json, ...additionalProperties>
            true                                                                            | json
            """)
    void specComesFromTheSchema(String property, String type) {
        assertThat(pipelines
                        .reading("", holding(property))
                        .send(message("{}"))
                        .get(0)
                        .getSpec())
                .hasToString("v:" + type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'integer','title':'org.apache.kafka.connect.data.Date'}      | 19782  | 2024-02-29                 | 19782
            {'type':'integer','title':'org.apache.kafka.connect.data.Time'}      | 1500   | 00:00:01.500               | 1500
            {'type':'integer','title':'org.apache.kafka.connect.data.Timestamp'} | -1     | 1969-12-31T23:59:59.999Z   | -1
            {'type':'integer','title':'io.debezium.time.MicroTimestamp'}         | 1      | 1970-01-01T00:00:00.000001 | 1
            {'type':'number','title':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'2'}} | '+zI=' | -12.30 | -12.30
            {'type':'number','title':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'2'}} | 1.5    | 1.50   | 1.50
            """)
    void connectsLogicalTypesGoBothWays(String property, String sent, String read, String written) {
        kit.topic("in").format(FormatChoice.of("json-schema")).schema(holding(property));
        Harness copy = pipelines.start(
                "{id: in, source: kafka, with: {topic: in, format: json-schema}}",
                "{id: out, stage: write-kafka, with: {topic: out, format: json-schema, subject: in-value}}");

        copy.send(message("{'v':" + sent + "}"));

        assertThat(copy.events("in").get(0).get("v")).hasToString(read);
        assertThat(payloadOf(copy.messages("out").get(0))).asString().isEqualTo("{\"v\":" + written + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'v':1,'v':2} | twice
            {'v':1} x     | JSON
            {'v':1.5}     | v: expected long
            null          | other than null
            ``            | found 0
            """)
    void badMessageSaysWhatIsWrong(String text, String error) {
        Harness in = pipelines.reading("", holding("{'type':'integer'}"));

        assertThat(in.send(message(text))).isEmpty();
        assertThat(errorOf(in)).contains(error);
    }

    @Test
    void schemaThatTellsNoFieldsNeedsASpec() {
        String either = json("{'oneOf':[{'properties':{'a':{}}},{'properties':{'b':{}}}]}");

        assertThat(refusalOf(() -> pipelines.reading("", either))).contains("spec");
        assertThatEvents(pipelines.reading("spec: 'b:int'").send(message("{'b':1}")))
                .containsExactly("{b: 1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {id: 0}                   | /id must have a minimum value of 1
            {id: null}                | id: expected long not null
            {id: 1, home: {city: x}}  | /home/city must be at least 2 characters long
            {id: 1, tags: [old]}      | /tags/0 does not have a value in the enumeration
            """)
    void valueThatTheSchemaForbidsIsNeverWritten(String event, String error) throws IOException {
        Harness out = pipelines.writing(
                "id:int, home:struct<city:string>, tags:array<string>", "customer.json", file("customer.json"));

        out.send(event);

        assertThat(out.messages("out")).isEmpty();
        assertThat(errorOf(out)).contains(error);
    }

    @Test
    void nullIsLeftOutUnlessTheSchemaNamesIt() throws IOException {
        Harness out = pipelines.writing("id:int, name:string, since:timestamp", "customer.json", file("customer.json"));

        out.send("{id: 1}");

        assertThat(payloadOf(out.messages("out").get(0))).asString().isEqualTo(json("{'id':1,'name':null}"));
    }

    @Test
    void numberKeepsItsDigitsAndALaterDraftItsRules() {
        Harness out = pipelines.writing("v:decimal(30,20)", "a.json", json("""
                {'$schema':'https://json-schema.org/draft/2020-12/schema','$id':'https://example.invalid/a',
                 'properties':{'v':{'$ref':'#/$defs/n','maximum':1}},'$defs':{'n':{'type':'number'}}}"""));

        out.send(TestMessage.of(json("{'v':0.12345678901234567891}")));
        out.send(TestMessage.of(json("{'v':1.00000000000000000001}")));

        assertThat(out.messages("out"))
                .map(FormatPipelines::payloadOf)
                .map(bytes -> new String(bytes, UTF_8))
                .containsExactly(json("{'v':0.12345678901234567891}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "'$id':'https://example.invalid/x/a.json',",
                "'$id':'a.json',",
                "'$id':'urn:shop:a',",
                "'$schema':'http://json-schema.org/draft-04/schema#','id':'http://example.invalid/a#',"
            })
    void referenceIsFoundWhateverTheSchemaCallsItself(String id) {
        kit.resource(
                "common/types.json",
                json("{'definitions':{'Box<T>':{'properties':{'home':{'$ref':'../address.json'}}}}}"));
        Harness out = pipelines.writing(
                "v:struct<home:struct<city:string>>",
                "a.json",
                json("{" + id + "'properties':{'v':{'$ref':'common/types.json#/definitions/Box%3CT%3E'}}}"));

        out.send("{v: {home: {city: Oslo}}}");
        out.send("{v: {home: {city: x}}}");

        assertThat(out.messages("out")).hasSize(1);
        assertThat(errorOf(out)).contains("/v/home/city");
        assertThat(pipelines
                        .reading("schema: a.json")
                        .send(TestMessage.of("{}"))
                        .get(0)
                        .getSpec())
                .hasToString("v:struct<home:struct<city:string>>");
    }

    @Test
    void remoteReferenceIsNeverFetched() throws IOException {
        AtomicInteger requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.close();
        });
        server.start();
        try {
            String remote = "http://127.0.0.1:" + server.getAddress().getPort() + "/a.json";
            assertThat(refusalOf(() -> pipelines.writing("v:int", "a.json", holding("{'$ref':'" + remote + "'}"))))
                    .contains("never fetched");
            assertThat(refusalOf(() -> pipelines.writing("v:int", "a.json", json("{'$schema':'" + remote + "'}"))))
                    .contains("cannot be used");
            assertThat(requests).hasValue(0);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void derivedSchemaGivesTheSpecBack() {
        String spec =
                "n:int, f:float, x:double, m:decimal(5,2), b:bytes, t:timestamp, l:local_timestamp, d:date, c:time, s:struct<a:array<long>>, p:map<boolean>, j:json";
        String row = json(
                "{'n':1,'f':0.1,'x':null,'m':1.50,'b':'AA==','t':'2024-01-01T00:00:00Z','l':'2024-01-01T00:00:00','d':'2024-01-02','c':'10:00:00','s':{'a':[1,null]},'p':{'k':true},'j':[{}]}");
        Harness out = pipelines.writing(spec, "");

        out.send(TestMessage.of(row));

        assertThat(payloadOf(out.messages("out").get(0))).asString().isEqualTo(row);
        Harness back = pipelines.start("{id: in, source: kafka, with: {topic: out, format: json-schema}}");
        assertThat(back.send(TestMessage.of(out.messages("out").get(0).valueBytes()))
                        .get(0)
                        .getSpec())
                .isEqualTo(EventSpec.parse(spec));
    }

    @Test
    void keyMayBeAPlainValue() {
        Harness copy = pipelines.start(
                "{id: in, source: kafka, with: {topic: in, spec: 'n:int', keyFormat: json-schema, keyType: string}}",
                "{id: out, stage: write-kafka, with: {topic: out, keyFormat: text}}");

        copy.send(TestMessage.of("{\"n\":1}").key("a"));

        assertThat(copy.messages("out").get(0).key()).isEqualTo("a");
    }
}
