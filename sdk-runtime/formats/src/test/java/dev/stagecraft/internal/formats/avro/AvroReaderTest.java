package dev.stagecraft.internal.formats.avro;

import static dev.stagecraft.internal.formats.Fixtures.FAIL;
import static dev.stagecraft.internal.formats.Fixtures.hex;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.decoder;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.record;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.registryWith;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroReaderTest {
    @Test
    void eachWriterSchemaIsFetchedOnceAndConvertedToTheSpec() {
        Schema older = record("{'name':'ID','type':'string'}");
        Schema newer = record("""
                {'name':'at','type':{'type':'long','logicalType':'timestamp-micros'}},
                {'name':'id','type':'int'},{'name':'added','type':'bytes'}""");
        SchemaRegistry registry = registryWith(older);
        when(registry.byId(2, "s")).thenReturn(newer);
        RowDecoder decoder = RowDecoders.avro(EventSpec.parse("id:long, at:long, ...rest"), registry, "s", FAIL);

        assertThat(decoder.decode(hex("00 00000001 0237")).get(0).values()).containsExactly(7L, null, Map.of());
        assertThat(decoder.decode(hex("00 00000002 06 10 04cafe")).get(0).values())
                .containsExactly(8L, 3L, Map.of("added", "yv4="));
        assertThatThrownBy(() -> decoder.decode(hex("00 00000001 0278"))).hasMessage("ID: expected long, found \"x\"");
        verify(registry).byId(1, "s");
    }

    @Test
    void topLevelBytesHaveNoLength() {
        assertThat(decoder(schema("'bytes'")).decode(hex("00 00000001 ca fe"))).isEqualTo(hex("ca fe"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'int'                            | 7b 7d                     | first byte 0x7b, which suggests JSON
            'int'                            | 4f 62 6a 01               | Avro container file
            'int'                            | 00 00 01                  | too short
            'int'                            | ``                        | too short
            'int'                            | 00 00000001               | malformed Avro
            'int'                            | 00 00000001 ffffffff7f    | an int is
            'long'                           | 00 00000001 ffffffffffffffffff7f | more than 64 bits
            'boolean'                        | 00 00000001 02            | a boolean is 2
            'string'                         | 00 00000001 feffffff07    | needs 1073741823 more bytes
            'string'                         | 00 00000001 01            | malformed Avro
            'string'                         | 00 00000001 02 e9         | UTF-8
            ['null','int']                   | 00 00000001 04            | number 2 of 2
            {'type':'array','items':'null'}  | 00 00000001 feffffff07    | claims 1073741823 items in 10 bytes
            {'type':'map','values':'int'}    | 00 00000001 ffffffffffffffffff01 00 | claims
            {'type':'int','logicalType':'time-millis'} | 00 00000001 01  | since midnight
            {'type':'bytes','logicalType':'decimal','precision':2} | 00 00000001 7f | too large for decimal(2,0)
            {'type':'record','name':'R','fields':[{'name':'r','type':'R'}]} | 00 00000001 | nested more than 500 deep
            """)
    void badMessageNamesTheCause(String schema, String message, String error) {
        assertThatThrownBy(() -> decoder(schema(schema)).decode(hex(message)))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(error);
    }
}
