package dev.stagecraft.internal.cli.mutation;

import static dev.stagecraft.internal.cli.mutation.Sample.SCHEMA;
import static dev.stagecraft.internal.cli.mutation.Sample.SPEC;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DateOrder;
import dev.stagecraft.api.DecimalMark;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.DatumDecoder;
import dev.stagecraft.internal.formats.avro.DatumEncoder;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.files.CsvLayout;
import dev.stagecraft.internal.formats.files.FileFormat;
import dev.stagecraft.internal.formats.files.FileRecord;
import dev.stagecraft.internal.formats.files.Gzip;
import dev.stagecraft.internal.formats.files.ReadOptions;
import dev.stagecraft.internal.formats.files.RecordAppender;
import dev.stagecraft.internal.formats.files.RecordEncoder;
import dev.stagecraft.internal.formats.files.RecordEncoders;
import dev.stagecraft.internal.formats.files.RecordReader;
import dev.stagecraft.internal.formats.files.RecordReaders;
import dev.stagecraft.internal.formats.files.ValueReader;
import dev.stagecraft.internal.formats.inference.Inference;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.TimeScale;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import dev.stagecraft.internal.testkit.standins.StandIns;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged message is at worst a bad record. Only a file, a spec or a schema may stop the run. */
class DecoderMutationTest {
    private static final int ROUNDS = 2000;
    private static final ConversionRules RULES = ConversionRules.DEFAULT;
    private static final ReadOptions READING = ReadOptions.of(UndeclaredFields.IGNORED);

    private final Mutations messages = Mutations.allowing(BadValueException.class);
    private final Mutations files = Mutations.allowing(BadValueException.class).and(ConfigurationException.class);

    @Test
    void spec() throws Exception {
        Mutations.allowing(ConfigurationException.class)
                .check("orders, *, ...rest, " + Sample.SPEC_TEXT, ROUNDS, text -> {
                    EventSpec spec = EventSpec.parse(new String(text, UTF_8));
                    assertThat(spec.toString())
                            .satisfies(
                                    shown -> assertThat(EventSpec.parse(shown)).isEqualTo(spec));
                });
    }

    @Test
    void avroSchema() throws Exception {
        files.check(Sample.SCHEMA_TEXT, ROUNDS, text -> {
            Schema schema = AvroSchemas.parse(new String(text, UTF_8));
            DataType type = AvroSchemas.typeOf(schema);
            byte[] datum = new DatumEncoder(schema, WhenAbsent.FAIL, RULES).encode(Json.parse(Sample.JSON));
            DatumDecoder.to(type, schema, RULES).decode(datum);
        });
    }

    static Stream<Arguments> textMessages() {
        ChangeOptions changes =
                new ChangeOptions("orders", List.of("id"), Map.of("at", "ts"), false, ConnectType.UNKNOWN);
        ConversionRules counted = new ConversionRules(
                RULES.undeclared(),
                new Notation(null, null, false, ZoneId.of("Europe/Paris"), Map.of("at", TimeScale.MICROS)));
        ConversionRules spelt =
                new ConversionRules(UndeclaredFields.IGNORED, new Notation(DateOrder.DMY, DecimalMark.COMMA, true));
        return Stream.of(
                Arguments.of(RowDecoders.json(SPEC, RULES), "[" + Sample.JSON + "]"),
                Arguments.of(RowDecoders.jsonLines(SPEC, RULES), Sample.JSON + "\n{\"id\":2}\n"),
                Arguments.of(RowDecoders.json(SPEC, spelt), """
                        {"id":"1.000","share":"1.234,5","price":"B88=","day":"01.02.2024","at":"1/2/2024 13:30"}"""),
                Arguments.of(ChangeFeed.json(ChangeFeed.Product.GOLDENGATE).decoder(SPEC, RULES, changes), """
                        {"table":"shop.orders","op_type":"U","ts":"2024-02-29 12:00:00.000001","primary_keys":["id"],
                         "before":{"id":2,"price":"1.50"},"after":{"id":1,"day":"1994-09-30:00:00:00","ship":{"floor":1}}}"""),
                Arguments.of(
                        ChangeFeed.json(ChangeFeed.Product.GOLDENGATE).decoder(SPEC, RULES, ChangeOptions.NONE), """
                        {"table":"shop.orders","op_type":"D","pos":"0001","primary_keys":["id"],"id":"1","name":null}"""),
                Arguments.of(
                        ChangeFeed.json(ChangeFeed.Product.DEBEZIUM).decoder(SPEC, counted, ChangeOptions.NONE), """
                        {"op":"d","source":{"table":"orders"},"after":null,"before":{"id":1,"at":1709208000000000,
                         "price":{"scale":2,"value":"B88="},"name":"__debezium_unavailable_value"}}"""),
                Arguments.of(ChangeFeed.json(ChangeFeed.Product.DEBEZIUM).decoder(SPEC, RULES, changes), """
                        {"schema":{"fields":[{"field":"after","fields":[
                          {"field":"price","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}},
                          {"field":"local","name":"io.debezium.time.NanoTimestamp"},{"field":"day","name":"io.debezium.time.Date"},
                          {"field":"hour","name":"io.debezium.time.MicroTime"},
                          {"field":"tags","items":{"name":"io.debezium.time.Timestamp"}}]}]},
                         "payload":{"op":"u","ts":"2024-02-29","source":{"schema":"shop","table":"orders"},"before":{"id":2},
                          "after":{"id":1,"price":"B88=","local":1,"day":19782,"hour":3601000000,"tags":[1]}}}"""));
    }

