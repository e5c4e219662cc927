package dev.stagecraft.feeds;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.Event;
import dev.stagecraft.connect.ApplyPipeline;
import dev.stagecraft.internal.formats.values.Texts;
import dev.stagecraft.stages.jdbc.MariaDbServer;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table of every column type, in the snapshot and in the log, through each of Debezium's modes and each way into a pipeline. */
class ColumnTypesIT {
    private static final List<String> MODES = List.of(
            "time.precision.mode",
            "decimal.handling.mode",
            "binary.handling.mode",
            "hstore.handling.mode",
            "interval.handling.mode",
            "bigint.unsigned.handling.mode");
    private static final String DEFAULTS = "adaptive_time_microseconds precise bytes json numeric long";
    private static final AtomicInteger TABLES = new AtomicInteger();

    @RegisterExtension
    final Servers servers = new Servers();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "adaptive precise bytes json numeric long",
                "connect string hex map string long",
                "isostring double base64-url-safe json numeric long",
                "nanoseconds precise base64 json numeric long"
            })
    void ofPostgres(String modes) throws Exception {
        DataSource database = servers.postgres().newDatabase();
        Servers.execute(database, "CREATE TYPE mood AS ENUM ('sad')");
        for (String extension : List.of("hstore", "ltree", "citext")) {
            Servers.execute(database, "CREATE EXTENSION IF NOT EXISTS " + extension + " SCHEMA pg_catalog");
        }
        check(database, Capture.connectorOf(servers.postgres()), Column.of("postgresql.txt"), modes);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                DEFAULTS,
                "connect string hex json numeric precise",
                "isostring double base64 json numeric precise"
            })
    void ofMariaDb(String modes) throws Exception {
        DataSource database = servers.mariaDb().newDatabase(MariaDbServer.Driver.MARIADB);
        check(database, Capture.connectorOf(servers.mariaDb()), Column.of("mariadb.txt"), modes);
    }

    private void check(DataSource database, Map<String, String> connector, List<Column> all, String modes)
            throws Exception {
        List<String> chosen = List.of(modes.split(" ", -1));
        List<Column> columns = without(all, chosen);
        List<SourceRecord> changes = capture(
                database,
                connector,
                columns,
                IntStream.range(0, MODES.size()).boxed().collect(toMap(MODES::get, chosen::get)));
        assertThat(changes)
                .extracting(change -> ((Struct) change.value()).getString("op"))
                .containsExactly("r", "c");

        checkJson(changes, columns, true, "");
        checkAvro(changes, columns, "spec: '" + specOf(columns) + "'");
        // A transform leaves the infinities of Kafka Connect's own types as they came.
        checkTransform(
                changes,
                without(columns, chosen.contains("connect") ? List.of("transform", "endless") : List.of("transform")));
        if (chosen.get(0).startsWith("adaptive")) {
            List<Column> derived = without(columns, List.of("derived"));
            checkAvro(capture(database, connector, derived, Map.of()), derived, "");
            List<Column> bare = without(columns, List.of("bare"));
            String units = bare.stream()
                    .filter(column -> column.type().toString().matches(".*(time|local_timestamp)>?"))
                    .map(column -> column.name() + ": micros")
                    .collect(joining(", "));
            checkJson(changes, bare, false, "base64Decimals: true, timeUnits: {" + units + "}");
        }
    }

    private static List<SourceRecord> capture(
            DataSource database, Map<String, String> connector, List<Column> columns, Map<String, String> modes)
            throws Exception {
        String table = "every_type" + TABLES.incrementAndGet();
        String insert = "INSERT INTO " + table + " VALUES (%d, "
                + columns.stream().map(Column::literal).collect(joining(", ")) + ")";
        Servers.execute(
                database,
                columns.stream()
                        .map(Column::label)
                        .collect(joining(", ", "CREATE TABLE " + table + " (id int PRIMARY KEY, ", ")")));
        Servers.execute(database, insert.replace("%d", "1"));
        try (Capture capture = new Capture(connector, table, modes)) {
            List<SourceRecord> records = new ArrayList<>(capture.upTo(1));
            Servers.execute(database, insert.replace("%d", "2"));
            records.addAll(capture.upTo(2));
            return records.stream().filter(Capture::isChange).toList();
        }
    }

    private static void checkJson(
            List<SourceRecord> changes, List<Column> columns, boolean withSchemas, String options) {
        try (TestKit kit = new TestKit()) {
            Harness run = kit.pipeline(pipelineOf(
                    "kafka", "topic: in, format: debezium-json, spec: '" + specOf(columns) + "', " + options));
            changes.forEach(change -> run.send(Messages.json(change, withSchemas)));
            checkEvents("JSON, with schemas: " + withSchemas, run, columns);
        }
    }

    private static void checkAvro(List<SourceRecord> changes, List<Column> columns, String options) throws IOException {
        try (TestKit kit = new TestKit()) {
            kit.resource("changes.avro", Messages.avroFile(changes));
            Harness run = kit.pipeline(pipelineOf("file", "path: changes.avro, format: debezium-avro, " + options));
            run.read("in");
            checkEvents("Avro, with " + (options.isEmpty() ? "no spec" : "a spec"), run, columns);
        }
    }

    private static void checkEvents(String way, Harness run, List<Column> columns) {
        assertThat(run.events()).as(way).hasSize(2);
        for (Event event : run.events()) {
            checkRow(way, columns, column -> event.get(column.name()));
            assertThat(columns)
                    .as(way)
                    .allSatisfy(column -> assertThat(event.getSpec()
                                    .getAttr(event.getSpec().indexOf(column.name()))
                                    .getType())
                            .as(column.label())
                            .isEqualTo(column.type()));
        }
    }

    private void checkTransform(List<SourceRecord> changes, List<Column> columns) throws IOException {
        String asText = columns.stream()
                .map(column -> "%1$s: CAST(after.%1$s AS string)".formatted(column.name()))
                .collect(joining(", "));
        Path file = Files.writeString(folder.resolve("pipeline.yaml"), """
                version: 1
                name: types
                steps:
                  - {source: host, with: {spec: 'after:struct<%s>', extraFields: ignore}}
                  - {stage: select, with: {keep: [], set: {%s}}}
                """.formatted(specOf(columns), asText));
        try (ApplyPipeline<SourceRecord> transform = new ApplyPipeline<>()) {
            transform.configure(Map.of("pipeline", file.toString()));
            for (SourceRecord change : changes) {
                Struct row = (Struct) requireNonNull(transform.apply(change)).value();
                checkRow("Kafka Connect", columns, column -> row.get(column.name()));
            }
        }
    }

    private static void checkRow(String way, List<Column> columns, Function<Column, @Nullable Object> values) {
        assertThat(columns)
                .as(way)
                .allSatisfy(column -> assertThat(Optional.ofNullable(values.apply(column))
                                .map(Texts::toText)
                                .orElse(null))
                        .as(column.label())
                        .isEqualTo(column.text()));
    }

    private static String pipelineOf(String source, String options) {
        return "{version: 1, name: types, onError: fail, connections: {kafka: {bootstrap.servers: unused}}, steps: [{id: in, source: %s, with: {extraFields: ignore, %s}}, {stage: filter, with: {where: 'true'}}]}"
                .formatted(source, options);
    }

    private static String specOf(List<Column> columns) {
        return columns.stream()
                .map(column -> column.name() + ":" + column.type())
                .collect(joining(", "));
    }

    private static List<Column> without(List<Column> columns, List<String> modes) {
        return columns.stream()
                .filter(column -> Collections.disjoint(column.lostIn(), modes))
                .toList();
    }
}
