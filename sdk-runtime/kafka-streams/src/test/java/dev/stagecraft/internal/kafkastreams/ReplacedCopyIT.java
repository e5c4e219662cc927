package dev.stagecraft.internal.kafkastreams;

import static dev.stagecraft.internal.kafkastreams.OnBroker.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReplacedCopyIT {
    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @Test
    void aCopyThatWakesAfterItWasReplacedDoesNotWriteItsOldBatch() throws Exception {
        String url = "jdbc:h2:mem:" + broker.name;
        try (Connection database = DriverManager.getConnection(url)) {
            broker.create("in", 2);
            PipelineGroup group = broker.plan(
                    "streams: {heartbeat.interval.ms: 300, transaction.timeout.ms: 60000}||db: {url: '" + url + "'}",
                    "{id: in, source: kafka, with: {topic: NAME.in, spec: 'id:int not null, version:int'}}",
                    "{stage: hooks}",
                    "{stage: write-jdbc, with: {table: versions, primaryKey: id}}");
            send(1);
            OnBroker.Copy sleeper = broker.start(group);
            patiently().until(() -> oldestIn(database) == 1);
            CompletableFuture<Void> paused = new CompletableFuture<>();
            CompletableFuture<Void> woken = new CompletableFuture<>();
            CompletableFuture<Void> gaveUp = new CompletableFuture<>();
            OnBroker.Hooks.onCall = call -> {
                if (call.equals("flush") && paused.complete(null)) {
                    woken.join();
                } else if (call.equals("close") && woken.isDone()) {
                    gaveUp.complete(null);
                }
            };
            send(2);
            paused.join();

            broker.admin
                    .removeMembersFromConsumerGroup(broker.name, new RemoveMembersFromConsumerGroupOptions())
                    .all()
                    .get();
            send(3);
            broker.drain(group);
            assertThat(oldestIn(database)).isEqualTo(3);
            woken.complete(null);

            patiently().until(gaveUp::isDone);
            assertThat(oldestIn(database)).isEqualTo(3);
            send(4);
            patiently().failFast(sleeper.run()::isDone).until(() -> oldestIn(database) == 4);
            broker.stop();
        }
    }

    private void send(int version) {
        IntStream.range(0, 10)
                .forEach(id -> broker.send("in", id % 2, 0, "{\"id\":%s,\"version\":%s}".formatted(id, version)));
        broker.flush();
    }

    private static int oldestIn(Connection database) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet result = statement.executeQuery("SELECT MIN(version), COUNT(*) FROM versions")) {
            return result.next() && result.getInt(2) == 10 ? result.getInt(1) : 0;
        }
    }
}
