package dev.stagecraft.internal.formats.registry;

import static dev.stagecraft.internal.formats.Fixtures.FAIL;
import static dev.stagecraft.internal.formats.Fixtures.hex;
import static dev.stagecraft.internal.formats.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.avro.SchemaHeaders;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WireFormatTest {
    private static final UUID GUID = UUID.fromString("00010203-0405-0607-0809-0a0b0c0d0e0f");
    private final FakeRegistry server = new FakeRegistry();

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "7b7d, suggests JSON",
        "4f626a01, Avro container file",
        "6b31, 0x6b",
        "000001, too short",
        "'', too short",
        "0102, 0x01"
    })
    void aMessageInAnotherFormatIsNamedWithoutACall(String message, String cause) {
        assertThatThrownBy(() ->
                        ValueDecoders.avro(DataType.JSON, server.client(), "s").decode(hex(message)))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(cause);
        assertThat(server.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"bytes, 7, yv4=, 0000000007cafe", "string, 8, hi, 0000000008046869"})
    void onlyTopLevelBytesGoWithoutALength(String type, int id, String value, String message) {
        server.answer("GET /schemas/ids/" + id, 200, Map.of("schema", '"' + type + '"'));
        RegistryClient client = server.client();

        assertThat(ValueDecoders.avro(DataType.JSON, client, "s").decode(hex(message)))
                .isEqualTo(value);
        assertThat(ValueEncoders.avro(
                                DataType.STRING, client.byId(id, "s"), id, WhenAbsent.FAIL, UndeclaredFields.IGNORED)
                        .encode(value))
                .isEqualTo(hex(message));
    }

    @Test
    void theLastHeaderNamesTheSchemaByGuidOrId() {
        server.answer("GET /schemas/guids/" + GUID, 200, Map.of("schema", "\"int\""));
        server.answer("GET /schemas/ids/2", 200, Map.of("schema", "\"string\""));
        ValueDecoder decoder = ValueDecoders.avro(DataType.JSON, server.client(), "s");
        Header guid = Header.of(SchemaHeaders.VALUE, hex("01 000102030405060708090a0b0c0d0e0f"));
        Header id = Header.of(SchemaHeaders.VALUE, hex("0000000002"));

        assertThat(decoder.decode(SchemaHeaders.prefixed(hex("06"), List.of(id, guid), SchemaHeaders.VALUE)))
                .isEqualTo(3);
        assertThat(decoder.decode(SchemaHeaders.prefixed(hex("0261"), List.of(guid, id), SchemaHeaders.VALUE)))
                .isEqualTo("a");
        assertThat(SchemaHeaders.naming(SchemaHeaders.VALUE, GUID)).isEqualTo(guid);
    }

    @Test
    void anIdMeansAnotherSchemaInAnotherContext() {
        RegistryClient client = server.client();
        server.answer("GET /schemas/ids/1", 200, Map.of("schema", "\"int\""));
        assertThat(client.byId(1, "s").getName()).isEqualTo("int");
        server.answer("GET /schemas/ids/1", 200, Map.of("schema", "\"long\""));

        assertThat(client.byId(1, ":.eu:s").getName()).isEqualTo("long");
        assertThat(server.requests.get(1).line()).endsWith("?subject=%3A.eu%3As");
    }

    @Test
    void aPinCountsOnlyWithoutAutoRegisterAndAnIdComesBeforeTheLatest() {
        server.answer("GET /subjects/s/versions/latest", 200, Map.of("id", 2, "schema", "\"long\""));
        server.answer("GET /schemas/ids/1", 200, Map.of("schema", "\"int\""));
        String manual = "auto.register.schemas=false";
        String latest = "use.latest.version=true";

        assertThat(server.client(latest, "use.schema.id=1").pinned("s")).isEmpty();
        assertThat(server.client(manual, latest).pinned("s"))
                .map(RegisteredSchema::id)
                .hasValue(2);
        assertThat(server.client(manual, latest, "use.schema.id=1").pinned("s"))
                .map(RegisteredSchema::id)
                .hasValue(1);
        assertThatThrownBy(() -> server.client(manual, "use.schema.id=9").pinned("s"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("use.schema.id");
        assertThatThrownBy(() -> server.client(manual, latest).pinned("t")).hasMessageContaining("no subject \"t\"");
    }

    @Test
    void normalizingIsAskedFor() {
        server.answer("POST /subjects/s/versions", 200, Map.of("id", 1));

        assertThat(server.client("normalize.schemas=true").register("s", Schema.create(Schema.Type.INT)))
                .isOne();
        assertThat(server.requests.get(0).line()).endsWith("?normalize=true");
    }

    @Test
    void otherVersionsGetTheReadersDefaultsAndAliasesAtAnyDepth() {
        String order = "{'type':'record','name':'Order','fields':[%s,{'name':'lines','type':{'type':'array','items':"
                + "{'type':'record','name':'Line','fields':[{'name':'n','type':'int'}%s]}}}]}";
        Schema reader = AvroSchemas.parse(json(order.formatted(
                "{'name':'id','type':'long','aliases':['no']},{'name':'note','type':'string','default':'none'}",
                ",{'name':'unit','type':'string','default':'kg'}")));
        server.answer(
                "GET /schemas/ids/1", 200, Map.of("schema", json(order.formatted("{'name':'no','type':'int'}", ""))));
        RowDecoder decoder = RowDecoders.avro(reader, server.client(), "s", FAIL);

        assertThat(Json.write(Arrays.asList(
                        decoder.decode(hex("0000000001 06 02 08 00")).get(0).values())))
                .isEqualTo(json("[3,'none',[{'n':4,'unit':'kg'}]]"));
        assertThatThrownBy(() -> decoder.decode(hex("0000000001 06 80a8d6b907")))
                .isInstanceOf(BadValueException.class);

        server.answer(
                "GET /schemas/ids/2",
                200,
                Map.of(
                        "schema",
                        json(order.formatted("{'name':'id','type':'long'},{'name':'later','type':'int'}", ""))));
        assertThatThrownBy(() -> decoder.decode(hex("0000000002 06 02 00")))
                .hasMessageContaining("later: the field is not declared");
    }
}
