package dev.stagecraft.internal.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.values.ConversionRules;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files in {@code exports} are one table, as PostgreSQL 15 and MariaDB 10.11 wrote it. */
class DatabaseExportsTest {
    private static final List<@Nullable String> NAMES = Arrays.asList(
            "plain",
            null,
            "",
            "tab\there",
            "two\nlines\r\nthree",
            "C:\\new\\",
            "\\N",
            "NULL",
            "\"5\" disk, it's",
            "\b\f\u000b é|;",
            "a\\\"b",
            " x ");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            postgres-text.tsv            | none | \\ | \\N
            postgres-text-pipes.csv      | none | \\ | nil
            postgres.csv                 |      |    | ``
            postgres-null.csv            |      |    | NULL
            postgres-escape.csv          | "    | \\ | \\N
            postgres-quote.csv           | '    | \\ | ``
            postgres-quote-as-escape.csv | '    | "  | ``
            mariadb-outfile.tsv          | none | \\ | \\N
            mariadb-crlf.tsv             | none | \\ | \\N
            mariadb-commas.csv           | none | \\ | \\N
            mariadb-enclosed.csv         |      | \\ | \\N
            mariadb-batch.tsv            | none | \\ | NULL
            """)
    void exportGivesTheTableBack(String file, @Nullable String quote, @Nullable String escape, String nullMarker)
            throws IOException {
        List<@Nullable String> names = new ArrayList<>(NAMES);
        if (file.startsWith("mariadb")) {
            // PostgreSQL's text cannot hold a NUL.
            names.add("\0" + "001");
        }
        if (file.contains("batch")) {
            names.set(names.indexOf("NULL"), null);
        }
        CsvSyntax syntax = CsvSyntax.of(quote, escape, nullMarker);

        assertThat(column("name:string", export(file), syntax)).isEqualTo(names);
        assertThat(column("ok:boolean", export(file), syntax).subList(0, 3)).containsExactly(true, null, false);
    }

    @Test
    void inAnExportOfOneColumnAnEmptyLineIsARow() throws IOException {
        assertThat(column("s:string", text("s~a~~\\N~b~"), CsvSyntax.of("none", "\\", null)))
                .containsExactly("a", "", null, "b");
        assertThat(column("s:string", text("s~a\r~\r~\"\"\r~b\r~"), CsvSyntax.of(null, null, "")))
                .containsExactly("a", null, "", "b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id,name~1,\\N             |      |    |      | nullMarker: '\\N'
            name>id~a>NULL            |      |    |      | nullMarker: 'NULL'
            id,name~NULL,a            |      |    |      | nullMarker: 'NULL'
            id>name~1>\\N             | none | \\ | NULL | nullMarker: '\\N'
            id,name~1,a\\,b           |      |    |      | escape: '\\' and quote: none
            id,name~1,"a\\"b"         |      |    |      | set escape: '\\' (
            id,name~1,"a\\",b"        |      |    |      | set escape: '\\' (
            id,name~1,"5\\""~2,b      |      |    |      | set escape: '\\' (
            id,name~1,"5\\""~2,"b"    |      |    |      | set escape: '\\' (
            id,name~1,a\\\\b          |      | \\ |      | quote: none
            id>name~1>"a"             |      |    | \\N  | quote: none
            id,name~1,"5" disk        |      |    |      | quote: none
            id,name~'1','a'           |      |    |      | quote: "'"
            id,name~1,'a,b'           |      |    |      | quote: "'"
            id>name~1>C:\\data        | none | \\ |      | escape: none
            id>name~1>cut\\           | none | \\ |      | escape: none
            """)
    void fileThatNeedsAnOptionNamesIt(
            String file, @Nullable String quote, @Nullable String escape, @Nullable String nullMarker, String advice) {
        assertThatThrownBy(() -> column("name:string, id:int", text(file), CsvSyntax.of(quote, escape, nullMarker)))
                .hasMessageContaining(advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name,id~"\\N",1        |      |      |      | \\N
            name,id~\\N,1          |      |      | none | \\N
            name,id~NULL,1         |      |      |      | NULL
            name,id~"C:\\",1       |      |      |      | C:\\
            name,id~"C:\\new",1    |      | \\   |      | C:\\new
            name,id~"a""b",1       |      | "    |      | a"b
            name>id~C:\\data>1     |      |      |      | C:\\data
            name>id~C:\\new>1      |      | none |      | C:\\new
            name>id~a>\\N          |      |      |      | a
            name>id~\\N>1          | none | \\   |      |
            name>id~>~\\.~         | none | \\   |      | ``
            """)
    void textThatOnlyResemblesAMarkIsKept(
            String file,
            @Nullable String quote,
            @Nullable String escape,
            @Nullable String nullMarker,
            @Nullable String name)
            throws IOException {
        assertThat(column("name:string", text(file), CsvSyntax.of(quote, escape, nullMarker)))
                .containsExactly(name);
    }

    @Test
    void escapedTextWithTwoKindsOfLineEndSaysSo() {
        assertThatThrownBy(() -> column("name:string", text("id>name\r~1>a~2>b~"), CsvSyntax.of("none", "\\", null)))
                .hasMessageContaining("the same line break as the header");
    }

    @Test
    void bcpWritesEmptyTextAsNulAndNullAsNothing() throws IOException {
        assertThat(column("name:string", text("id>name~1>\0~2>~"), CsvSyntax.of("none", "none", "")))
                .containsExactly("", null);
    }

    private static InputStream export(String name) {
        return requireNonNull(DatabaseExportsTest.class.getResourceAsStream("/exports/" + name));
    }

    private static InputStream text(String file) {
        return new ByteArrayInputStream(
                file.replace('~', '\n').replace('>', '\t').getBytes(UTF_8));
    }

    /** The values of the spec's first attribute. */
    private static List<@Nullable Object> column(String spec, InputStream file, CsvSyntax syntax) throws IOException {
        ReadOptions options = new ReadOptions(
                ConversionRules.DEFAULT, UTF_8, ChangeOptions.NONE, EmptyCells.NULL, syntax, new FileWarnings("test"));
        List<@Nullable Object> values = new ArrayList<>();
        try (RecordReader reader = RecordReaders.open(FileFormat.CSV, file, EventSpec.parse(spec), options)) {
            for (FileRecord record = reader.next(); record != null; record = reader.next()) {
                values.add(record.decode().get(0).values()[0]);
            }
        }
        return values;
    }
}