    @ParameterizedTest
    @MethodSource
    void textMessages(RowDecoder decoder, String message) throws Exception {
        messages.check(message, ROUNDS, damaged -> Sample.checkRows(decoder.decode(damaged)));
    }

    @Test
    void avroMessage() throws Exception {
        SchemaRegistry registry = new StandIns().cluster().registry();
        byte[] message = ValueEncoders.avro(
                        DataType.JSON,
                        SCHEMA,
                        registry.register("s", SCHEMA),
                        WhenAbsent.FAIL,
                        UndeclaredFields.IGNORED)
                .encode(Json.parse(Sample.JSON));
        RowDecoder bySpec = RowDecoders.avro(SPEC, registry, "s", RULES);
        RowDecoder bySchema = RowDecoders.avro(SCHEMA, registry, "s", RULES);

        messages.check(message, ROUNDS, damaged -> Sample.checkRows(bySpec.decode(damaged)));
        messages.check(message, ROUNDS, bySchema::decode);
    }

    static Stream<Arguments> textFiles() {
        return Stream.of(
                Arguments.of(FileFormat.CSV, Sample.CSV),
                Arguments.of(FileFormat.JSON, "[\n" + Sample.JSON + ",\n{\"id\":2}\n]\n{\n \"id\": 3\n}\n{\"id\":4}"),
                Arguments.of(FileFormat.JSON_LINES, "{\"id\":2}\r\n\r\n" + Sample.JSON + "\n[{\"id\":3}]"));
    }

    @ParameterizedTest
    @MethodSource
    void textFiles(FileFormat format, String file) throws Exception {
        files.check(file, ROUNDS, damaged -> readBySpec(format, new ByteArrayInputStream(damaged)));
        files.check(file, ROUNDS, damaged -> infer(format, damaged));
    }

    @Test
    void gzippedFile() throws Exception {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (OutputStream packing = new GZIPOutputStream(file)) {
            packing.write(Sample.CSV.getBytes(UTF_8));
        }

        files.check(
                file.toByteArray(),
                ROUNDS / 4,
                damaged -> readBySpec(FileFormat.CSV, Gzip.contentOf("a.csv.gz", new ByteArrayInputStream(damaged))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
    void avroFile(String codec) throws Exception {
        Schema schema =
                AvroSchemas.derive(DataType.parse("struct<id:int not null, tags:array<string>> not null"), "Order");
        RecordEncoder encoder = RecordEncoders.avro(
                schema, new DatumEncoder(schema, WhenAbsent.FAIL, RULES), CodecFactory.fromString(codec));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (RecordAppender records = encoder.open(file)) {
            for (int id = 0; id < 40; id++) {
                records.append(encoder.encode(Map.of("id", id, "tags", List.of("t" + id))));
            }
        }
        // The marker between blocks is random, and is also the file's last bytes.
        String bytes = file.toString(ISO_8859_1);
        byte[] seeded = bytes.replace(bytes.substring(bytes.length() - 16), "m".repeat(16))
                .getBytes(ISO_8859_1);

        files.check(seeded, ROUNDS / 4, damaged -> readBySpec(FileFormat.AVRO, new ByteArrayInputStream(damaged)));
    }

    /** Goes on after a bad record, as a run that skips them does, and then throws the last one's error. */
    private static void readBySpec(FileFormat format, InputStream file) throws IOException {
        BadValueException bad = null;
        try (RecordReader reader = RecordReaders.open(format, file, SPEC, READING)) {
            for (FileRecord record = reader.next(); record != null; record = reader.next()) {
                try {
                    Sample.checkRows(record.decode());
                } catch (BadValueException e) {
                    bad = e;
                }
            }
        }
        if (bad != null) {
            throw bad;
        }
    }

    private static void infer(FileFormat format, byte[] file) throws IOException {
        ValueReader reader = new ValueReader(format, new ByteArrayInputStream(file), null, CsvLayout.UNSTATED, READING);
        Inference inference = new Inference();
        for (FileRecord record = reader.next(); record != null; record = reader.next()) {
            inference.add(ValueReader.valueOf(record));
        }
        AvroSchemas.parse(inference.schema("Event").toString());
    }
}
