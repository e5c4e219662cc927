package dev.stagecraft.internal.kafkastreams;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BacklogIT {
    private static final String SOURCE = "{id: in, source: kafka, with: {topic: NAME.in, spec: 'id:int'}}";
    private static final String SINK = "{stage: write-kafka, with: {topic: NAME.out}}";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @Test
    void aSlowStageCommitsWithinAShufflesMessageAndItsSuccessorGoesOnFromThere() throws Exception {
        broker.create("in", 1);
        broker.sendIds(0, 100, 1);
        AtomicInteger calls = new AtomicInteger();
        OnBroker.Hooks.onCall = call -> {
            if (call.equals("event")) {
                if (calls.incrementAndGet() == 50) {
                    throw new ConfigurationException("halfway");
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(120));
            }
        };
        // Half a message takes longer than a transaction may.
        PipelineGroup group = broker.plan(
                "streams: {transaction.timeout.ms: 4000}",
                SOURCE,
                "{id: n, stage: aggregate, with: {by: {zero: id * 0}, aggregates: {n: count(*), id: last(id)}}}",
                "{stage: hooks}",
                SINK);

        assertThat(OnBroker.refusalOf(() -> broker.drain(group))).contains("halfway");
        assertThat(broker.output(group)).hasSizeBetween(1, 49);
        broker.drain(group);

        assertThat(broker.output(group))
                .isEqualTo(IntStream.range(0, 100)
                        .mapToObj(id -> "{\"zero\":0,\"n\":%s,\"id\":%s}".formatted(id + 1, id))
                        .toList());
    }

    @Test
    void aBacklogTakesFewMessagesOfTheShuffleAndTheChangelog() throws Exception {
        broker.create("in", 3);
        broker.sendIds(0, 20_000, 3);
        PipelineGroup group = broker.plan(
                "", SOURCE, "{id: n, stage: aggregate, with: {by: {rest: id % 5}, aggregates: {n: count(*)}}}", SINK);

        broker.drain(group);

        assertThat(broker.output(group).stream().sorted().toList())
                .isEqualTo(IntStream.range(0, 20_000)
                        .mapToObj(id -> "{\"rest\":%s,\"n\":%s}".formatted(id % 5, 1 + id / 5))
                        .sorted()
                        .toList());
        assertThat(offsetsIn(group.topics().shuffle("n"))).isLessThan(4000);
        assertThat(offsetsIn(group.topics().changelog("n"))).isLessThan(4000);
    }

    private long offsetsIn(String topic) throws Exception {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, 3)
                .boxed()
                .collect(toMap(i -> new TopicPartition(topic, i), i -> OffsetSpec.latest()));
        return broker.admin.listOffsets(ends).all().get().values().stream()
                .mapToLong(end -> end.offset())
                .sum();
    }

    @Test
    void aTablesChangesAreMergedUnlessAStreamIsMadeOfThem() throws Exception {
        broker.create("in", 3);
        broker.sendIds(0, 20_000, 3);
        String counts =
                "{id: %s, from: in, stage: aggregate, with: {by: {rest: id %% 5}, aggregates: {n: count(*)}, as: table}}";
        PipelineGroup group = broker.plan(
                "", SOURCE, counts.formatted("merged"), SINK, counts.formatted("whole"), "{id: each, stage: changes}");

        PipelineRuntime runtime = broker.drain(group);

        Map<Character, String> latest = new HashMap<>();
        List<String> written = broker.output(group);
        written.forEach(row -> latest.put(row.charAt("{\"rest\":".length()), row));
        assertThat(latest.values()).hasSize(5).allMatch(row -> row.endsWith("\"n\":4000}"));
        assertThat(written).hasSizeLessThan(2000);
        assertThat(runtime.metricsOf("each").counts().in()).isEqualTo(20_000);
    }
}
