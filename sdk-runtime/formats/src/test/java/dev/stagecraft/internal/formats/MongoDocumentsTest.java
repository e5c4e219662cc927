package dev.stagecraft.internal.formats;

import static dev.stagecraft.internal.formats.Fixtures.json;
import static dev.stagecraft.internal.formats.Fixtures.jsonBytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The messages are those of Debezium 3.6 on MongoDB 8: a snapshot, an update and a delete, then an insert and its delete. */
class MongoDocumentsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            _id:string                  | '65e0a1b2c3d4e5f601234567'
            _id:map<string>             | {'$oid':'65e0a1b2c3d4e5f601234567'}
            views:long                  | 9007199254740993
            views:json                  | {'$numberLong':'9007199254740993'}
            price:decimal(4,2)          | 19.90
            nan:string                  | 'NaN'
            at:timestamp                | '2024-02-29T13:30:15.123Z'
            old:timestamp               | '1969-12-31T23:59:59Z'
            raw:bytes                   | '3q2+7w=='
            uuid:string                 | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
            ts:timestamp                | '2024-02-29T13:30:15Z'
            tags:array<struct<by:int>>  | [{'by':7}]
            other:int                   | null
            """)
    void aFieldIsReadAsItsAttributeAsks(String spec, String expected) throws IOException {
        byte[] snapshot = messages().get(0)[1].getBytes(UTF_8);

        assertThat(Json.write(Arrays.asList(
                        decoder(spec, "clips").decode(snapshot).get(0).values())))
                .isEqualTo(json("[" + expected + "]"));
    }

    @Test
    void aRemovedFieldIsNullAndADeleteHasItsIdFromTheKey() throws IOException {
        assertThat(read("_id:string not null, n:int", "media.clips"))
                .extracting(row -> row.values()[0], row -> row.values()[1], Row::delete)
                .containsExactly(
                        tuple("65e0a1b2c3d4e5f601234567", 1, false),
                        tuple("65e0a1b2c3d4e5f601234567", null, false),
                        tuple("65e0a1b2c3d4e5f601234567", Absent.VALUE, true),
                        tuple("abc", null, false),
                        tuple("abc", Absent.VALUE, true));
    }

    @Test
    void theCollectionIsTheTable() throws IOException {
        assertThat(read("_id:string", "songs")).isEmpty();
    }

    @Test
    void onlyNumbersOutsideOfTextGetQuotes() {
        String change = Json.write(Map.of(
                "op",
                "c",
                "source",
                Map.of("collection", "clips"),
                "after",
                "{\"a\": \"\\\" NaN $1\", \"b\": -Infinity}"));

        assertThat(decoder("a:string, b:double", "clips")
                        .decode(change.getBytes(UTF_8))
                        .get(0)
                        .values())
                .containsExactly("\" NaN $1", Double.NEGATIVE_INFINITY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            u | null   | change_streams_update_full
            d | null   | needs the message's key
            c | "{}"   | after._id: expected string not null
            """)
    void aChangeWithoutItsDocumentIsBad(String operation, String after, String cause) {
        byte[] change = jsonBytes("{'op':'%s','after':%s,'source':{'collection':'clips'}}".formatted(operation, after));

        assertThatThrownBy(() -> decoder("_id:string not null", "clips").decode(change))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(cause);
    }

    private static List<Row> read(String spec, String table) throws IOException {
        RowDecoder decoder = decoder(spec, table);
        return messages().stream()
                .flatMap(message -> decoder.decode(message[1].getBytes(UTF_8), message[0].getBytes(UTF_8)).stream())
                .toList();
    }

    /** Each is a key and a value. */
    private static List<String[]> messages() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/changes/mongodb.tsv")).stream()
                .map(line -> line.split("\t", -1))
                .toList();
    }

    private static RowDecoder decoder(String spec, String table) {
        return ChangeFeed.json(ChangeFeed.Product.DEBEZIUM)
                .decoder(
                        EventSpec.parse(spec),
                        ConversionRules.DEFAULT,
                        new ChangeOptions(table, List.of(), Map.of(), false, ConnectType.UNKNOWN));
    }
}
