package dev.stagecraft.internal.kafkastreams;

import static dev.stagecraft.internal.kafkastreams.OnBroker.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WatermarksIT {
    private static final long START = Instant.parse("2025-06-01T00:00:00Z").toEpochMilli();
    private static final long MINUTE = 60_000;
    private static final String SOURCE = "{id: in, source: kafka, with: {topic: NAME.in, spec: 'id:int'}}";
    private static final String COUNT = "{id: count, stage: aggregate, with: {window: 1m, aggregates: {n: count(*)}}}";
    private static final String KEEP = "{stage: select, with: {keep: n}}";
    private static final String SINK = "{stage: write-kafka, with: {topic: NAME.out}}";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @Test
    void aBacklogInTwoTopicsOfAPatternIsNotLateAndAFinishedTopicKeepsItsTimeOverARestart() throws Exception {
        broker.create("in.a", 2);
        broker.create("in.b", 2);
        PipelineGroup group = broker.plan(
                "idleAfter: 1h",
                "{id: in, source: kafka, with: {topicPattern: 'NAME[.]in[.].', spec: 'id:int'}}",
                "{id: once, stage: deduplicate, with: {by: id}}",
                COUNT,
                KEEP,
                SINK);
        sendFiveMinutes("in.a", 0);
        broker.drain(group);
        assertThat(broker.output(group)).isEmpty();

        sendFiveMinutes("in.b", 10_000);
        PipelineRuntime last = broker.drain(group);

        assertThat(broker.output(group)).hasSize(5).containsOnly("{\"n\":1200}");
        assertThat(last.metricsOf("count").lateEvents()).isZero();
    }

    /** Ends with the next minute's first event, on each partition. */
    private void sendFiveMinutes(String topic, int firstId) {
        for (int i = 0; i < 3002; i++) {
            broker.send(topic, i % 2, START + i * 100L, "{\"id\":" + (firstId + i) + "}");
        }
    }

    @Test
    void anEmptyPartitionIsPassedOverAndThenAnIdlePipelineWritesNothing() throws Exception {
        broker.create("in", 2);
        PipelineGroup group = broker.plan("idleAfter: 1s", SOURCE, COUNT, KEEP, SINK);
        broker.send("in", 0, START, "{}");
        broker.send("in", 0, START + MINUTE, "{}");

        PipelineRuntime runtime = broker.start(group).runtime();

        patiently().until(() -> broker.output(group).equals(List.of("{\"n\":1}")));
        patiently()
                .until(() -> runtime.metricsOf("count")
                        .watermark()
                        .equals(Optional.of(Instant.ofEpochMilli(START + MINUTE))));
        List<TopicPartition> written = group.partitionsOf(Set.of(
                "__consumer_offsets",
                "__transaction_state",
                group.topics().shuffle("count"),
                group.topics().changelog("count")));
        AtomicReference<Map<TopicPartition, Long>> before = new AtomicReference<>();
        patiently().atMost(Duration.ofSeconds(15)).during(Duration.ofSeconds(2)).until(() -> {
            Map<TopicPartition, Long> ends = group.offsetsAt(written, Start.End.LATEST);
            return ends.equals(before.getAndSet(ends));
        });
    }

    @Test
    void theLastWindowOfAQuietSourceClosesByTheWallClock() throws Exception {
        broker.create("in", 2);
        PipelineGroup group = broker.plan("quietAfter: 1s", SOURCE, COUNT, KEEP, SINK);
        broker.send("in", 0, START, "{}");
        broker.send("in", 1, START + MINUTE - 500, "{}");

        broker.start(group);

        patiently().until(() -> broker.output(group).equals(List.of("{\"n\":2}")));
    }

    @Test
    void aDrainWaitsForAnEmptyPartitionToCountAsIdle() throws Exception {
        broker.create("in", 2);
        PipelineGroup group = broker.plan("idleAfter: 6s", SOURCE, COUNT, KEEP, SINK);
        broker.send("in", 0, START, "{}");
        broker.send("in", 0, START + MINUTE, "{}");

        broker.drain(group);

        assertThat(broker.output(group)).containsExactly("{\"n\":1}");
    }

    @Test
    void aResetForgetsHowFarTimeHadCome() throws Exception {
        broker.create("in", 1);
        // Its replay topic sorts before the input, and so holds the task's notes.
        PipelineGroup group = broker.plan(
                "", SOURCE.replace("id: in,", "id: in, onError: {deadLetter: NAME.dead},"), COUNT, KEEP, SINK);
        broker.send("in", 0, START, "{}");
        broker.send("in", 0, START + MINUTE, "{}");
        broker.drain(group);

        broker.reset(group);

        // The broker drops the offsets of a deleted shuffle a moment later.
        patiently().untilAsserted(() -> {
            TaskNotes left = TaskNotes.empty();
            group.offsets().forEach((partition, offset) -> OffsetNotes.read(partition, offset, left));
            assertThat(left.byChannel()).isEmpty();
        });
        broker.drain(group);
        assertThat(broker.output(group)).containsExactly("{\"n\":1}", "{\"n\":1}");
    }

    @Test
    void aDrainWaitsForTheBatchesOfAnotherCopyAndTheWatermarksThatTheyHoldBack() throws Exception {
        broker.create("in", 4);
        // Only a copy that drains cuts its batches' wait short.
        PipelineGroup group = broker.plan(
                "idleAfter: 1h, streams: {heartbeat.interval.ms: 300}",
                SOURCE,
                "{id: slow, stage: slow-batches}",
                COUNT,
                KEEP,
                SINK);
        PipelineRuntime other = broker.start(group).runtime();
        for (int partition = 0; partition < 4; partition++) {
            broker.send("in", partition, START, "{}");
            broker.send("in", partition, START + MINUTE, "{}");
        }

        broker.drain(group);

        assertThat(broker.output(group)).containsExactly("{\"n\":4}");
        assertThat(other.metricsOf("slow").counts().in()).isPositive();
    }
}
