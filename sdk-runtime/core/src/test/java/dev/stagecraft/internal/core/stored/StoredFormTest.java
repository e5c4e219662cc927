package dev.stagecraft.internal.core.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.values.Json;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredFormTest {
    private static final int ROUNDS = 5000;

    private final RandomValues random = new RandomValues(new Random(7));

    @Test
    void valuesReadBackAsTheyWereWritten() {
        for (int i = 0; i < ROUNDS; i++) {
            DataType type = random.type(3);
            Object value = random.value(type);
            Unpacker in = Unpacker.versioned(
                    StoredForm.EVENT,
                    Packer.versioned(StoredForm.EVENT).value(value).number(i).toBytes());

            assertThat(Values.equal(in.value(type), value))
                    .as("%s: %s", type, Values.show(value))
                    .isTrue();
            assertThat(in.number()).isEqualTo(i);
        }
    }

    @Test
    void whatEvolutionAllowsReadsAsTheNewTypeWithNothingLost() {
        int allowed = 0;
        for (int i = 0; i < ROUNDS; i++) {
            DataType stored = random.type(2).withNullable(false);
            DataType now = random.edited(stored);
            if (Evolution.obstacle(stored, now).isEmpty()) {
                allowed++;
                Object value = random.value(stored);
                Object read = new Unpacker(new Packer().value(value).toBytes(), 0).value(now);

                assertThat(Values.equal(ValueCheck.check(now, read), read))
                        .as("%s as %s", stored, now)
                        .isTrue();
                assertThat(meaningOf(read)).as("%s as %s", stored, now).isEqualTo(meaningOf(value));
            }
        }
        assertThat(allowed).isBetween(ROUNDS / 5, ROUNDS * 4 / 5);
    }

    @Test
    void whatEvolutionAllowsOfAKeyKeepsItsBytes() {
        int changed = 0;
        for (int i = 0; i < ROUNDS; i++) {
            DataType stored = random.type(2);
            DataType now = random.edited(stored);
            if (Evolution.obstacleForKeys(stored, now).isEmpty()) {
                changed += stored.equals(now) ? 0 : 1;
                Object value = random.value(stored);
                Object widened = new Unpacker(new Packer().value(value).toBytes(), 0).value(now);

                assertThat(keyOf(widened)).as("%s as %s", stored, now).isEqualTo(keyOf(value));
                assertThat(meaningOf(new Unpacker(keyOf(value), 0).value(now))).isEqualTo(meaningOf(value));
            }
        }
        assertThat(changed).isGreaterThan(ROUNDS / 10);
    }

    @Test
    void noKeyStartsWithAnother() {
        for (int i = 0; i < ROUNDS; i++) {
            DataType type = random.type(2);
            byte[] one = keyOf(random.value(type));
            byte[] other = keyOf(random.value(type));

            assertThat(Arrays.mismatch(one, other)).isLessThan(Math.min(one.length, other.length));
        }
    }

    @Test
    void equalKeysHaveOneSpelling() {
        assertThat(keyOf(-0f)).isEqualTo(keyOf(0d));
        assertThat(keyOf(new BigDecimal("100.00"))).isEqualTo(keyOf(100));
        assertThat(keyOf(Json.parse("{\"a\": 1.50, \"b\": 2}")))
                .isEqualTo(keyOf(Json.parse("{\"b\": 2.0, \"a\": 1.5}")));
        assertThat(keyOf("1")).isNotEqualTo(keyOf(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long                 | int                           | it was long and is now int
            long                 | double                        | it was long and is now double
            decimal(5,2)         | decimal(5,3)                  | it was decimal(5,2) and is now decimal(5,3)
            array<int>           | array<int not null>           | "[]" was int and is now int not null
            struct<a:int, b:int> | struct<a:int>                 | "b" is gone
            struct<a:int>        | struct<a:int, b:int not null> | "b" is new and not null
            """)
    void aChangeThatWouldLoseSomethingIsNamed(String stored, String now, String obstacle) {
        assertThat(Evolution.obstacle(DataType.parse(stored), DataType.parse(now)))
                .contains(obstacle);
    }

    @Test
    void bytesThatAreCutShortOrOfALaterFormatAreRefused() {
        for (int i = 0; i < ROUNDS / 10; i++) {
            DataType type = random.type(2);
            byte[] whole =
                    Packer.versioned(StoredForm.EVENT).value(random.value(type)).toBytes();
            byte[] cut = Arrays.copyOf(whole, random.random().nextInt(whole.length));

            assertThatThrownBy(() -> Unpacker.versioned(StoredForm.EVENT, cut).value(type))
                    .isInstanceOf(ConfigurationException.class);
        }
        assertThatThrownBy(() -> Unpacker.versioned(
                        StoredForm.EVENT,
                        new Packer().number(StoredForm.EVENT.version + 1).toBytes()))
                .hasMessageContaining("later release");
    }

    private static byte[] keyOf(Object value) {
        return new Packer().key(value).toBytes();
    }

    /** Without the class of a number, the order of fields, or fields that are null. */
    private static Object meaningOf(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(StoredFormTest::meaningOf).toList();
        }
        Map<Object, Object> fields = new HashMap<>();
        if (value instanceof Struct struct) {
            struct.getSpec()
                    .getAttrs()
                    .forEach(field ->
                            fields.compute(field.getName(), (name, none) -> meaningOf(struct.get(field.getName()))));
            return fields;
        }
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, entry) -> fields.put(key, meaningOf(entry)));
            return fields;
        }
        if (value instanceof Float || value instanceof Double) {
            double number = ((Number) value).doubleValue();
            return Double.isFinite(number) ? new BigDecimal(number).stripTrailingZeros() : (Object) number;
        }
        if (value instanceof Number) {
            return new BigDecimal(value.toString()).stripTrailingZeros();
        }
        return value instanceof byte[] bytes ? Values.show(bytes) : value;
    }

    @Test
    void aShuffleMessageGivesBackItsEventsAndStaysWithinItsStatedOverhead() {
        for (int count = 1; count < 200; count += 7) {
            List<byte[]> events = Stream.generate(() -> Packer.versioned(StoredForm.EVENT)
                            .value(random.value(random.type(2)))
                            .toBytes())
                    .limit(count)
                    .toList();

            byte[] message = ShuffleMessage.write(events);

            assertThat(ShuffleMessage.read(message)).containsExactlyElementsOf(events);
            assertThat(ShuffleMessage.sizeOf(message)).isEqualTo(count);
            assertThat(message.length)
                    .isLessThanOrEqualTo(ShuffleMessage.OVERHEAD
                            + events.stream()
                                    .mapToInt(event -> event.length + ShuffleMessage.OVERHEAD)
                                    .sum());
        }
    }
}
