package dev.stagecraft.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the conformance suite leaves out, since only Kafka Connect has it: schemas of its own, and typed headers. */
class ApplyPipelineTest {
    private static final Schema ORDER = SchemaBuilder.struct()
            .name("shop.Order")
            .version(3)
            .field("id", Schema.INT16_SCHEMA)
            .field(
                    "note",
                    SchemaBuilder.string().optional().defaultValue("none").build())
            .field("price", Decimal.builder(2).optional().build())
            .field(
                    "byLine",
                    SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA)
                            .optional()
                            .build())
            .build();

    @TempDir
    Path folder;

    private final ApplyPipeline<SourceRecord> transform = new ApplyPipeline<>();

    @AfterEach
    void close() {
        transform.close();
    }

    @Test
    void withoutASpecEachSchemaIsFollowedAndUntouchedFieldsKeepTheirs() throws IOException {
        configure("{source: host}", "{stage: select, with: {set: {twice: id * 2}}}");
        Struct order = new Struct(ORDER)
                .put("id", (short) 7)
                .put("price", new BigDecimal("1.50"))
                .put("byLine", Map.of(1, "tea"));
        Schema other = SchemaBuilder.struct().field("id", Schema.INT64_SCHEMA).build();

        Struct first = (Struct) transform.apply(recordOf(ORDER, order)).value();
        Struct second = (Struct) transform
                .apply(recordOf(other, new Struct(other).put("id", 1L << 40)))
                .value();

        first.validate();
        assertThat(first.schema()).extracting(Schema::name, Schema::version).containsExactly("shop.Order", 3);
        assertThat(ORDER.fields()).allSatisfy(field -> {
            assertThat(first.schema().field(field.name()).schema()).isEqualTo(field.schema());
            assertThat(first.getWithoutDefault(field.name())).isEqualTo(order.getWithoutDefault(field.name()));
        });
        assertThat(first.get("twice")).isEqualTo(14);
        assertThat(second.get("twice")).isEqualTo(1L << 41);
    }

    @Test
    void numberThatOutgrowsItsFieldIsABadRecord() throws IOException {
        configure("{source: host}", "{stage: select, with: {set: {id: id * 1000}}}");

        assertThatThrownBy(() -> transform.apply(recordOf(ORDER, new Struct(ORDER).put("id", (short) 40))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("40000 does not fit the field's type int16");
    }

    @Test
    void timeFinerThanAMillisecondIsABadRecord() throws IOException {
        configure("{source: host}", "{stage: select, with: {set: {at: CAST(note AS TIMESTAMP)}}}");
        Struct order = new Struct(ORDER).put("id", (short) 1).put("note", "2026-01-01T00:00:00.000001Z");

        assertThatThrownBy(() -> transform.apply(recordOf(ORDER, order)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("finer than the milliseconds");
    }

    @Test
    void keyTimeAndHeadersStayUnlessAStepSetsThem() throws IOException {
        configure("{source: host, with: {spec: 'id:int, ...others'}}", "{stage: filter, with: {where: id > 0}}");
        SourceRecord record = recordOf(null, Map.of("id", 1, "more", List.of(1.5, "x")));
        record.headers().addInt("tries", 2);

        assertThat(transform.apply(record)).isEqualTo(record);
        assertThat(transform.apply(recordOf(null, Map.of("id", 0)))).isNull();
    }

    @Test
    void newKeyGetsASchema() throws IOException {
        configure("{source: host, with: {spec: 'id:long', extraFields: ignore}}", "{stage: select, with: {key: id}}");

        assertThat(transform.apply(recordOf(ORDER, new Struct(ORDER).put("id", (short) 7))))
                .extracting(SourceRecord::keySchema, SourceRecord::key)
                .containsExactly(Schema.OPTIONAL_INT64_SCHEMA, 7L);
    }

    @Test
    void withoutASpecTombstonesPassAndSoKeysCannotBeSet() throws IOException {
        configure("{source: host}", "{stage: select, with: {key: id}}");
        SourceRecord tombstone = recordOf(null, null);

        assertThat(transform.apply(tombstone)).isSameAs(tombstone);
        assertThatThrownBy(() -> transform.apply(recordOf(ORDER, new Struct(ORDER).put("id", (short) 7))))
                .isInstanceOf(Error.class)
                .hasMessageContaining("tombstones would pass it untouched");
    }

    @Test
    void recordWithoutASchemaNeedsASpec() throws IOException {
        configure("{source: host}", "{stage: filter, with: {where: id > 0}}");

        assertThatThrownBy(() -> transform.apply(recordOf(null, Map.of("id", 1))))
                .hasMessageContaining("needs the option \"spec\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {source: host, with: {spec: "id:int"}} | {stage: filter, with: {where: di > 0}} | did you mean "id"
            {source: host, with: {spec: "id:int"}} | {stage: deduplicate, id: once}         | keeps state by key
            {source: host}                         | {stage: filtre}                        | did you mean "filter"
            {source: host, id: one}                | {source: host, id: two}                | has one source
            {source: file, with: {path: in.csv}}   | {stage: print}                         | host
            """)
    void whatCannotRunIsRefusedBeforeAnyRecord(String source, String step, String reason) {
        assertThatThrownBy(() -> configure(source, step))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void debeziumsTimesAndItsPlaceholderGoOutAsTheyCame() throws IOException {
        configure(
                "{source: host, with: {spec: 'at:timestamp, doc:string'}}",
                "{stage: select, with: {set: {at: at + INTERVAL '1' SECOND, doc: UPPER(doc), text: CAST(at AS string)}}}");
        Schema micros = SchemaBuilder.int64()
                .name("io.debezium.time.MicroTimestamp")
                .optional()
                .build();
        Schema row = SchemaBuilder.struct()
                .field("at", micros)
                .field("doc", Schema.OPTIONAL_STRING_SCHEMA)
                .build();

        Struct result = (Struct) transform
                .apply(recordOf(
                        row, new Struct(row).put("at", 1709208000000001L).put("doc", "__debezium_unavailable_value")))
                .value();

        assertThat(result.schema().field("at").schema()).isEqualTo(micros);
        assertThat(List.of(result.get("at"), result.get("doc"), result.get("text")))
                .containsExactly(1709208001000001L, "__debezium_unavailable_value", "2024-02-29T12:00:00.000001Z");
    }

    private void configure(String source, String step) throws IOException {
        Path file = Files.writeString(
                folder.resolve("pipeline.yaml"), "{version: 1, name: test, steps: [%s, %s]}".formatted(source, step));
        transform.configure(Map.of("pipeline", file.toString()));
    }

    private static SourceRecord recordOf(Schema schema, Object value) {
        return new SourceRecord(Map.of(), Map.of(), "orders", 4, Schema.STRING_SCHEMA, "k", schema, value, 1234L);
    }
}
