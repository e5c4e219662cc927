package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Outcome;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@code convert} and {@code infer-schema} in this process. Text is written with single quotes for double ones. */
class ConvertCommandTest {
    private static final String ORDERS = """
            {'id':1,'unit price':1.5,'tags':['a'],'ship':{'zip':'0012'}}
            {'id':9007199254740993,'unit price':null,'tags':[],'ship':{'zip':7}}
            """;
    private static final String SCHEMA = """
            {'type':'record','name':'Sale','fields':[
              {'name':'id','type':'int'},
              {'name':'on','type':{'type':'int','logicalType':'date'},'aliases':['sold on']},
              {'name':'price','type':['null',{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}]},
              {'name':'unit','type':'string','default':'kg'}]}""";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"mid.json", "mid.avro", "mid.JSONL.gz", "mid.avro.gz"})
    void jsonComesBackUnchangedFrom(String middle) throws IOException {
        write("in.jsonl", ORDERS);

        run("convert @in.jsonl @" + middle).expectSuccess();
        run("convert @" + middle + " @out.jsonl").expectSuccess();

        assertThat(read("out.jsonl")).isEqualTo(ORDERS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
    void avroIsCompressedAgainAndReadWith(String codec) throws IOException {
        write("in.jsonl", ORDERS.repeat(5_000));
        run("convert @in.jsonl @first.avro").expectSuccess();

        run("convert --codec " + codec + " @first.avro @second.avro").expectSuccess();
        run("convert @second.avro @out.jsonl").expectSuccess();

        assertThat(folder.resolve("out.jsonl")).hasSameBinaryContentAs(folder.resolve("in.jsonl"));
        try (DataFileReader<Object> apache =
                new DataFileReader<>(folder.resolve("second.avro").toFile(), new GenericDatumReader<>())) {
            assertThat(apache.getMetaString("avro.codec")).isEqualTo(codec);
            assertThat(apache.next()).asString().contains("\"unit_price\": 1.5");
        }
    }

    @Test
    void tableHasAColumnForEveryKeyOfAnyRecord() throws IOException {
        write("in.json", "[{'a':1,'n':{'x':[1]}},{'b':'=1+1','a':null}]");

        run("convert @in.json @out.csv").expectSuccess();
        run("convert --keep-formulas @in.json @out.tsv").expectSuccess();

        assertThat(Files.readString(folder.resolve("out.csv")))
                .isEqualTo("a,n,b\n1,\"{\"\"x\"\":[1]}\",\n,,\"'=1+1\"\n");
        assertThat(read("out.tsv")).isEqualTo("a\tn\tb\n1\t'{''x'':[1]}'\t\n\t\t=1+1\n");
    }

    @Test
    void exportOfADatabaseKeepsItsNullsApartFromItsText() throws IOException {
        write("in.tsv", "n\tnote\n\\N\t\\\\N\n2\t\\N\n3\t\n4\ta\\tb\n");

        run("convert --quote none --escape \\ @in.tsv @out.jsonl").expectSuccess();
        run("convert --quote none --escape \\ @in.tsv @out.csv").expectSuccess();

        assertThat(read("out.jsonl")).isEqualTo("""
                {'n':null,'note':'\\\\N'}
                {'n':2,'note':null}
                {'n':3,'note':''}
                {'n':4,'note':'a\\tb'}
                """);
        assertThat(read("out.csv")).isEqualTo("n,note\n,'\\N'\n2,\n3,''\n4,'a\tb'\n");
    }

    @Test
    void columnIsTypedOnlyIfAllItsCellsAgree() throws IOException {
        write("in.csv", "n;zip;ok;note;big\n1.50;1200;true;;1.234\n;0012;FALSE;x;5\n");

        run("convert @in.csv @out.jsonl").expectSuccess();

        assertThat(read("out.jsonl")).isEqualTo("""
                {'n':1.50,'zip':'1200','ok':true,'note':'','big':'1.234'}
                {'n':null,'zip':'0012','ok':false,'note':'x','big':'5'}
                """);
    }

    @Test
    void tableWithoutRowsKeepsItsColumns() throws IOException {
        write("in.csv", "id;unit price\n");

        run("convert @in.csv @mid.avro").expectSuccess();
        run("convert @mid.avro @out.csv").expectSuccess();

        assertThat(read("out.csv")).isEqualTo("id,unit price\n");
    }

    @Test
    void schemaShapesAnyOutputAndEachGuessNeedsItsOption() throws IOException {
        write("sale.avsc", SCHEMA);
        write("in.csv", "Sales\nID;sold on;price\n1;01.02.2024;1.234,5\n2;2024-02-29;\n");
        String convert = "convert --schema @sale.avsc @in.csv @out.jsonl";

        assertThat(run(convert).expectStatus(1).err()).contains("in.csv, line 3: on: ", "--date-order");
        assertThat(run(convert + " --date-order dmy").expectStatus(1).err()).contains("price: ", "--decimal-mark");
        run(convert + " --date-order dmy --decimal-mark comma").expectSuccess();

        assertThat(read("out.jsonl")).isEqualTo("""
                {'id':1,'on':'2024-02-01','price':1234.50,'unit':'kg'}
                {'id':2,'on':'2024-02-29','price':null,'unit':'kg'}
                """);
    }

    @Test
    void badRecordLeavesTheOldOutputAndNothingElse() throws IOException {
        write("sale.avsc", SCHEMA);
        write("in.jsonl", "{'id':1,'on':0}\n".repeat(50_000) + "{'id':1,'on':0,'colour':'red'}");
        write("out.avro", "old");

        Outcome outcome = run("convert --schema @sale.avsc --extra-fields fail @in.jsonl @out.avro");

        assertThat(outcome.expectStatus(1).err())
                .contains("in.jsonl, line 50001: colour: the field is not declared")
                .doesNotContain("\tat ");
        assertThat(read("out.avro")).isEqualTo("old");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("sale.avsc", "in.jsonl", "out.avro");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void fileCanBeConvertedInPlaceThroughALinkAndStaysPrivate() throws IOException {
        Path file = write("data.csv", "a;b\n1;2\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Files.createSymbolicLink(folder.resolve("link.csv"), file);

        run("convert @data.csv @link.csv").expectSuccess();

        assertThat(read("data.csv")).isEqualTo("a,b\n1,2\n");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | convert @in.jsonl @out.xml                     | give --to
            2 | convert - @out.json                            | give --from
            2 | convert @inn.jsonl @out.json                   | did you mean "in.jsonl"?
            2 | convert @in.jsonl @no/out.json                 | does not exist
            2 | convert @in.jsonl hdfs://localhost/out.json    | the output is a local file
            2 | convert --schema @in.jsonl @in.jsonl @out.avro | in.jsonl: not a valid Avro schema
            2 | convert --date-order dmy @in.jsonl @out.avro   | need --schema
            2 | infer-schema --name my-type @in.jsonl          | a record's name
            1 | convert @in.jsonl @out.csv                     | in.jsonl, line 2: expected an object
            1 | convert --from avro @in.jsonl @out.json        | which suggests JSON
            1 | convert @cut.json @out.jsonl                   | cut.json: line 2: the quotes or brackets
            1 | convert @plain.json.gz @out.jsonl              | cannot unpack gzip
            1 | convert @empty.json @out.avro                  | give a schema with --schema
            1 | infer-schema @empty.json                       | no records
            1 | infer-schema @in.jsonl @twice.json             | twice.json, line 1: a.b: the key appears twice
            1 | infer-schema --spec @in.jsonl                  | not objects
            """)
    void mistakeIsNamed(int status, String command, String message) throws IOException {
        write("in.jsonl", "{'a':1}\n2\n");
        write("cut.json", "[{'a':1},\n{'a':");
        write("twice.json", "{'a':{'b':1,'b':2}}");
        write("plain.json.gz", "{'a':1}");
        write("empty.json", "");

        assertThat(run(command).expectStatus(status).err()).contains(message).doesNotContain("\tat ");
        assertThat(folder.toFile().list()).hasSize(5);
    }

    @Test
    void schemaIsInferredFromAFolderOfMixedFormats() throws IOException {
        write("a.json", "[{'id':1},{'id':2,'town':'Hull'}]");
        write("b.csv", "id,town\n3.5,Leeds\n");

        Schema schema = new Schema.Parser()
                .parse(run("infer-schema --name shop.Visit @").expectSuccess().out());

        assertThat(schema.getFullName()).isEqualTo("shop.Visit");
        assertThat(run("infer-schema --spec @").outLines()).containsExactly("id:double not null, town:string");
    }

    @Test
    void schemaOfAnAvroFileIsItsOwn() throws IOException {
        Path schema = write("sale.avsc", SCHEMA);
        write("in.jsonl", "");
        run("convert --schema @sale.avsc @in.jsonl @out.avro").expectSuccess();

        assertThat(new Schema.Parser().parse(run("infer-schema @out.avro").out()))
                .isEqualTo(new Schema.Parser().parse(schema.toFile()));
        run("infer-schema @out.avro @in.jsonl").expectStatus(2);
    }

    @ParameterizedTest
    @CsvSource({
        "in.csv,   windows-1252, name~Zoë €",
        "in.csv,   UTF-16,       name~Zoë €",
        "in.csv,   UTF-16LE,     name~Zoë €",
        "in.jsonl, windows-1252, {\"name\":\"Zoë €\"}",
        "in.json,  UTF-16,       [{\"name\":\"Zoë €\"}]"
    })
    void anotherEncodingIsAnErrorUntilItIsNamed(String file, String encoding, String text) throws IOException {
        Files.writeString(folder.resolve(file), text.replace("~", "\r\n"), Charset.forName(encoding));
        String convert = "convert @" + file + " @out.jsonl";

        assertThat(run(convert).expectStatus(1).err()).contains("--encoding");
        run(convert + " --encoding " + encoding).expectSuccess();

        assertThat(read("out.jsonl")).isEqualTo("{'name':'Zoë €'}\n");
    }

    @Test
    void bytesThatTheNamedEncodingLacksAreAnError() throws IOException {
        write("in.csv", "name\nZoë\n");

        assertThat(run("convert --encoding US-ASCII @in.csv @out.jsonl")
                        .expectStatus(1)
                        .err())
                .contains("the text is not US-ASCII");
        assertThat(run("convert --encoding ansi @in.csv @out.jsonl")
                        .expectStatus(2)
                        .err())
                .contains("expected an encoding such as");
    }

    /** An @ stands for the test's folder. */
    private Outcome run(String command) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(command.split(" ", -1))
                        .map(word -> word.replace("@", folder + File.separator))
                        .toArray(String[]::new));
        return new Outcome(status, out.toString(), err.toString());
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
    }

    private String read(String name) throws IOException {
        return Files.readString(folder.resolve(name)).replace('"', '\'');
    }
}
