package dev.stagecraft.feeds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.stages.jdbc.MariaDbServer;
import dev.stagecraft.stages.jdbc.PostgresServer;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/** A real Debezium connector at work on one table. */
final class Capture implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final BlockingQueue<SourceRecord> records = new LinkedBlockingQueue<>();
    private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
    private volatile String outcome = "it is still running";

    Capture(Map<String, String> connector, String table, Map<String, String> modes) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "name",
                table,
                "topic.prefix",
                table,
                "table.include.list",
                ".*\\." + table,
                "database.hostname",
                "127.0.0.1",
                "database.user",
                "test",
                "offset.storage",
                MemoryOffsetBackingStore.class.getName()));
        settings.putAll(connector);
        settings.putAll(modes);
        engine = DebeziumEngine.create(Connect.class)
                .using(settings)
                .using((success, message, error) -> outcome = message)
                .notifying(change -> records.add(change.value()))
                .build();
        new Thread(engine, "debezium").start();
    }

    static Map<String, String> connectorOf(PostgresServer server) {
        return Map.of(
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "database.port", Integer.toString(server.port()),
                "database.password", server.password(),
                "database.dbname", "postgres",
                "plugin.name", "pgoutput",
                "slot.name", "slot" + Long.toUnsignedString(UUID.randomUUID().getLeastSignificantBits()),
                "slot.drop.on.stop", "true");
    }

    static Map<String, String> connectorOf(MariaDbServer server) {
        return Map.of(
                "connector.class", "io.debezium.connector.mariadb.MariaDbConnector",
                "database.port", Integer.toString(server.port()),
                "database.password", server.password(),
                "database.server.id", "77",
                "schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory");
    }

    /** The next records of all its topics, up to the change of the row with this id. */
    List<SourceRecord> upTo(int id) throws InterruptedException {
        List<SourceRecord> taken = new ArrayList<>();
        while (taken.isEmpty() || !isRow(taken.get(taken.size() - 1), id)) {
            SourceRecord next = records.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(next).as("a record from Debezium; %s", outcome).isNotNull();
            taken.add(next);
        }
        return taken;
    }

    static boolean isChange(SourceRecord record) {
        return record.value() != null && record.valueSchema().field("op") != null;
    }

    private static boolean isRow(SourceRecord record, int id) {
        return record.key() instanceof Struct key && key.toString().equals("Struct{id=" + id + "}") && isChange(record);
    }

    @Override
    public void close() throws IOException {
        engine.close();
    }
}
