package dev.stagecraft.internal.expressions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Expression;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class FunctionCatalogTest {
    private static final AtomicInteger CALLS = new AtomicInteger();

    public static String kind(int value) {
        return "int " + value;
    }

    public static String kind(Double value) {
        return "double " + value;
    }

    public static String kind(BigDecimal value) {
        return "decimal " + value;
    }

    public static String kind(LocalDate value) {
        return "date " + value;
    }

    public static String shout(String text) {
        return text == null ? "nobody" : text + "!";
    }

    public static long twice(long value) {
        return 2 * value;
    }

    public static Map<String, List<Object>> wrap(List<Long> numbers) {
        return Map.of("all", new ArrayList<>(numbers));
    }

    public static int next() {
        return CALLS.incrementAndGet();
    }

    public static Object notJson() {
        return List.of(Duration.ZERO);
    }

    public static Number vague() {
        return 1;
    }

    public static boolean seesOwnLoader() {
        return FunctionCatalogTest.class
                .getClassLoader()
                .equals(Thread.currentThread().getContextClassLoader());
    }

    public static int fail(boolean checked) throws IOException {
        if (checked) {
            throw new IOException("checked");
        }
        throw new ArithmeticException("unchecked");
    }

    private static Sample with(String name) {
        return Sample.ORDER.with(FunctionCatalog.builtIn()
                .with(
                        name,
                        () -> Stream.of(FunctionCatalogTest.class.getMethods())
                                .filter(method -> method.getName().equals(name))
                                .toList()));
    }

    @Test
    void nearestOverloadIsCalled() {
        assertThat(with("kind").json("[KIND(id), kind(big), kind(price), kind(ratio), kind('2024-02-29')]"))
                .isEqualTo(
                        "[\"int 7\",\"decimal 9007199254740993\",\"decimal 19.99\",\"double 0.1\",\"date 2024-02-29\"]");
    }

    @Test
    void unfitOrAmbiguousArgumentsAreRefused() {
        assertThat(with("kind").outcome("kind(name)"))
                .isEqualTo(
                        "refused: expected kind(bigdecimal) or kind(date) or kind(double) or kind(int) at character 1, found (name:string)");
        assertThat(with("kind").outcome("kind(NULL)")).endsWith("these fit equally well, so choose with CAST");
    }

    @Test
    void nullReachesOnlyParametersThatCanHoldIt() {
        assertThat(with("shout").evaluate("shout(NULL)")).isEqualTo("nobody");
        assertThat(with("twice").evaluate("twice(nothing)")).isNull();
        assertThat(with("twice").compile("twice(id)").getType()).hasToString("long not null");
        assertThat(with("twice").emptyDelete().evaluate("twice(id)")).isNull();
    }

    @Test
    void containersAreWidenedGoingInAndFrozenComingOut() {
        assertThat(with("wrap").evaluate("wrap([id, 8])")).isEqualTo(Map.of("all", List.of(7L, 8L)));
        assertThat((List<?>) with("wrap").evaluate("wrap([id]).all")).isUnmodifiable();
    }

    @Test
    void isCalledForEveryEventEvenWithoutArguments() {
        Expression expression = with("next").compile("next()");

        assertThat(expression.evaluate(Sample.ORDER.event())).isNotEqualTo(expression.evaluate(Sample.ORDER.event()));
    }

    @Test
    void wrongResultsAndSignaturesAreReported() {
        assertThat(with("notJson").outcome("notJson()"))
                .startsWith("bad: the result of notJson is wrong: [0]: expected a JSON value");
        assertThat(with("vague").outcome("vague()")).contains("FunctionCatalogTest.vague uses java.lang.Number");
    }

    @Test
    void whatItThrowsPassesThroughAsItIs() {
        assertThatThrownBy(() -> with("fail").evaluate("fail(FALSE)"))
                .isExactlyInstanceOf(ArithmeticException.class)
                .hasMessage("unchecked");
        assertThatThrownBy(() -> with("fail").evaluate("fail(TRUE)")).isExactlyInstanceOf(IOException.class);
    }

    @Test
    void runsWithItsOwnContextClassLoader() {
        Thread thread = Thread.currentThread();
        ClassLoader original = thread.getContextClassLoader();
        Expression expression = with("seesOwnLoader").compile("seesOwnLoader()");
        thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        try {
            assertThat(expression.evaluate(Sample.ORDER.event())).isEqualTo(true);
            assertThat(thread.getContextClassLoader()).isSameAs(ClassLoader.getPlatformClassLoader());
        } finally {
            thread.setContextClassLoader(original);
        }
    }

    @Test
    void methodsAreNotLoadedUntilAnExpressionCallsThem() {
        FunctionCatalog catalog = FunctionCatalog.builtIn().with("lazy", () -> {
            throw new IllegalStateException("loaded");
        });

        assertThat(catalog.names()).contains("lazy", "COALESCE");
        assertThat(FunctionCatalog.builtIn().names()).doesNotContain("lazy");
        assertThat(Sample.ORDER.with(catalog).outcome("lazi(1)")).contains("did you mean \"lazy\"?");
        assertThatThrownBy(() -> Sample.ORDER.with(catalog).compile("lazy(1)")).hasMessage("loaded");
    }

    @ParameterizedTest
    @CsvSource({"coalesce, a built-in function", "cast, a built-in function", "SHOUT, another plugin function"})
    void takenNameIsRefused(String name, String owner) {
        assertThatThrownBy(() -> with("shout").functions().with(name, List::of))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("\"" + name + "\" is taken by " + owner);
    }
}
