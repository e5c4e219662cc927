package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Unique;
import dev.stagecraft.internal.formats.registry.RegistryClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Debezium's changes in Confluent's wire format, on a real broker. The module {@code feeds} has a real Debezium write them. */
@Execution(ExecutionMode.CONCURRENT)
class DebeziumAvroIT {
    private static final Schema KEY = schema("{'type':'record','name':'Key','fields':[{'name':'id','type':'int'}]}");
    private static final String COLUMNS = """
            {'name':'id','type':'int'},{'name':'note','type':'string'},
            {'name':'at','type':['null',{'type':'long','connect.name':'io.debezium.time.MicroTimestamp'}],'default':null}""";
    private static final Schema FIRST = envelope(COLUMNS);
    private static final Schema SECOND = envelope(COLUMNS + ",{'name':'kind','type':'string','default':'new'}");
    private static final int ROWS = 300;

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private String changes;
    private RegistryClient registry;

    /** Every row is inserted under the first schema. Then a third are deleted, and a third are updated without their note. */
    @BeforeEach
    void writeABacklog() throws IOException {
        changes = stagecraft.topics().create("changes", 3);
        registry = new RegistryClient(Map.of(
                "schema.registry.url", stagecraft.sandbox().registry().url().toString()));
        List<ProducerRecord<byte[], byte[]>> messages = new ArrayList<>();
        for (int id = 0; id < ROWS; id++) {
            messages.add(change(
                    id,
                    FIRST,
                    "c",
                    "null",
                    "{'Value':{'id':%s,'note':'n%<s','at':{'long':%s}}}".formatted(id, id * 1000)));
        }
        for (int id = 0; id < ROWS; id += 3) {
            messages.add(change(
                    id, SECOND, "d", "{'Value':{'id':%s,'note':'','at':null,'kind':'new'}}".formatted(id), "null"));
            messages.add(new ProducerRecord<>(changes, keyOf(id), null));
            messages.add(change(
                    id + 1,
                    SECOND,
                    "u",
                    "null",
                    "{'Value':{'id':%s,'note':'__debezium_unavailable_value','at':null,'kind':'old'}}"
                            .formatted(id + 1)));
        }
        stagecraft.topics().send(messages);
    }

    @Test
    void aSourceNeedsOnlyItsTopic() {
        String out = stagecraft.topics().create("out");
        write("""
                  - {source: kafka, with: {topic: %s, format: debezium-avro}}
                  - {stage: write-kafka, with: {topic: %s, keyFormat: text}}
                """.formatted(changes, out));

        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        Map<String, String> rows = new HashMap<>();
        stagecraft
                .topics()
                .read(out)
                .forEach(message -> rows.compute(
                        message.key(), (key, earlier) -> message.raw().value() == null ? null : message.value()));
        assertThat(rows.values()).containsExactlyInAnyOrderElementsOf(expectedRows());
    }

    @Test
    void aLookupFindsRowsByThePrimaryKeyOfTheSchemas() {
        String in = stagecraft.topics().create("in", 2);
        String out = stagecraft.topics().create("out");
        stagecraft.topics().send(in, Pipelines.ids(0, ROWS).toArray(String[]::new));
        write("""
                  - {source: kafka, with: {topic: %s, spec: "id:int"}}
                  - {stage: lookup, with: {topic: %s, format: debezium-avro, match: {id: id}}}
                  - {stage: write-kafka, with: {topic: %s}}
                """.formatted(in, changes, out));

        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        assertThat(stagecraft.topics().values(out)).containsExactlyInAnyOrderElementsOf(expectedRows());
    }

    @Test
    void aTruncateWithoutAKeyStopsALookup() throws IOException {
        stagecraft
                .topics()
                .send(List.of(new ProducerRecord<>(
                        changes, framed("value", SECOND, "{'before':null,'after':null,'op':'t'}"))));
        write("""
                  - {source: kafka, with: {topic: %s, spec: "id:int"}}
                  - {stage: lookup, with: {topic: %s, format: debezium-avro, match: {id: id}}}
                """.formatted(stagecraft.topics().create("in"), changes));

        assertThat(stagecraft
                        .run("run", Pipelines.FILE, "--drain")
                        .expectStatus(2)
                        .err())
                .contains("truncated");
    }

    private static List<String> expectedRows() {
        return IntStream.range(0, ROWS)
                .filter(id -> id % 3 != 0)
                .mapToObj(id -> "{'id':%s,'note':'n%s','at':%s,'kind':'%s'}"
                        .formatted(
                                id,
                                id,
                                id % 3 == 1
                                        ? "null"
                                        : "'"
                                                + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                                                        LocalDateTime.of(1970, 1, 1, 0, 0)
                                                                .plus(Duration.ofMillis(id)))
                                                + "'",
                                id % 3 == 1 ? "old" : "new")
                        .replace('\'', '"'))
                .toList();
    }

    private void write(String steps) {
        stagecraft.write(Pipelines.FILE, """
                version: 2
                name: %s
                connections:
                  kafka: {bootstrap.servers: "${BOOTSTRAP_SERVERS}", schema.registry.url: "${REGISTRY_URL}"}
                steps:
                """.formatted(Unique.name("pipeline")) + steps);
    }

    private ProducerRecord<byte[], byte[]> change(int id, Schema schema, String operation, String before, String after)
            throws IOException {
        return new ProducerRecord<>(
                changes,
                keyOf(id),
                framed("value", schema, "{'before':%s,'after':%s,'op':'%s'}".formatted(before, after, operation)));
    }

    private byte[] keyOf(int id) throws IOException {
        return framed("key", KEY, "{'id':" + id + "}");
    }

    private byte[] framed(String role, Schema schema, String json) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(ByteBuffer.allocate(1 + Integer.BYTES)
                .put((byte) 0)
                .putInt(registry.register(changes + "-" + role, schema))
                .array());
        Object datum = new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, json.replace('\'', '"')));
        new GenericDatumWriter<>(schema).write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }

    private static Schema envelope(String columns) {
        return schema("""
                {'type':'record','name':'Envelope','fields':[
                  {'name':'before','type':['null',{'type':'record','name':'Value','connect.name':'shop.orders.Value','fields':[%s]}]},
                  {'name':'after','type':['null','Value']},
                  {'name':'op','type':'string'}]}""".formatted(columns));
    }

    private static Schema schema(String text) {
        return new Schema.Parser().parse(text.replace('\'', '"'));
    }
}
