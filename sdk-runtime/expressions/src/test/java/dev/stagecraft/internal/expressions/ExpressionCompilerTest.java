package dev.stagecraft.internal.expressions;

import static dev.stagecraft.internal.expressions.Sample.ORDER;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.internal.values.Absent;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionCompilerTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            id + 1; int not null
            id + big; long
            price * 2; decimal(10,2)
            price + id; decimal(13,2)
            price / 3; decimal(13,6)
            weight * weight; float
            weight * 2; double
            -2147483648; int not null
            9223372036854775808; decimal(19,0) not null
            COALESCE(nothing, 0); int not null
            CASE WHEN yes THEN 1 END; int
            CASE WHEN yes THEN 1 ELSE 2.5 END; decimal(11,1) not null
            nothing IS NULL; boolean not null
            address.city; string
            CAST(id AS VARCHAR(20)); string not null
            CAST(CAST(id AS TEXT) AS DOUBLE PRECISION); double
            CAST(name AS STRUCT<text:TEXT, `real`:ARRAY<REAL>>); struct<text:string, real:array<float>>
            CAST(name AS TIMESTAMP WITHOUT TIME ZONE); local_timestamp
            TRY_CAST(id AS long); long
            COALESCE(items, []); array<struct<sku:string not null, qty:string>> not null
            STRUCT(id, total := price); struct<id:int, total:decimal(9,2)> not null
            """)
    void typeIsNotNullOnlyWhereTheValueNeverIs(String text, String type) {
        assertThat(ORDER.compile(text).getType()).hasToString(type);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id + 1",
                "-id",
                "id = 7",
                "id IN (7)",
                "id BETWEEN 1 AND 9",
                "id || 'a'",
                "CAST(id AS long not null)",
                "address.city",
                "GREATEST(id, 1)"
            })
    void deleteMayLackWhatIsNotNull(String text) {
        assertThat(ORDER.emptyDelete().evaluate(text)).isNull();
    }

    @Test
    void reportsWhatItReadsAsTheSpecSpellsIt() {
        Expression expression = ORDER.compile("NAME || Address.city || name || _topic");

        assertThat(expression.getAttributes()).containsExactly("name", "address");
        assertThat(expression.asAttribute()).isNull();
        assertThat(expression).hasToString("NAME || Address.city || name || _topic");
        assertThat(expression.readsAbsent(ORDER.event())).isFalse();
        assertThat(expression.readsAbsent(ORDER.emptyDelete().event())).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            x IS NOT NULL;                          null;  false
            NOT (x IS NULL);                        null;  false
            COALESCE(x, 0) > 1;                     null;  false
            x IS DISTINCT FROM 1;                   null;  true
            (x = 1) IS TRUE;                        null;  false
            CASE WHEN x = 1 THEN TRUE ELSE FALSE END; null; false
            id = 7 AND x IS NOT NULL;               null;  false
            x IS NOT NULL AND id = 8;               false; false
            ((x IS NULL AND id = 8)) OR id = 9;     false; false
            x IS NOT NULL OR id = 7;                true;  true
            NOT COALESCE(body.closed, TRUE);        null;  false
            id IS NULL;                             false; false
            (COALESCE(body, id));                   7;     7
            COALESCE(x, id);                        7;     7
            CASE WHEN x IS NULL THEN id ELSE x END; 7;     7
            """)
    void testOfAnAbsentColumnIsUnknownOnlyInADelete(String text, String inDelete, String inUpdate) {
        EventSpec spec = EventSpec.parse("id:int, x:int, body:json");
        List<Object> values = List.of(7, Absent.VALUE, Absent.VALUE);

        assertThat(new Sample(new FakeEvent(spec, values, true), ORDER.functions()).json(text))
                .isEqualTo(inDelete);
        assertThat(new Sample(new FakeEvent(spec, values, false), ORDER.functions()).json(text))
                .isEqualTo(inUpdate);
    }

    @Test
    void loneAttributeIsRecognised() {
        assertThat(ORDER.compile(" (NAME) ").asAttribute()).isEqualTo("name");
        assertThat(Stream.of("_key", "address.city", "+id", "CAST(name AS string)", "'name'"))
                .allSatisfy(
                        text -> assertThat(ORDER.compile(text).asAttribute()).isNull());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timestamp",
                "date",
                "time",
                "value",
                "user",
                "language",
                "key",
                "map",
                "left",
                "cast",
                "array",
                "struct",
                "interval",
                "end",
                "from",
                "for",
                "escape",
                "distinct",
                "x",
                "größe",
                "_key"
            })
    void onlyStructuralKeywordsAreReserved(String name) {
        Sample sample = Sample.of(name + ":array<int>", "{\"" + name + "\": [4]}");

        assertThat(sample.evaluate("CASE WHEN %s IS NOT NULL THEN %s[0] + 1 END".formatted(name, name)))
                .isEqualTo(5);
    }

    @Test
    void exactSpellingWinsAndAmbiguityIsRefused() {
        Sample sample = Sample.of("ab:int, AB:int", "{\"ab\": 1, \"AB\": 2}");

        assertThat(sample.json("[ab, AB]")).isEqualTo("[1,2]");
        assertThat(sample.outcome("Ab")).startsWith("refused: the attribute \"Ab\" could be \"ab\" or \"AB\"");
    }

    @Test
    void badValueCarriesThePath() {
        assertThat(catchThrowableOfType(BadValueException.class, () -> ORDER.evaluate("CAST(items[1].qty AS int)"))
                        .getPath())
                .isEqualTo("items[1].qty");
    }

    @Test
    void messageStaysOnOneLine() {
        assertThat(ORDER.outcome("`a\nb`")).startsWith("refused: no attribute \"a\\nb\"");
    }

    @Test
    void longFlatRunsWork() {
        assertThat(ORDER.evaluate("id = 0 OR ".repeat(10_000) + "id = 7")).isEqualTo(true);
        assertThat(ORDER.evaluate("id + ".repeat(10_000) + "0")).isEqualTo(70_000);
        assertThat(ORDER.evaluate("name || ".repeat(10_000) + "''")).isEqualTo("Ada".repeat(10_000));
        assertThat(ORDER.evaluate("CASE id " + "WHEN 1 THEN 1 ".repeat(5_000) + "ELSE 2 END"))
                .isEqualTo(2);
        assertThat(ORDER.evaluate(IntStream.range(0, 30_000)
                        .mapToObj(String::valueOf)
                        .collect(joining(",", "id * 4000 IN (", ")"))))
                .isEqualTo(true);
    }

    @Test
    void nestingWorksUpToTheLimit() {
        assertThat(ORDER.evaluate("COALESCE(".repeat(100) + "id" + ")".repeat(100)))
                .isEqualTo(7);
        assertThat(ORDER.outcome("COALESCE(".repeat(101) + "id" + ")".repeat(101)))
                .contains("nested more than 100 deep");
    }

    @ParameterizedTest
    @CsvSource({
        "'', (, id",
        "'', [, id",
        "'', 'NOT ', yes",
        "'', 'CASE WHEN ', yes",
        "body, .a, ''",
        "body, [0], ''",
        "CAST(id AS, ' array<', int"
    })
    void deepNestingIsRefused(String before, String repeated, String after) {
        assertThat(ORDER.outcome(before + repeated.repeat(20_000) + after))
                .startsWith("refused: the expression is nested more than 100 deep");
    }

    @Test
    void overlongTextIsRefused() {
        assertThat(ORDER.outcome(" ".repeat(1_000_000) + "1"))
                .isEqualTo("refused: expected an expression of at most 1000000 characters, found 1000001");
        assertThat(ORDER.outcome("9".repeat(1001))).startsWith("refused: expected a number of at most 1000 digits");
    }
}
