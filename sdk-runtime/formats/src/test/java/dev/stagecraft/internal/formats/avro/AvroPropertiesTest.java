package dev.stagecraft.internal.formats.avro;

import static dev.stagecraft.internal.formats.avro.AvroFixtures.apacheFile;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.apacheRead;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.apacheRecords;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.apacheWrite;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.decoder;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.record;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.registryWith;
import static dev.stagecraft.internal.formats.avro.AvroFixtures.schema;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.internal.formats.Fixtures;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.files.CsvLayout;
import dev.stagecraft.internal.formats.files.FileFormat;
import dev.stagecraft.internal.formats.files.FileRecord;
import dev.stagecraft.internal.formats.files.ReadOptions;
import dev.stagecraft.internal.formats.files.RecordAppender;
import dev.stagecraft.internal.formats.files.RecordEncoder;
import dev.stagecraft.internal.formats.files.RecordEncoders;
import dev.stagecraft.internal.formats.files.ValueReader;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.util.RandomData;

class AvroPropertiesTest {
    private static final List<String> SCALARS = List.of(
            "'boolean'",
            "'int'",
            "'long'",
            "'float'",
            "'double'",
            "'string'",
            "'bytes'",
            "{'type':'enum','name':'NAME','symbols':['A','B','C']}",
            "{'type':'fixed','name':'NAME','size':3}",
            "{'type':'fixed','name':'NAME','size':16,'logicalType':'uuid'}",
            "{'type':'fixed','name':'NAME','size':12,'logicalType':'duration'}",
            "{'type':'int','logicalType':'date'}",
            "{'type':'long','logicalType':'timestamp-millis'}",
            "{'type':'long','logicalType':'timestamp-nanos'}",
            "{'type':'long','logicalType':'local-timestamp-micros'}");

    @Property(tries = 300, seed = "1")
    void whatApacheAvroWroteIsReadAndWrittenBackUnchanged(@ForAll long seed, @ForAll boolean blocks)
            throws IOException {
        Schema schema = schema(randomRecord(new Random(seed), 3));
        byte[] original =
                apacheWrite(schema, new RandomData(schema, 1, seed).iterator().next(), blocks);
        DataType type = AvroSchemas.typeOf(schema);

        Object value = decoder(schema).decode(original);
        byte[] ours = ValueEncoders.avro(type, schema, 1, WhenAbsent.FAIL, UndeclaredFields.IGNORED)
                .encode(value);

        assertThat(apacheRead(schema, ours)).isEqualTo(apacheRead(schema, original));
        assertThat(ValueDecoders.json(type).decode(Json.writeBytes(value, WhenAbsent.FAIL)))
                .isEqualTo(value);
    }

    @Property(tries = 100, seed = "4")
    void containerFilesPassBetweenApacheAvroAndUsUnchanged(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Schema schema = schema(randomRecord(random, 3));
        CodecFactory codec =
                CodecFactory.fromString(List.of("null", "deflate", "bzip2").get(random.nextInt(3)));
        byte[] original = apacheFile(schema, codec, new RandomData(schema, random.nextInt(20), seed));

        ValueReader reader = new ValueReader(
                FileFormat.AVRO,
                new ByteArrayInputStream(original),
                null,
                CsvLayout.UNSTATED,
                ReadOptions.of(UndeclaredFields.IGNORED));
        RecordEncoder encoder =
                RecordEncoders.avro(schema, new DatumEncoder(schema, WhenAbsent.FAIL, Fixtures.FAIL), codec);
        ByteArrayOutputStream ours = new ByteArrayOutputStream();
        try (RecordAppender file = encoder.open(ours)) {
            for (FileRecord record = reader.next(); record != null; record = reader.next()) {
                // Through JSON text, which spells bytes and times as strings.
                file.append(encoder.encode(Json.parse(Json.write(ValueReader.valueOf(record)))));
            }
        }

        assertThat(apacheRecords(ours.toByteArray())).isEqualTo(apacheRecords(original));
    }

    @Property(tries = 100, seed = "5")
    void damagedContainerFileGivesRecordsOrOurOwnError(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Schema schema = schema(randomRecord(random, 2));
        CodecFactory codec =
                CodecFactory.fromString(List.of("null", "deflate", "bzip2").get(random.nextInt(3)));
        byte[] original = apacheFile(schema, codec, new RandomData(schema, 10, seed));

        for (int i = 0; i < 20; i++) {
            byte[] damaged = original.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            Throwable thrown = catchThrowable(() -> Fixtures.values(FileFormat.AVRO, damaged));
            if (thrown != null) {
                assertThat(thrown).isInstanceOfAny(ConfigurationException.class, BadValueException.class);
            }
        }
    }

    @Property(tries = 100, seed = "2")
    void fieldsThatNobodyReadsAreSkippedExactly(@ForAll long seed, @ForAll boolean blocks) throws IOException {
        Schema schema = record(
                "{'name':'skipped','type':" + randomRecord(new Random(seed), 3) + "},{'name':'last','type':'long'}");
        byte[] message =
                apacheWrite(schema, new RandomData(schema, 1, seed).iterator().next(), blocks);

        Object last = ValueDecoders.avro(DataType.parse("struct<last:long>"), registryWith(schema), "s")
                .decode(message);

        assertThat(((Struct) last).get("last"))
                .isEqualTo(((Struct) decoder(schema).decode(message)).get("last"));
    }

    @Property(tries = 300, seed = "3")
    void damagedMessageGivesAValueOfTheTypeOrABadRecord(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Schema schema = schema(randomRecord(random, 3));
        DataType type = AvroSchemas.typeOf(schema);
        byte[] avro =
                apacheWrite(schema, new RandomData(schema, 1, seed).iterator().next(), false);

        damage(avro, 5, decoder(schema), type, random);
        damage(
                Json.writeBytes(decoder(schema).decode(avro), WhenAbsent.FAIL),
                0,
                ValueDecoders.json(type),
                type,
                random);
    }

    private static void damage(byte[] message, int from, ValueDecoder decoder, DataType type, Random random) {
        for (int i = 0; i < 10; i++) {
            byte[] damaged = message.clone();
            damaged[random.nextInt(from, damaged.length)] = (byte) random.nextInt();
            Object value;
            try {
                value = decoder.decode(damaged);
            } catch (BadValueException e) {
                continue;
            }
            assertThat(ValueCheck.check(type, value)).isEqualTo(value);
        }
    }

    private static String randomRecord(Random random, int depth) {
        return IntStream.range(0, random.nextInt(1, 5))
                .mapToObj(i -> "{'name':'f" + i + "','type':" + randomType(random, depth - 1) + "}")
                .collect(joining(",", "{'type':'record','name':'" + randomName(random) + "','fields':[", "]}"));
    }

    private static String randomType(Random random, int depth) {
        String type = switch (depth == 0 ? -1 : random.nextInt(6)) {
            case 0 -> randomRecord(random, depth);
            case 1 -> "{'type':'array','items':" + randomType(random, depth - 1) + "}";
            case 2 -> "{'type':'map','values':" + randomType(random, depth - 1) + "}";
            default -> SCALARS.get(random.nextInt(SCALARS.size())).replace("NAME", randomName(random));
        };
        return random.nextInt(3) > 0 ? type : random.nextBoolean() ? "['null'," + type + "]" : "[" + type + ",'null']";
    }

    private static String randomName(Random random) {
        return "N" + random.nextLong(Long.MAX_VALUE);
    }
}
