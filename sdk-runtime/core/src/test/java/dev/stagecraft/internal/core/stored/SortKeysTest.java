package dev.stagecraft.internal.core.stored;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SortKeysTest {
    static Stream<List<?>> ascending() {
        return Stream.of(
                List.of(
                        Long.MIN_VALUE,
                        -101,
                        -100,
                        new BigDecimal("-99.5"),
                        -9,
                        new BigDecimal("-0.001"),
                        0,
                        new BigDecimal("0.1"),
                        new BigDecimal("0.101"),
                        1,
                        new BigDecimal("1.01"),
                        10L,
                        11,
                        100,
                        Long.MAX_VALUE,
                        new BigDecimal("1e37")),
                List.of(
                        Double.NEGATIVE_INFINITY,
                        -1e300,
                        -1.5f,
                        -Double.MIN_VALUE,
                        0.0,
                        0.5f,
                        2.0,
                        Double.POSITIVE_INFINITY,
                        Double.NaN),
                List.of("", "\0", "\0\0", "\1", "\2", "A", "a", "a\0", "ab", "é", "\uFFFD", "🎭"),
                List.of(false, true),
                List.of(
                        Instant.MIN,
                        Instant.EPOCH.minusNanos(1),
                        Instant.EPOCH,
                        Instant.EPOCH.plusNanos(1),
                        Instant.MAX),
                List.of(LocalDate.of(1900, 1, 1), LocalDate.EPOCH, LocalDate.of(2026, 1, 1)),
                List.of(LocalTime.MIN, LocalTime.NOON, LocalTime.MAX));
    }

    @ParameterizedTest
    @MethodSource("ascending")
    void bytesSortAsTheValuesWhateverFollowsAndNullsComeLast(List<?> values) {
        for (boolean descending : List.of(false, true)) {
            List<@Nullable Object> ordered = new ArrayList<>(values);
            if (descending) {
                Collections.reverse(ordered);
            }
            ordered.add(null);
            for (int i = 1; i < ordered.size(); i++) {
                byte[] lower = new SortKeys()
                        .add(ordered.get(i - 1), descending)
                        .add(null, false)
                        .toBytes();
                byte[] higher = new SortKeys()
                        .add(ordered.get(i), descending)
                        .add("", false)
                        .toBytes();
                assertThat(Arrays.compareUnsigned(lower, higher))
                        .as("%s before %s", ordered.get(i - 1), ordered.get(i))
                        .isNegative();
            }
        }
    }

    @Test
    void equalNumbersHaveEqualBytes() {
        assertThat(bytesOf(700)).isEqualTo(bytesOf(700L)).isEqualTo(bytesOf(new BigDecimal("700.00")));
        assertThat(bytesOf(-0.0)).isEqualTo(bytesOf(0f));
    }

    private static byte[] bytesOf(Object value) {
        return new SortKeys().add(value, false).toBytes();
    }

    @Test
    void aWholeNumberHasTheBytesOfTheSameDecimal() {
        Random seeded = new Random(3);
        for (int i = 0; i < 5000; i++) {
            long number = (seeded.nextLong() >> seeded.nextInt(64))
                            / 1000
                            * List.of(1, 10, 100, 1000).get(i % 4)
                    + i % 3;

            assertThat(new SortKeys().add(number, i % 5 == 0).toBytes())
                    .as("%s", number)
                    .isEqualTo(new SortKeys()
                            .add(BigDecimal.valueOf(number), i % 5 == 0)
                            .toBytes());
        }
    }
}
