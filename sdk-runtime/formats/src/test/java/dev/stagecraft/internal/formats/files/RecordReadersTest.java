package dev.stagecraft.internal.formats.files;

import static dev.stagecraft.internal.formats.Fixtures.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.values.ConversionRules;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordReadersTest {
    private static final String PEOPLE = "id:int, name:string";

    /** Each record as its values, or as its line, its text and its error. */
    private static List<String> read(FileFormat format, String spec, InputStream file) throws IOException {
        return read(format, spec, file, CsvSyntax.UNSTATED);
    }

    private static List<String> read(FileFormat format, String spec, InputStream file, CsvSyntax syntax)
            throws IOException {
        ReadOptions options = new ReadOptions(
                ConversionRules.DEFAULT, UTF_8, ChangeOptions.NONE, EmptyCells.TEXT, syntax, new FileWarnings("test"));
        List<String> results = new ArrayList<>();
        try (RecordReader reader = RecordReaders.open(format, file, EventSpec.parse(spec), options)) {
            for (FileRecord record = reader.next(); record != null; record = reader.next()) {
                try {
                    record.decode().forEach(row -> results.add(Arrays.toString(row.values())));
                } catch (BadValueException e) {
                    results.add("line %s <%s> %s"
                            .formatted(record.line(), new String(record.bytes(), UTF_8), e.getMessage()));
                }
            }
        }
        return results;
    }

    private static List<String> read(FileFormat format, String spec, String file) throws IOException {
        return read(format, spec, new ByteArrayInputStream(json(file).getBytes(UTF_8)));
    }

    @Test
    void tabsWithQuotesThatJoinWholeRowsNeedTheQuoteStated() throws IOException {
        byte[] file = "id\tname\n1\t\"a\n2\t\n3\t5\"\n".getBytes(UTF_8);

        assertThatThrownBy(() -> read(FileFormat.CSV, PEOPLE, new ByteArrayInputStream(file)))
                .hasMessageContaining("quote: none");
        assertThat(read(FileFormat.CSV, PEOPLE, new ByteArrayInputStream(file), CsvSyntax.of("none", null, null)))
                .containsExactly("[1, \"a]", "[2, ]", "[3, 5\"]");
        assertThat(read(FileFormat.CSV, PEOPLE, new ByteArrayInputStream(file), CsvSyntax.of("\"", null, null)))
                .containsExactly("[1, a\n2\t\n3\t5]");
        assertThat(read(FileFormat.CSV, PEOPLE, "id\tname\n1\t'two\nlines'")).containsExactly("[1, two\nlines]");
    }

    @Test
    void csvTakesAnotherQuoteAndTheBooleansOfDatabases() throws IOException {
        byte[] file = "name,ok\n'a,\nb''s',t\n\"c,0\nd,YES\n".getBytes(UTF_8);

        assertThat(read(
                        FileFormat.CSV,
                        "name:string, ok:boolean",
                        new ByteArrayInputStream(file),
                        CsvSyntax.of("'", null, null)))
                .containsExactly("[a,\nb's, true]", "[\"c, false]", "[d, true]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':1,'name':'a}\\\\'}\n{'id':2}",
                "\uFEFF\r\n{'id':1,'name':'a}\\\\'}\r\n\r\n\uFEFF{'id':2}\r\n",
                "[{'id':1,'name':'a}\\\\'},{'id':2}]",
                "[\n  {\n    'id': 1,\n    'name': 'a}\\\\'\n  },\n  {'id': 2}\n]\n[]",
                "{\n'id':1,'name':'a}\\\\','x':[\n{},\n{}\n],'y':\n{}\n} {'id':2}"
            })
    void jsonIsReadInAnyLayout(String file) throws IOException {
        assertThat(read(FileFormat.JSON, PEOPLE, file)).containsExactly("[1, a}\\]", "[2, null]");
    }

    @Test
    void lineThatIsCutOffAnywhereSpoilsOnlyItself() throws IOException {
        String whole = "{'id':2,'x':[1,{'y':'\\n'}],'name':'b'}";
        for (int length = 1; length < whole.length(); length++) {
            String cut = whole.substring(0, length);
            for (FileFormat format : List.of(FileFormat.JSON, FileFormat.JSON_LINES)) {
                assertThat(read(format, "id:int", cut + "\r\n{'id':3}\r\n" + cut + "\n{'id':4}"))
                        .map(result -> result.replaceFirst("> malformed JSON.*", ">"))
                        .containsExactly(json("line 1 <" + cut + ">"), "[3]", json("line 3 <" + cut + ">"), "[4]");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[INFO] started", "oops", "{'id':1},'name':'a'}", "{'id':1]}", "{\n  'name': 'a,\n  'x': {}\n}"})
    void brokenTextBetweenDocumentsIsOneBadRecord(String broken) throws IOException {
        assertThat(read(FileFormat.JSON, "id:int", "{'id':0}\n" + broken + "\n{'id':2}"))
                .map(result -> result.replaceFirst("> .*", ">"))
                .containsExactly("[0]", json("line 2 <" + broken + ">"), "[2]");
    }

    @Test
    void badElementOfAnArrayDoesNotHideTheNext() throws IOException {
        assertThat(read(FileFormat.JSON, "id:int", "[{'id':'x'},\n7, {'id':2}]"))
                .containsExactly(
                        json("line 1 <{'id':'x'}> id: expected int, found 'x'"),
                        "line 2 <7> expected a JSON object, found 7",
                        "[2]");
    }

    @Test
    void changesAndTextAreReadLineByLine() throws IOException {
        assertThat(read(FileFormat.GOLDENGATE_JSON, "id:int", "{'op_type':'T'}\n{'op_type':'I','after':{'ID':1}}"))
                .containsExactly("[1]");
        assertThat(read(FileFormat.TEXT, "line:string", "\uFEFF a \r\n\n  \rb")).containsExactly("[ a ]", "[b]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1,'a,;''\nb'\n2,",
                "\uFEFF NAME ;Id\r\n'a,;''\nb';1\r\n;\r\n\r\n;2\r\n",
                "id\tname\tother\n1\t'a,;''\nb'\t5' disk\n2\t\t\n",
                "sep=|\n'People, by id\nname|\n||\nid|name|\n1|'a,;''\nb'|\nid|name|\n''|''|''\n2||"
            })
    void tableIsReadHoweverItWasSaved(String file) throws IOException {
        assertThat(read(FileFormat.CSV, PEOPLE, file)).containsExactly("[1, a,;\"\nb]", "[2, ]");
    }

    @Test
    void spacesAroundCellsAreLayoutOnlyWhereTheHeaderHasThem() throws IOException {
        assertThat(read(FileFormat.CSV, PEOPLE, "id, 'name'\n1, Ada \n2, ' a,\nb'"))
                .containsExactly("[1, Ada]", "[2,  a,\nb]");
        assertThat(read(FileFormat.CSV, PEOPLE, "id,name\n1, Ada ")).containsExactly("[1,  Ada ]");
        assertThat(read(FileFormat.CSV, PEOPLE, "\tid\t\tname\n\t1\t\tAda")).containsExactly("[1, Ada]");
    }

    @Test
    void linesFileThatIsReallyAnArrayIsRead() throws IOException {
        assertThat(read(FileFormat.JSON_LINES, "id:int", "[\n{'id':1},\n{'id':2}\n]"))
                .containsExactly("[1]", "[2]");
    }

    @Test
    void undeclaredColumnsAreKeptOnRequest() throws IOException {
        assertThat(read(FileFormat.CSV, "id:int, ...rest", "a,id,\nx,1,y")).containsExactly("[1, {a=x, column 3=y}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1;1,5;2024-02-01        | price: expected double, found "1,5"; decimal commas
            1;1.234;2024-02-01      | could group thousands
            1.000;1;2024-02-01      | could group thousands
            1.23457E+15;1;2024-02-01 | shortens a long number
            1;1;01/02/2024          | order of day and month
            1;1                     | expected 3 cells, as in the header, found 2
            1;1;5;2024-02-01        | needs quotes
            1;'1'x;2024-02-01       | after its closing quote
            """)
    void doubtfulRowIsBadAndTheNextIsRead(String row, String error) throws IOException {
        List<String> results =
                read(FileFormat.CSV, "id:long, price:double, on:date", "id;price;on\n" + row + "\n2;2.5;");

        assertThat(results.get(0)).startsWith(json("line 2 <" + row + ">")).contains(error);
        assertThat(results).hasSize(2).endsWith("[2, 2.5, null]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CSV  | Title~id,nmae~1,a      | line 2: the header has no column "name"; did you mean "nmae"?
            CSV  | id,name,name~1,a,b     | line 1: in the header, name: the name appears twice
            CSV  | id,name~1,a~2,'b~3,c   | line 3: a quote in this row is never closed
            JSON | [{'id':1},~{'id':2}    | line 2: the file ends before
            JSON | [{'id':1},~{'id':2,~{'id':3}] | line 2: the quotes or brackets
            """)
    void fileTooBrokenToGoOnNamesTheLine(FileFormat format, String file, String error) {
        assertThatThrownBy(() -> read(format, PEOPLE, file.replace('~', '\n')))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageStartingWith(error);
    }

    @ParameterizedTest
    @EnumSource(
            value = FileFormat.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"AVRO", "DEBEZIUM_AVRO", "GOLDENGATE_AVRO"})
    void emptyFileHasNoRecordsAndAnEndlessRecordIsRefused(FileFormat format) throws IOException {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                Arrays.fill(buffer, offset, offset + length, (byte) 'x');
                return length;
            }
        };

        assertThat(read(format, "id:int", "\uFEFF \n")).isEmpty();
        assertThatThrownBy(() -> read(format, "id:int", endless))
                .hasMessageStartingWith("line 1: the record is longer than the limit of 16 MiB");
    }

    @Test
    void recordsMayStraddleTheBuffer() throws IOException {
        List<String> lines =
                IntStream.range(1, 40).mapToObj(i -> "x".repeat(i * 4999)).toList();

        assertThat(read(FileFormat.TEXT, "line:string", String.join("\r\n", lines)))
                .isEqualTo(lines.stream().map(line -> "[" + line + "]").toList());
    }

    @Test
    void extensionGivesTheFormat() {
        assertThat(FileFormat.ofFileName("a.b.NDJSON")).contains(FileFormat.JSON_LINES);
        assertThat(FileFormat.ofFileName("a.Tsv")).contains(FileFormat.CSV);
        assertThat(FileFormat.ofFileName("json")).isEmpty();
    }
}
