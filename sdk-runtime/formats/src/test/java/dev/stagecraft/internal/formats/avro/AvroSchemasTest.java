package dev.stagecraft.internal.formats.avro;

import static dev.stagecraft.internal.formats.avro.AvroFixtures.record;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.registryWith;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.schema;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.values.Converters;
import java.util.Set;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AvroSchemasTest {
    @Test
    void schemaGivesItsType() {
        Schema schema = record("""
                {'name':'state','type':{'type':'enum','name':'E','symbols':['A']}},
                {'name':'hash','type':['null',{'type':'fixed','name':'F','size':2}]},
                {'name':'mixed','type':['int','string']},
                {'name':'next','type':['null','Event']},
                {'name':'odd','type':{'type':'bytes','logicalType':'unheard-of'}},
                {'name':'at','type':{'type':'map','values':{'type':'long','logicalType':'time-micros'}}}""");

        assertThat(AvroSchemas.typeOf(schema))
                .hasToString("struct<state:string not null, hash:bytes, mixed:json not null, next:json,"
                        + " odd:bytes not null, at:map<time not null> not null> not null");
    }

    @Test
    void derivedSchemaIsLegalAndHoldsTheTypesValues() {
        DataType type =
                DataType.parse("struct<`a-b`:int, a_b:decimal(5,2) not null, `2fa`:struct<string:struct<at:timestamp>>,"
                        + " `größe`:array<struct<string:struct<on:date, at:time, local:local_timestamp>>>> not null");
        Object value = Converters.to(type).convert("""
                {"a-b":1, "a_b":2.5, "2fa":{"string":{"at":"2024-02-29T12:00:00.000001Z"}},
                 "größe":[{"string":{"on":"2024-02-29","at":"13:30","local":"2024-02-29T13:30"}}]}""");

        Schema schema =
                AvroSchemas.parse(AvroSchemas.derive(type, "7.orders-v1").toString());

        assertThat(schema.getFullName()).isEqualTo("_7OrdersV1");
        assertThat(schema.getFields())
                .extracting(Schema.Field::name, Schema.Field::aliases, Schema.Field::hasDefaultValue)
                .containsExactly(
                        tuple("a_b_2", Set.of("a-b"), true),
                        tuple("a_b", Set.of(), false),
                        tuple("_2fa", Set.of("2fa"), true),
                        tuple("gro_e", Set.of("größe"), true));
        assertThat(AvroWriter.problems(type, schema, ExtraFields.FAIL)).isEmpty();
        assertThat(ValueDecoders.avro(type, registryWith(schema), "s").decode(write(schema, value)))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'name':'a' 'type':'int'}                  | malformed JSON | (its line 2, column 13)
            {'name':'a','type':'strng'}                | strng          | line 2
            {'name':'a-b','type':'int'}                | a-b            | line 2
            {'name':'age','type':'int','default':'x'}  | default        | line 2
            """)
    void badSchemaNamesTheCauseAndThePosition(String field, String cause, String position) {
        assertThatThrownBy(() -> record("\n" + field))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(cause, position);
    }

    @Test
    void byteOrderMarkIsAccepted() {
        assertThat(schema("\uFEFF'int'\r\n").getType()).isEqualTo(Schema.Type.INT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'logicalType':'decimal'",
                "'logicalType':'Decimal','precision':9",
                "'logicalType':'decimal','precision':'9'",
                "'logicalType':'decimal','precision':9.0",
                "'logicalType':'decimal','precision':2,'scale':3"
            })
    void brokenDecimalIsRefusedInAUsersSchemaAndIsBytesInAWritersSchema(String properties) {
        String text = "{'type':'array','items':{'type':'bytes'," + properties + "}}";

        assertThatThrownBy(() -> schema(text)).hasMessageContaining("is no decimal");
        assertThat(AvroSchemas.typeOf(AvroSchemas.parse(text.replace('\'', '"'), new Schema.Parser())))
                .hasToString("array<bytes not null> not null");
    }
}
