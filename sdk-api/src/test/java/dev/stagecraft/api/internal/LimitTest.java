package dev.stagecraft.api.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.checks.Limit;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitTest {
    @AfterEach
    void restoreTheDefaults() {
        Limit.configure(Map.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fanout  | 5    | did you mean "fanOut"?
            nesting | 0    | expected 1 to 1000 for the limit nesting
            nesting | 1001 | expected 1 to 1000 for the limit nesting
            nesting | 1k   | found "1k"
            """)
    void mistakeIsNamedAndChangesNothing(String name, String value, String message) {
        assertThatThrownBy(() -> Limit.configure(Map.of("items", "7", name, value)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);

        assertThat(Limit.ITEMS.value()).isEqualTo(1_000_000);
    }

    @Test
    void limitAtItsHighestOffersNoMore() {
        Limit.configure(Map.of("nesting", "1000"));

        Limit.checkNesting(1000);
        assertThatThrownBy(() -> Limit.checkNesting(1001)).hasMessageEndingWith("the limit nesting goes no higher");
    }
}
