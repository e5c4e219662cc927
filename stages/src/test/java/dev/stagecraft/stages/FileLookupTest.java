package dev.stagecraft.stages;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.StageSetup;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(TestKitExtension.class)
class FileLookupTest {
    private static final String CSV = "hdfs://nn/countries.csv";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            hdfs://nn/c.csv   | code,name~007,Åland~7,Other~
            hdfs://nn/c.jsonl | {"code": "007", "name": "Åland"}~{"code": "7", "name": "Other"}
            data/c.json       | [{"code": "007", "name": "Åland"}, {"code": "7"}]
            """)
    void rowsComeFromAFileOfAnyFormat(String file, String lines, TestKit kit) {
        kit.resource(file, lines.replace('~', '\n'));

        assertThatEvents(lookup(kit, file, "").start().send("{country: '007'}"))
                .containsExactly("{country: '007', name: Åland}");
    }

    @Test
    void textMustBeEqualToTheLetter(TestKit kit) {
        Harness lookup = lookup(kit.resource(CSV, "code,name\nPT,Portugal"), CSV, "join: left")
                .start();

        assertThatEvents(lookup.send("{country: pt}")).containsExactly("{country: pt, name: null}");
    }

    @Test
    void aChangedFileIsSeenAfterTheRefreshInterval(TestKit kit) {
        Harness lookup = lookup(kit.resource(CSV, "code,name\nPT,old"), CSV, "refresh: 1h")
                .start();
        kit.resource(CSV, "code,name\nPT,new");
        lookup.send("{country: PT}");
        lookup.advance(Duration.ofHours(1));
        lookup.send("{country: PT}");

        assertThatEvents(lookup.events()).ignoringOtherFields().containsExactly("{name: old}", "{name: new}");
    }

    @Test
    void aFileThatBreaksUnderTheRunStopsItAndBlamesNoRecord(TestKit kit) {
        Harness lookup = lookup(kit.resource(CSV, "code,name\nPT,old"), CSV, "refresh: 1h")
                .set("onError", "skip")
                .start();
        kit.resource(CSV, "code,name\nPT,new,extra");
        lookup.advance(Duration.ofHours(1));

        assertThatThrownBy(() -> lookup.send("{country: PT}")).hasMessageContaining(CSV + ", line 2");
    }

    @Test
    void aMissingFileIsAProblem(TestKit kit) {
        assertThatThrownBy(() -> lookup(kit, CSV, "").start()).hasMessageContaining(CSV + " does not exist");
    }

    @Test
    void aFileNeedsASpec(TestKit kit) {
        assertThatThrownBy(() -> kit.stage("lookup")
                        .input("a:int")
                        .options("{file: a.csv, match: {a: a}}")
                        .start())
                .hasMessageContaining("needs the option \"spec\"");
    }

    @Test
    void aFileSaysHowItsTextIsSpelt(TestKit kit) {
        kit.resource(CSV, "code;since;rate\nÅ;01.02.2024;1.234,5".getBytes(ISO_8859_1));
        String options = "file: " + CSV + "\nspec: code:string, since:date, rate:double\nmatch: {code: country}\n";
        Function<String, Harness> start = more -> kit.stage("lookup")
                .input("country:string")
                .options(options + more)
                .start();

        assertThatThrownBy(() -> start.apply("")).hasMessageContainingAll(CSV + ", line 2", "option encoding");
        assertThatThrownBy(() -> start.apply("encoding: latin1")).hasMessageContaining("option dateOrder");
        assertThatEvents(start.apply("encoding: latin1\ndateOrder: dmy\ndecimalMark: comma")
                        .send("{country: Å}"))
                .containsExactly("{country: Å, since: 2024-02-01, rate: 1234.5}");
    }

    @Test
    void aDatabaseExportSaysHowItsCellsAreWritten(TestKit kit) {
        kit.resource(CSV, "code\tname\nPT\t\"a\\tb\"\nES\tNULL\n");

        assertThatEvents(lookup(kit, CSV, "").start().send("{country: ES}"))
                .containsExactly("{country: ES, name: \"NULL\"}");
        Harness lookup = lookup(kit, CSV, "quote: none\nescape: '\\'\nnullMarker: 'NULL'")
                .start();
        assertThatEvents(lookup.send("{country: PT}")).containsExactly("{country: PT, name: \"\\\"a\\tb\\\"\"}");
        assertThatEvents(lookup.send("{country: ES}")).containsExactly("{country: ES, name: null}");
    }

    private static StageSetup lookup(TestKit kit, String file, String more) {
        return kit.stage("lookup")
                .input("country:string")
                .options("file: " + file + "\nspec: code:string, name:string\nmatch: {code: country}\n" + more);
    }
}
