package dev.stagecraft.internal.formats.inference;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.formats.Fixtures;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.avro.DatumEncoder;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.values.Json;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

class InferencePropertiesTest {
    /** Few, so that samples meet at the same paths, and each awkward in its own way. */
    private static final List<String> KEYS = List.of(
            "a",
            "A",
            "a_b",
            "a-b",
            "a.b",
            "aB",
            "",
            "_",
            "色",
            "`",
            "string",
            "long",
            "null",
            "map",
            "array",
            "Event",
            "Value",
            "1",
            "22",
            "2024-02-29");

    private static final List<String> SCALARS = List.of(
            "null",
            "true",
            "0",
            "-7",
            "3000000000",
            "9007199254740993",
            "18446744073709551615",
            "2.5",
            "20.0",
            "-0.0",
            "1e22",
            "1e-320",
            "1e400",
            "9007199254740993.0",
            "0.1234567890123456789012",
            "''",
            "' '",
            "'null'",
            "'12'",
            "'true'",
            "'[1]'",
            "'{}'",
            "'🚲'");

    @Property(tries = 1000, seed = "1")
    void anyJsonConvertsWithoutLossThroughItsSchemaAndApacheAvroReadsIt(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<Object> samples = samples(random, () -> value(random, 4));

        Schema schema = Inferred.losslessSchema(samples);

        for (Object sample : samples) {
            byte[] bytes = new DatumEncoder(schema, WhenAbsent.FAIL, Fixtures.FAIL).encode(sample);
            BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(bytes, null);
            new GenericDatumReader<>(schema).read(null, decoder);
            assertThat(decoder.isEnd()).isTrue();
        }
    }

    @Property(tries = 500, seed = "2")
    void anyObjectIsReadWithoutLossThroughItsSpec(@ForAll long seed) {
        Random random = new Random(seed);
        List<Object> samples = samples(random, () -> object(random, 3));

        EventSpec spec = EventSpec.parse(Inferred.from(samples).spec().toString());

        for (Object sample : samples) {
            Row row = RowDecoders.json(spec, Fixtures.FAIL)
                    .decode(Json.writeBytes(sample, WhenAbsent.FAIL))
                    .get(0);
            assertThat(Inferred.meaningOf(Json.parse(Json.write(Struct.of(spec, row.values()))), sample))
                    .as("through %s", spec)
                    .isEqualTo(Inferred.meaningOf(sample, sample));
        }
    }

    @Property(tries = 500, seed = "3")
    void orderOfTheSamplesChangesOnlyTheOrderOfFields(@ForAll long seed) {
        Random random = new Random(seed);
        List<Object> samples = samples(random, () -> value(random, 4));
        Object schema = unordered(samples);

        Collections.shuffle(samples, random);

        assertThat(unordered(samples)).isEqualTo(schema);
    }

    private static Object unordered(List<Object> samples) {
        return withFieldsAsSets(
                Json.parse(Inferred.from(samples).schema("Event").toString()));
    }

    private static Object withFieldsAsSets(Object schema) {
        if (schema instanceof List<?> list) {
            return list.stream().map(InferencePropertiesTest::withFieldsAsSets).toList();
        }
        if (!(schema instanceof Map<?, ?> map)) {
            return schema;
        }
        Map<Object, Object> copy = new HashMap<>();
        map.forEach((key, value) -> copy.put(key, withFieldsAsSets(value)));
        copy.computeIfPresent("fields", (key, fields) -> Set.copyOf((List<?>) fields));
        return copy;
    }

    private static List<Object> samples(Random random, Supplier<String> sample) {
        return Inferred.samples(
                Stream.generate(sample).limit(random.nextInt(1, 12)).collect(joining(",")));
    }

    private static String value(Random random, int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(5)) {
            case 0, 1 -> object(random, depth);
            case 2 ->
                Stream.generate(() -> value(random, depth - 1))
                        .limit(random.nextInt(4))
                        .collect(joining(",", "[", "]"));
            default -> SCALARS.get(random.nextInt(SCALARS.size()));
        };
    }

    /** Now and then it has so many ids that it becomes a map while samples still come. */
    private static String object(Random random, int depth) {
        Stream<String> keys = random.nextInt(40) == 0 && depth > 2
                ? random.ints(70, 0, 1000).mapToObj(Integer::toString)
                : random.ints(random.nextInt(4), 0, KEYS.size()).mapToObj(KEYS::get);
        return keys.distinct()
                .map(key -> "'" + key + "':" + value(random, depth - 1))
                .collect(joining(",", "{", "}"));
    }
}
