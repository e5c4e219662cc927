package dev.stagecraft.internal.processor;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefaultCheckTest {
    private static final OptionType INT = new OptionType.Scalar("int", OptionScalars::toInt);
    private static final OptionType TEXT = new OptionType.Scalar("string", anyText -> {});
    private static final OptionType CACHE = new OptionType.Group(List.of(
            new Option("size", INT, true, null, "", "Cache"), new Option("label", TEXT, false, null, "", "Cache")));
    private static final Map<String, OptionType> TYPES = Map.of(
            "ints", new OptionType.ListOf(INT),
            "texts", new OptionType.ListOf(TEXT),
            "table", new OptionType.MapOf(new OptionType.ListOf(INT)),
            "cache", CACHE,
            "caches", new OptionType.ListOf(CACHE));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ints   | []
            ints   | [ 1, '2' , "3", ]
            ints   | [&one 1, *one] # An alias.
            texts  | [a b, http://host:1/x, 'it''s, [here]', "a\\"b", nullable, it's]
            table  | {}
            table  | {a: [1], "b c":[], d: 1, e: }
            cache  | {size: 1, label: null}
            caches | [{size: 1}, size: 2]
            """)
    void flowTextThatFitsIsAccepted(String type, String text) {
        assertThatCode(() -> DefaultCheck.check(TYPES.get(type), text)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ints   | ``            | expected a list, such as [] or [a, b], found the end
            ints   | 1, 2          | expected a list, such as [] or [a, b], found "1, 2"
            ints   | [1, 2         | expected "," or "]", found the end
            ints   | [1,, 2]       | expected a value, found ", 2]"
            ints   | [}            | expected "," or "]", found "}"
            ints   | [1] 2         | expected the end
            ints   | [[1]]         | expected a single value, found "[1]]"
            texts  | ['a]          | expected a single value
            table  | []            | expected a map
            table  | {a: [x]}      | expected a whole number
            cache  | {}            | it leaves out the required option "size"
            cache  | {szie: 1}     | no option "szie"; did you mean "size"?
            cache  | {size:1}      | expected ": " after the key "size:1"
            caches | [label: a]    | it leaves out the required option "size"
            """)
    void flowTextThatDoesNotFitIsRefused(String type, String text, String message) {
        assertThatThrownBy(() -> DefaultCheck.check(TYPES.get(type), text))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageStartingWith("bad @Default: " + message);
    }
}
