package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A stream waits for the table that it is joined to, whatever the timestamps say. */
class ReadOrderIT {
    private static final int ROWS = 3000;

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @Test
    void noEventMissesARowThatWasWrittenBeforeIt() throws Exception {
        broker.create("in", 3);
        broker.create("rows", 2);
        PipelineGroup group = broker.plan(
                "",
                "{id: events, source: kafka, with: {topic: NAME.in, spec: 'id:int'}}",
                "{id: rows, source: kafka, with: {topic: NAME.rows, spec: 'id:int', as: table, primaryKey: id}}",
                "{id: q, sql: 'SELECT id FROM events JOIN (SELECT id FROM slow-batches(rows) GROUP BY id) t USING (id)'}",
                "{id: write, stage: write-kafka, with: {topic: NAME.out}}");
        broker.sendIds(0, ROWS, 3);
        sendRows(0, ROWS);
        broker.start(group);
        broker.start(group);
        OnBroker.patiently().until(() -> broker.output(group).size() == ROWS);

        for (int from = ROWS; from < ROWS + 50; from += 10) {
            sendRows(from, from + 10);
            broker.sendIds(from, from + 10, 3);
        }
        broker.stop();
        broker.drain(group);

        assertThat(broker.output(group)).hasSize(ROWS + 50).doesNotHaveDuplicates();
    }

    private void sendRows(int from, int until) {
        IntStream.range(from, until)
                .forEach(id -> broker.send("rows", id % 2, System.currentTimeMillis() + 1000, "{\"id\":" + id + "}"));
        broker.flush();
    }
}
