package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LetterCauseTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | items[1].qty: expected int, found "many"  | items[20].qty: expected int, found "a \\"few\\""
            true  | id: expected int, found "cut sh...        | id: expected int, found "x"
            true  | no row for A123 at 2026-03-02T09:00:00Z   | no row for c-17 at 2027-01-01T00:00:00.5Z
            true  | can't take 'Ann' at -1.5                  | can't take 'Bo' at 7
            false | id: expected int, found 3000000000        | id: expected int, found "never"
            false | phone1: expected int, found "x"           | phone2: expected int, found "x"
            false | can't divide by zero                      | can't parse
            """)
    void errorsAreAlikeIfOnlyTheirValuesDiffer(boolean areAlike, String one, String other) {
        assertThat(LetterCause.idOf(one).equals(LetterCause.idOf(other))).isEqualTo(areAlike);
    }
}
