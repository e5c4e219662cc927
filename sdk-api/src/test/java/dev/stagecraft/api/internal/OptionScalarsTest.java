package dev.stagecraft.api.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionScalarsTest {
    @ParameterizedTest
    @CsvSource({"500ms, PT0.5S", "1h 30m, PT1H30M", "10 Minutes, PT10M", "PT2S, PT2S", "2d, PT48H", "0, PT0S"})
    void readsDurationsAsPeopleTypeThem(String text, Duration expected) {
        assertThat(OptionScalars.toDuration(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"30", "5 months", "-PT1S", "1.5h", ""})
    void anUnclearDurationIsRefused(String text) {
        assertThatThrownBy(() -> OptionScalars.toDuration(text)).hasMessageContaining("a duration with its unit");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "my data/50%20off?.json | my data/50%20off?.json",
                "file:///my%20data/{a,b} 100%.json | /my data/{a,b} 100%.json",
                "hdfs://127.0.0.1:1/in/*.json | /in/*.json"
            })
    void aPathKeepsItsCharacters(String text, String path) {
        assertThat(OptionScalars.toUri(text).getPath()).isEqualTo(path);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.5", "2147483648", "010", "ten", "1,000"})
    void anIntIsNeverRoundedOrGuessed(String text) {
        assertThatThrownBy(() -> OptionScalars.toInt(text)).hasMessageContaining("a whole number");
    }
}
