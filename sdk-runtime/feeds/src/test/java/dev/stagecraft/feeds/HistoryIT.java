package dev.stagecraft.feeds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.Event;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What happens to a table over time, with every message that Debezium sends beside its changes. */
@ExtendWith(TestKitExtension.class)
class HistoryIT {
    private static final String SPEC =
            "spec: 'id:int not null, n:int, doc:string, raw:bytes, tags:array<string>, kind:string not null'";

    /** Too long and too random to stay in its row, so that PostgreSQL does not log it again. */
    private static final String LARGE = "(SELECT string_agg(md5(i::text), '') FROM generate_series(1, 1000) i)";

    private static final int LAST = 99;

    @RegisterExtension
    final Servers servers = new Servers();

    @Test
    void aTableEndsAsPostgresHasIt(TestKit kit) throws Exception {
        DataSource database = servers.postgres().newDatabase();
        Servers.execute(
                database,
                "CREATE TABLE history (id int PRIMARY KEY, n int, doc text, raw bytea, tags text[], kind text NOT NULL DEFAULT 'new');"
                        + "INSERT INTO history SELECT id, 0, %1$s, convert_to(%1$s, 'UTF8'), ARRAY[%1$s] FROM generate_series(1, 3) id"
                                .formatted(LARGE));
        List<SourceRecord> records;
        try (Capture capture = new Capture(
                Capture.connectorOf(servers.postgres()),
                "history",
                Map.of("provide.transaction.metadata", "true", "heartbeat.interval.ms", "1"))) {
            records = new ArrayList<>(capture.upTo(3));
            Servers.execute(database, """
                    UPDATE history SET n = n + 1;
                    DELETE FROM history WHERE id = 2;
                    SELECT pg_logical_emit_message(true, 'note', 'text');
                    INSERT INTO history (id, doc) VALUES (4, 'short');
                    UPDATE history SET id = 5 WHERE id = 4;
                    INSERT INTO history (id) VALUES (%s);
                    """.formatted(LAST));
            records.addAll(capture.upTo(LAST));
        }
        assertThat(records)
                .extracting(SourceRecord::topic)
                .contains("history.transaction", "history.message", "__debezium-heartbeat.history");
        assertThat(records).anyMatch(record -> String.valueOf(record.value()).contains("__debezium_unavailable_value"));

        Harness json = kit.pipeline(tableOf("kafka", "topic: in, format: debezium-json, " + SPEC));
        records.forEach(record -> json.send(Messages.json(record, true)));
        Harness bare = kit.pipeline(tableOf("kafka", "topic: in, format: debezium-json, " + SPEC));
        records.forEach(record -> bare.send(Messages.json(record, false)));
        kit.resource(
                "history.avro",
                Messages.avroFile(records.stream()
                        .filter(record -> record.topic().endsWith(".history"))
                        .toList()));
        Harness avro = kit.pipeline(tableOf("file", "path: history.avro, format: debezium-avro"));
        avro.read("in");
        Harness lookup = kit.stage("lookup")
                .input("wanted:int")
                .options(
                        "{topic: rows, format: debezium-json, primaryKey: id, match: {id: wanted}, columns: [id, n, doc, raw, tags, kind], "
                                + SPEC + "}")
                .start();
        records.forEach(record -> lookup.sendToTable("rows", Messages.json(record, true)));
        IntStream.rangeClosed(1, LAST).forEach(id -> lookup.send(Map.of("wanted", id)));

        List<String> expected = rowsOf(database);
        assertThat(expected).hasSize(4);
        assertThat(List.of(json.rows("out"), bare.rows("out"), avro.rows("out"), lookup.events()))
                .allSatisfy(rows -> assertThat(rows).map(HistoryIT::textOf).containsExactlyElementsOf(expected));
    }

    private static String tableOf(String source, String options) {
        return "{version: 2, name: history, onError: fail, connections: {kafka: {bootstrap.servers: unused}}, steps: [{id: in, source: %s, with: {primaryKey: id, %s}}, {id: out, stage: filter, with: {where: 'true'}}]}"
                .formatted(source, options);
    }

    private static List<String> rowsOf(DataSource database) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row =
                        statement.executeQuery("SELECT id, n, doc, raw, tags[1], kind FROM history ORDER BY id")) {
            while (row.next()) {
                rows.add(textOf(
                        row.getInt(1),
                        row.getObject(2),
                        row.getString(3),
                        row.getBytes(4),
                        row.getString(5),
                        row.getString(6)));
            }
        }
        return rows;
    }

    private static String textOf(Event row) {
        return textOf(
                row.get("id"),
                row.get("n"),
                row.get("doc"),
                row.get("raw"),
                row.get("tags") instanceof List<?> tags ? tags.get(0) : null,
                row.get("kind"));
    }

    private static String textOf(@Nullable Object... values) {
        return Arrays.deepToString(values);
    }
}
