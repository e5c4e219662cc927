package dev.stagecraft.schemaformats.internal;

import static dev.stagecraft.schemaformats.internal.FormatPipelines.errorOf;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.file;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.framed;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.payloadOf;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.python;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.pythonPayload;
import static dev.stagecraft.schemaformats.internal.FormatPipelines.refusalOf;
import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static dev.stagecraft.testkit.OutputAssert.assertThatMessages;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.Header;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestKitExtension.class)
class ProtobufTest {
    private static final String PROTO3 = "syntax = 'proto3'; ";

    private TestKit kit;
    private FormatPipelines pipelines;

    @BeforeEach
    void setUp(TestKit given) throws IOException {
        kit = given.resource("shop/money.proto", file("shop/money.proto"));
        pipelines = new FormatPipelines(kit, "protobuf");
    }

    /** Each schema as its text, and as the descriptor that the client registers. */
    private static String schema(String name, boolean asDescriptor) throws IOException {
        return asDescriptor ? python(name) : file(name);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsEveryKindOfFieldThatThePythonClientWrote(boolean asDescriptor) throws IOException {
        Harness in = pipelines.reading("", schema("shop/order.proto", asDescriptor));

        List<Event> events = in.send(framed(1, pythonPayload("order")));

        assertThatEvents(events).containsExactly("""
                {id: 18446744073709551615, shop: 4294967295, status: '7', rating: 0,
                 lines: [{sku: é, price: {currency: EUR, cents: -5}}], notes: {'-3': late}, totals: {'true': {currency: '', cents: 1}},
                 steps: [-1, 300], card: null, voucher: 0, placed: '1969-12-31T23:59:59.123456789Z', wait: -1.5, floor: 0,
                 extra: {a: [1, 2.5, null, {b: true}]}, due: '2024-02-29', opens: '09:00',
                 category: {name: a, children: [{name: b, children: []}]}, code: 'AP8=', weight: 0.5}""");
        assertThat(events.get(0).getSpec().toString())
                .startsWith("id:decimal(20,0), shop:long, status:string, rating:int")
                .contains(
                        "placed:timestamp, wait:decimal(21,9), floor:long, extra:json, due:date, opens:time",
                        "children:array<json>");
    }

    @Test
    void unsetFieldIsNullOnlyWhereItHasPresence() throws IOException {
        assertThatEvents(pipelines.reading("", file("shop/order.proto")).send(framed(1, pythonPayload("empty"))))
                .containsExactly("""
                {id: 0, shop: 0, status: NEW, rating: null, lines: [], notes: {}, totals: {}, steps: [], card: null, voucher: null,
                 placed: null, wait: null, floor: null, extra: null, due: null, opens: null, category: null, code: '', weight: 0}""");
    }

    @ParameterizedTest
    @CsvSource({
        "order, shop/order.proto, Order",
        "empty, shop/order.proto, shop.Order",
        "line, shop/order.proto, Order.Line"
    })
    void writesTheBytesThatThePythonClientWrote(String message, String schema, String type) throws IOException {
        kit.topic("in").format(FormatChoice.of("protobuf")).schema(file(schema));
        Harness copy = pipelines.start(
                "{id: in, source: kafka, with: {topic: in, format: {name: protobuf, message: %s}}}".formatted(type),
                "{id: out, stage: write-kafka, with: {topic: out, format: {name: protobuf, message: %s}, schema: '%s'}}"
                        .formatted(
                                type, FormatPipelines.FIXTURES.resolve(schema).toUri()));

        copy.send(framed(1, pythonPayload(message)));

        assertThat(payloadOf(copy.messages("out").get(0))).asHexString().isEqualToIgnoringCase(pythonPayload(message));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void proto2HasItsDefaultsGroupsAndClosedEnums(boolean asDescriptor) throws IOException {
        Harness in = pipelines.reading("", schema("legacy.proto", asDescriptor));

        assertThatEvents(in.send(framed(1, pythonPayload("legacy"))))
                .containsExactly(
                        "{id: 1, city: Oslo, age: null, size: null, marks: [1, 2], seal: 'Af8=', box: {width: 3}}");
        assertThat(in.send(framed(1, "00 0801 2009 2801 2802")).get(0)).satisfies(event -> {
            assertThat(event.getString("size")).isEqualTo("9");
            assertThat(event.getList("marks", Integer.class)).containsExactly(1, 2);
        });
        in.send(framed(1, "00"));
        assertThat(errorOf(in)).contains("id: the field is required, and missing");
        in.send(framed(1, "00 0801 1201ff"));
        assertThat(errorOf(in)).contains("invalid UTF-8");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void decimalTakesItsTypeFromTheFieldsOption(boolean asDescriptor) throws IOException {
        Event event = pipelines
                .reading("", schema("price.proto", asDescriptor))
                .send(framed(1, pythonPayload("price")))
                .get(0);

        assertThat(event.getSpec()).hasToString("net:decimal(9,2), rate:json");
        assertThat(List.of(event.get("net"), event.get("rate")))
                .containsExactly(new BigDecimal("-12.30"), new BigDecimal("0.125"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                        | indexes after the schema's id are cut off
            0801                      | no message at the indexes [-1]
            0204                      | no message at the indexes [2]
            040202                    | no message at the indexes [1, 1]
            0100                      | use.deprecated.format
            0200                      | expected a message of the type Order, found shop.Category
            0202 2a05                 | not a valid shop.Order: it ends inside a field
            0202 0a0161               | id: field 1 is not written as its type uint64
            0202 5a06 1080a8d6b907    | placed: expected 0 to 999999999 for nanos
            0202 7a05 08e80f1002      | due: expected a whole date
            """)
    void badMessageSaysWhatIsWrong(String payload, String error) throws IOException {
        Harness in = pipelines.reading("", file("shop/order.proto"));

        assertThat(in.send(framed(1, payload))).isEmpty();
        assertThat(errorOf(in)).contains(error);
    }

    @Test
    void indexesCountNeitherEnumsNorTheEntriesOfMaps() {
        Harness in = pipelines.reading(
                "spec: 'n:int'",
                PROTO3 + "enum E { Z = 0; } message A { map<string, int32> m = 1; message B { int32 n = 1; } }");

        assertThatEvents(in.send(framed(1, "040000 0805"))).containsExactly("{n: 5}");
    }

    @Test
    void editionsFeaturesDecidePresenceAndEncoding() {
        Harness in = pipelines.reading("", """
                // A comment may come first.
                edition = "2023";
                option features.field_presence = IMPLICIT;
                message A {
                  int32 zero = 1;
                  int32 unset = 2 [features.field_presence = EXPLICIT];
                  A inner = 3 [features = {message_encoding: DELIMITED}];
                }""");

        assertThatEvents(in.send(framed(1, "00 1b 0805 1c")))
                .containsExactly("{zero: 0, unset: null, inner: {zero: 5, unset: null, inner: null}}");
    }

    @Test
    void optionsServicesAndPublicImportsDoNotStandInTheWay() {
        kit.resource(
                "all.proto",
                PROTO3
                        + "import public 'shop/money.proto'; import 'google/protobuf/descriptor.proto'; extend google.protobuf.FieldOptions { string note = 50000; }");
        Harness in = pipelines.reading("", """
                syntax = "proto3"; /* a comment */ package a.b;
                import "all.proto"; import "google/api/annotations.proto"; import "google/type/latlng.proto"; import "google/protobuf/empty.proto";
                option java_package = "x" "y";
                service S { rpc Get(stream M) returns (M) { option (google.api.http) = {get: "/m"}; } }
                message M {
                  reserved 9 to 11, 100 to max; reserved "old";
                  enum E { option allow_alias = true; Z = 0; MINUS = -1; ALSO = -1; }
                  string message = 0x1 [(note) = "n", json_name = "m", deprecated = true];
                  map < int32 , .shop.Money > option = 2;
                  E e = 3;
                  google.type.LatLng place = 4;
                  oneof one { google.protobuf.Empty none = 5; };
                }""");

        assertThatEvents(in.send(framed(1, "00 0a0161 1200 18ffffffffffffffffff01 2200 2a00")))
                .containsExactly(
                        "{message: a, option: {'0': {currency: '', cents: 0}}, e: MINUS, place: {latitude: 0, longitude: 0}, none: {}}");
    }

    @Test
    void headerMayHoldTheIdAndTheIndexes() throws IOException {
        byte[] header = ByteBuffer.allocate(7)
                .put((byte) 0)
                .putInt(FormatPipelines.FIRST_ID)
                .put(new byte[] {2, 2})
                .array();

        List<Event> events = pipelines
                .reading("", file("shop/order.proto"))
                .send(TestMessage.of(new byte[] {8, 5}).headers(Header.of("__value_schema_id", header)));

        assertThat(events.get(0).getDecimal("id")).isEqualTo("5");
    }

    @Test
    void spelledOutEntryIsAMap() {
        Harness in = pipelines.reading(
                "",
                PROTO3
                        + "message A { repeated .A.MEntry m = 1; message MEntry { option map_entry = true; uint64 key = 1; string value = 2; } }");

        assertThatEvents(in.send(framed(1, "00 0a0b 08ffffffffffffffffff01")))
                .containsExactly("{m: {'18446744073709551615': ''}}");
    }

    @Test
    void severalMessagesNeedTheOptionOrASpec() {
        kit.topic("in")
                .format(FormatChoice.of("protobuf", Map.of("message", "A")))
                .schema(PROTO3 + "package p; message A { int32 a = 1; } message B { int32 b = 1; }");

        assertThat(refusalOf(() -> pipelines.reading(""))).contains("say which", "its messages are: p.A, p.B");
        assertThat(refusalOf(
                        () -> pipelines.with("{name: protobuf, message: C}").reading("")))
                .contains("no message \"C\"");
        assertThat(refusalOf(
                        () -> pipelines.with("{name: protobuf, message: C}").reading("spec: 'a:int, b:int'")))
                .contains("no message \"C\"");
        assertThatEvents(pipelines
                        .with("{name: protobuf, message: B}")
                        .reading("")
                        .send(framed(1, "0202 0807")))
                .containsExactly("{b: 7}");
        assertThatEvents(pipelines.reading("spec: 'a:int, b:int'").send(framed(1, "0202 0807")))
                .containsExactly("{a: null, b: 7}");
    }

    @Test
    void olderMessageIsReadByItsFieldNumbers() {
        Harness in = pipelines.reading(
                "",
                PROTO3 + "message A { string name = 1; int32 gone = 2; E e = 4; enum E { Z = 0; OLD = 1; } }",
                PROTO3
                        + "message A { string full_name = 1; string reused = 2; int64 added = 3; E e = 4; enum E { Z = 0; NEW = 1; } }");

        assertThatEvents(in.send(framed(1, "00 0a0161 1005 2001")))
                .containsExactly("{full_name: a, reused: '', added: 0, e: NEW}");
    }

    @Test
    void recursionIsBoundedBothWays() {
        String schema = PROTO3 + "message Node { Node next = 1; sint32 n = 2; }";
        Harness out = pipelines.writing("next:json", "node.proto", schema);
        out.send("{next: {n: 1, next: {n: -1}}}");
        assertThat(payloadOf(out.messages("out").get(0))).asHexString().isEqualTo("000A060A0210011002");
        out.send(TestMessage.of("{\"next\":".repeat(102) + "{}" + "}".repeat(102)));
        assertThat(errorOf(out)).contains("nested more than 100 messages deep");

        Harness in = pipelines.reading("", schema);
        ByteString deep = ByteString.fromHex("1001");
        for (int i = 0; i < 5000; i++) {
            deep = BytesValue.of(deep).toByteString();
        }
        in.send(framed(2, ByteString.copyFrom(new byte[1]).concat(deep).toByteArray()));
        assertThat(errorOf(in)).contains("nested more than 100 deep");
    }

    @Test
    void typesThatDoubleAtEachLevelEndInJson() {
        String schema = IntStream.range(0, 40)
                .mapToObj(i -> "message M%s { M%s a = 1; M%2$s b = 2; }".formatted(i, i + 1))
                .collect(joining());

        Event event = pipelines
                .reading("", PROTO3 + schema + "message M40 {}")
                .send(framed(1, "00 0a00"))
                .get(0);

        assertThat(event.getSpec().toString()).contains("a:json").hasSizeLessThan(100_000);
    }

    @Test
    void sourceWithASchemaFileAlsoReadsMessagesThatNameNone() {
        kit.resource("a.proto", PROTO3 + "message A { int32 n = 1; }");
        Harness in = pipelines.reading("schema: a.proto");

        assertThatEvents(in.send(TestMessage.of(new byte[] {8, 5}))).containsExactly("{n: 5}");
        assertThatEvents(in.send(TestMessage.of("{\"n\": 6}"))).containsExactly("{n: 6}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id:long                  | {id: -1}                    | id: -1 is out of the range of uint64
            shop:long                | {shop: 4294967296}          | shop: 4294967296 is out of the range of fixed32
            status:string            | {status: LOST}              | status: expected one of [NEW, PAID], found "LOST"
            card:string, voucher:int | {card: a, voucher: 1}       | voucher: the oneof payment holds one value, and card has one too
            steps:array<int>         | {steps: [1, null]}          | steps[1]: Protobuf has no null
            notes:map<string>        | {notes: {'01': a}}          | notes.01: expected a key of the type sint64
            extra:json               | {extra: {a: 9007199254740993}} | holds a double, which would change 9007199254740993
            extra:json               | {extra: [1]}                | extra: expected an object
            placed:timestamp         | {placed: '0000-01-01T00:00:00Z'} | the years 1 to 9999
            """)
    void valueThatTheSchemaCannotHoldIsABadRecord(String spec, String event, String error) throws IOException {
        Harness out = pipelines.writing(spec, "shop/order.proto", file("shop/order.proto"));

        out.send(event);

        assertThat(errorOf(out)).contains(error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            message A { int32 n = }                   | a.proto is not valid .proto text
            message A { Missing n = 1; }              | "Missing" is not defined
            import 'b.proto'; message A {}            | a.proto imports "b.proto", which is neither beside it nor in a folder above
            import 'a.proto'; message A {}            | a.proto imports itself
            enum E { Z = 0; }                         | declares no message
            message A { bool n = 1; }                 | n: int cannot be written as boolean
            """)
    void wrongSchemaIsRefusedBeforeTheRun(String schema, String problem) {
        assertThat(refusalOf(() -> pipelines.writing("n:int", "a.proto", PROTO3 + schema)))
                .contains(problem);
    }

    @Test
    void derivedSchemaKeepsNullsAndEveryType() {
        String spec =
                "n:int, t:timestamp, d:date, c:time, m:decimal(5,2), s:struct<a:array<struct<b:boolean>>>, g:array<array<int>>, p:map<bytes>, ...others";
        String row =
                "{\"n\": null, \"t\": \"2024-01-01T00:00:00Z\", \"d\": \"2024-01-02\", \"c\": \"10:00\", \"m\": 1.50, \"s\": {\"a\": [{\"b\": false}]}, \"g\": [[1]], \"p\": {\"k\": \"AA==\"}, \"x\": 1}";
        Harness out = pipelines.writing(spec, "");

        out.send(TestMessage.of(row));

        assertThatMessages(out.messages("out")).containsExactly("""
                {value: {n: null, t: '2024-01-01T00:00:00Z', d: '2024-01-02', c: '10:00', m: '1.50', s: {a: [{b: false}]}, g: '[[1]]', p: {k: 'AA=='}, others: '{"x":1}'}}""");
    }

    @Test
    void editedSpecNeverGivesAFieldNumberAnotherMeaning() {
        assertThat(firstPayload("a:int, s:struct<x:int, y:int>", "{a: 1, s: {y: 2}}"))
                .isEqualTo("00" + "0801" + "12021002");
        assertThat(firstPayload("c:int, s:struct<y:int>", "{c: 3, s: {y: 2}}")).isEqualTo("00" + "12021002" + "1803");
        assertThat(firstPayload("c:int, a:long", "{c: 3, a: 1}")).isEqualTo("00" + "0801" + "1803");
        assertThat(refusalOf(() -> pipelines.writing("s:struct<x:string>", "")))
                .contains("s.x: the subject's schema has this field as int, so it cannot become string");
    }

    @Test
    void nothingIsDerivedOverASchemaThatSomeoneWrote() {
        kit.topic("out").format(FormatChoice.of("protobuf")).schema(PROTO3 + "message Out { sint32 a = 1; }");

        assertThat(refusalOf(() -> pipelines.writing("a:int", ""))).contains("not one that was derived", "\"subject\"");
        Harness out = pipelines.writing("a:int", "subject: out-value");
        out.send("{a: 1}");
        assertThat(payloadOf(out.messages("out").get(0))).asHexString().isEqualTo("000802");
    }

    @Test
    void plainKeyIsAMessageOfOneField() {
        Harness copy = pipelines.start(
                "{id: in, source: kafka, with: {topic: in, format: protobuf, spec: 'n:int', keyFormat: protobuf, keyType: long}}",
                "{id: out, stage: write-kafka, with: {topic: out, key: '_key + 1', keyFormat: protobuf}}");

        copy.send(TestMessage.of(Map.of("n", 1)).key(7));

        assertThat(copy.messages("out").get(0).key()).isEqualTo(Map.of("value", 8L));
    }

    @Test
    void scriptReadsProtobufAndWritesJsonSchema(@TempDir Path folder) throws IOException {
        Harness script = kit.pipeline(Files.writeString(folder.resolve("copy.sql"), """
                CREATE STREAM orders (id STRING KEY, n INT) WITH (KAFKA_TOPIC = 'in', FORMAT = 'PROTOBUF');
                CREATE STREAM same WITH (KAFKA_TOPIC = 'same') AS SELECT * FROM orders;
                CREATE STREAM other WITH (KAFKA_TOPIC = 'other', VALUE_FORMAT = 'JSON_SR') AS SELECT * FROM orders;
                """));

        script.send(TestMessage.of(Map.of("n", 5)).key("a"));

        assertThat(payloadOf(script.messages("same").get(0))).asHexString().isEqualTo("000805");
        assertThat(payloadOf(script.messages("other").get(0))).asString().isEqualToIgnoringCase("{\"n\":5}");
    }

    private String firstPayload(String spec, String event) {
        Harness out = pipelines.writing(spec, "");
        out.send(event);
        return HexFormat.of().formatHex(payloadOf(out.messages("out").get(0)));
    }
}
