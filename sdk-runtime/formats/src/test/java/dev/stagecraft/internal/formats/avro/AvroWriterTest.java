package dev.stagecraft.internal.formats.avro;

import static dev.stagecraft.internal.formats.Fixtures.FAIL;
import static dev.stagecraft.internal.formats.Fixtures.IGNORE;
import static dev.stagecraft.internal.formats.Fixtures.event;
import static dev.stagecraft.internal.formats.Fixtures.hex;
import static dev.stagecraft.internal.formats.Fixtures.json;
import static dev.stagecraft.internal.formats.Fixtures.jsonBytes;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.apacheRead;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.decoder;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.record;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.schema;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.ValueEncoder;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.values.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroWriterTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'bytes'                                                       | 'yv4='        | ca fe
            'string'                                                      | 'hi'          | 04 68 69
            {'type':'bytes','logicalType':'decimal','precision':4,'scale':2} | 19.99      | 07 cf
            {'type':'fixed','name':'D','size':12,'logicalType':'duration'} | 'P1Y2DT0.258S' | 0c000000 02000000 02010000
            {'type':'long','logicalType':'timestamp-nanos'} | '1677-09-21T00:12:43.145224192Z' | ffffffffffffffffff01
            {'type':'long','logicalType':'local-timestamp-nanos'} | '1969-12-31T23:59:59.999999999' | 01
            {'type':'long','logicalType':'timestamp-micros'}              | 3             | 06
            ['null','int']                                                | ''            | 00
            ['null',{'type':'array','items':'int'}]                       | 'null'        | 00
            ['null','int']                                                | {'null':null} | 00
            ['double','long']                                             | 1             | 02 02
            ['float','double']                                            | 0.1           | 02 9a9999999999b93f
            ['int','long']                                                | {'long':1}    | 02 02
            ['string',{'type':'map','values':'int'}]                      | {}            | 02 00
            ['int',{'type':'enum','name':'E','symbols':['A']},'string']   | 'B'           | 04 02 42
            """)
    void writesTheseBytesAfterTheHeader(String schema, String value, String bytes) {
        assertThat(write(schema(schema), Json.parse(json(value)))).isEqualTo(hex("00 00000001" + bytes));
    }

    @Test
    void bigDecimalKeepsItsOwnScale() throws IOException {
        Schema schema = record("{'name':'n','type':{'type':'bytes','logicalType':'big-decimal'}}");
        Schema field = schema.getField("n").schema();
        byte[] message = write(schema, Map.of("n", "-1.2300"));

        ByteBuffer bytes = (ByteBuffer) ((GenericRecord) apacheRead(schema, message)).get("n");
        assertThat(new Conversions.BigDecimalConversion().fromBytes(bytes, field, field.getLogicalType()))
                .hasToString("-1.2300");
        assertThat(decoder(schema).decode(message)).hasToString("{n=-1.2300}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'box':{'n':'x'}}          | box.n: expected int, found "x"
            {'box':{'Box':{'n':'x'}}}  | box.n: expected int, found "x"
            {'box':'{'}                | box: malformed JSON
            {'ref':{'int':'x'}}        | ref: expected int, found "x"
            {'pay':{'code':'x'}}       | pay.code: expected int, found "x"
            {'pay':true}               | pay: expected null or record Card or record Voucher, found true
            """)
    void errorInsideAUnionNamesTheLeaf(String value, String error) {
        Schema schema = record("""
                {'name':'box','type':['null',{'type':'record','name':'Box','fields':[{'name':'n','type':'int','default':0}]}]},
                {'name':'ref','type':['null','int','string']},
                {'name':'pay','type':['null',
                  {'type':'record','name':'Card','fields':[{'name':'number','type':'int'}]},
                  {'type':'record','name':'Voucher','fields':[{'name':'code','type':'int'}]}]}""");

        assertThatThrownBy(() -> write(schema, json(value))).hasMessageStartingWith(error);
    }

    @Test
    void deeplyNestedUnionsOfRecordsAreEachDecidedOnce() {
        Schema schema = schema("""
                {'type':'record','name':'A','fields':[
                  {'name':'next','type':['null','A',{'type':'record','name':'B','fields':[
                    {'name':'next','type':['null','A','B']},{'name':'b','type':'int'}]}]},
                  {'name':'a','type':'int'}]}""");
        String text = json("{'a':1,'next':" + "{'b':2,'next':".repeat(400) + "null" + "}".repeat(401));

        assertThat(Json.parse(Json.write(decoder(schema).decode(write(schema, text)))))
                .isEqualTo(Json.parse(text));
    }

    @Test
    void mapThatHoldsItselfIsABadValue() {
        Map<String, Object> loop = new HashMap<>();
        loop.put("next", loop);

        assertThatThrownBy(() -> write(record("{'name':'next','type':['null','Event']}"), loop))
                .hasMessageContaining("nested more than 500 deep");
    }

    @Test
    void absentAttributeIsWrittenOnlyAsTheUserChose() {
        Schema schema = record("{'name':'age','type':['int','null'],'default':3}");
        Event event = event("AGE:int, UNUSED:string", Absent.VALUE, Absent.VALUE);
        Function<WhenAbsent, byte[]> write =
                choice -> ValueEncoders.avro(DataType.struct(event.getSpec()), schema, 1, choice, IGNORE.undeclared())
                        .encode(event);

        assertThat(write.apply(WhenAbsent.NULL)).endsWith(hex("01 02"));
        assertThat(write.apply(WhenAbsent.OMIT)).endsWith(hex("01 00 06"));
        assertThatThrownBy(() -> write.apply(WhenAbsent.FAIL))
                .hasMessageStartingWith("AGE: ")
                .hasMessageContaining("whenAbsent");
    }

    @Test
    void absentAttributeThatTheSchemaDoesNotUseIsNoError() {
        assertThat(write(record("{'name':'id','type':'int'}"), event("id:int, doc:string", 1, Absent.VALUE)))
                .isEqualTo(hex("00 00000001 02"));
    }

    @Test
    void undeclaredFieldsFeedTheSchemaUnlessItHasAFieldForThemAll() {
        Struct struct = Struct.of(EventSpec.parse("...rest"), Map.of("n", 1));

        assertThat(write(record("{'name':'n','type':'int'}"), struct)).endsWith(hex("01 02"));
        assertThat(write(record("{'name':'rest','type':'string'}"), struct)).endsWith(jsonBytes("{'n':1}"));
    }

    @Test
    void encoderIsUsableAfterABadValue() {
        Schema schema = record("{'name':'n','type':'int'},{'name':'s','type':['null','string']}");
        ValueEncoder encoder = ValueEncoders.avro(DataType.JSON, schema, 258, WhenAbsent.FAIL, FAIL.undeclared());

        assertThatThrownBy(() -> encoder.encode(Map.of("n", 3, "other", 1))).hasMessageStartingWith("other: ");
        assertThat(encoder.encode(Map.of("n", 3, "s", "hi"))).isEqualTo(hex("00 00 00 01 02 06 02 04 68 69"));
    }

    @Test
    void everyProblemIsFoundBeforeTheRun() {
        Schema schema = record("""
                {'name':'id','type':'int'},
                {'name':'body','type':{'type':'array','items':'int'}},
                {'name':'either','type':['int','boolean']},
                {'name':'inner','type':{'type':'record','name':'Inner','fields':[{'name':'ab','type':'int'}]}},
                {'name':'mobiles','type':['null',{'type':'array','items':{'type':'record','name':'M','fields':[
                  {'name':'mobile','type':'string'},{'name':'since','type':{'type':'int','logicalType':'date'}}]}}]}""");
        DataType from = DataType.parse("struct<ID:long, body:string, either:bytes, inner:struct<AB:int, Ab:int>,"
                + " mobiles:array<struct<mobil:string, since:boolean>>>");

        assertThat(AvroWriter.problems(from, schema, ExtraFields.FAIL))
                .containsExactly(
                        "either: cannot write bytes as int or boolean",
                        "inner.ab: both \"AB\" and \"Ab\" match this field",
                        "mobiles[].mobile: the schema requires this field, but no attribute has its name; did you mean \"mobil\"?",
                        "mobiles[].since: cannot write boolean as date",
                        "mobiles[].mobil: the schema has no such field; did you mean \"mobile\"?");
        assertThatThrownBy(() -> ValueEncoders.avro(from, schema, 1, WhenAbsent.FAIL, IGNORE.undeclared()))
                .isInstanceOf(ConfigurationException.class);
    }
}
