package dev.stagecraft.internal.expressions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Whatever is typed ends in a value of the type that was promised, or in one of our own errors. */
class AnyTextTest {
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|\\w+|\\S");
    private static final List<String> FUNCTIONS =
            List.copyOf(FunctionCatalog.builtIn().names());
    private static final List<String> OPERATORS =
            List.of("+", "-", "*", "/", "%", "||", "=", "<", "AND", "LIKE", "IS DISTINCT FROM");
    private static final List<String> OPERANDS = Stream.concat(
                    Sample.ORDER.event().spec().getAttrs().stream().map(attribute -> Names.quote(attribute.getName())),
                    Stream.of(
                            "NULL",
                            "[]",
                            "MAP()",
                            "STRUCT()",
                            "''",
                            "' '",
                            "0",
                            "-1",
                            "2",
                            "0.5",
                            "1e308",
                            "-2147483648",
                            "9223372036854775807",
                            "-9223372036854775808",
                            "9".repeat(999),
                            "0." + "0".repeat(600) + "1",
                            "'day'",
                            "'hour'",
                            "'UTC'",
                            "'yyyy-MM-dd'",
                            "'$.list[*]'",
                            "'(a)|'",
                            "'2024-02-29'",
                            "'\uD83C'",
                            "body.n",
                            "body.list",
                            "body.type",
                            "body.none",
                            "_headers",
                            "PARSE_JSON('1e999999999')",
                            "CAST('NaN' AS double)",
                            "DATE '+999999999-12-31'",
                            "FROM_EPOCH_SECONDS(31556889864403199)"))
            .toList();

    private final List<String> seeds;

    AnyTextTest() throws IOException {
        seeds = LanguageTest.paragraphs().stream()
                .flatMap(paragraph -> paragraph.lines().skip(1))
                .map(line -> line.substring(0, line.indexOf(LanguageTest.ARROW)))
                .filter(text -> !text.isEmpty() && !text.contains("REPEAT"))
                .toList();
    }

    @Property(tries = 4000, seed = "1", shrinking = ShrinkingMode.OFF)
    void mutatedExpressionEndsInAResultOrOurError(@ForAll Random random) {
        List<String> tokens = new ArrayList<>(tokens(pick(seeds, random)));
        for (int edits = 1 + random.nextInt(2); edits > 0 && !tokens.isEmpty(); edits--) {
            int at = random.nextInt(tokens.size());
            String token = tokens.get(at);
            switch (random.nextInt(6)) {
                case 0 -> tokens.remove(at);
                case 1 -> tokens.add(at, pick(tokens(pick(seeds, random)), random));
                case 2 ->
                    tokens.set(
                            at,
                            new StringBuilder(token)
                                    .insert(random.nextInt(token.length()), character(random))
                                    .toString());
                case 3 -> tokens.set(at, pick(FUNCTIONS, random));
                default -> tokens.set(at, pick(OPERANDS, random));
            }
        }
        check(String.join(" ", tokens));
    }

    @Property(tries = 8000, seed = "2", shrinking = ShrinkingMode.OFF)
    void anyCombinationEndsInAResultOrOurError(@ForAll Random random) {
        check(combination(random));
    }

    private static String combination(Random random) {
        return switch (random.nextInt(8)) {
            case 0 -> "(" + operand(random) + " " + pick(OPERATORS, random) + " " + operand(random) + ")";
            case 1 -> "(" + operand(random) + " IN (" + operand(random) + ", " + operand(random) + "))";
            case 2 ->
                "CAST(" + operand(random) + " AS "
                        + pick(Sample.ORDER.event().spec().getAttrs(), random).getType() + ")";
            default ->
                Stream.generate(() -> operand(random))
                        .limit(1 + random.nextInt(3))
                        .collect(joining(", ", pick(FUNCTIONS, random) + "(", ")"));
        };
    }

    private static String operand(Random random) {
        return random.nextInt(8) == 0 ? combination(random) : pick(OPERANDS, random);
    }

    private static void check(String text) {
        for (Sample sample : List.of(Sample.ORDER, Sample.ORDER.emptyDelete())) {
            Throwable thrown = catchThrowable(() -> sample.evaluate(text));
            if (thrown instanceof ConfigurationException) {
                assertThat(thrown.getMessage())
                        .as(text)
                        .contains("at character ")
                        .hasLineCount(1);
                return;
            }
            if (thrown != null && !(thrown instanceof BadValueException)) {
                throw new AssertionError(text, thrown);
            }
        }
    }

    private static char character(Random random) {
        return (char) random.nextInt(random.nextInt(4) == 0 ? Character.MAX_VALUE : 128);
    }

    private static List<String> tokens(String text) {
        return TOKEN.matcher(text).results().map(MatchResult::group).toList();
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
