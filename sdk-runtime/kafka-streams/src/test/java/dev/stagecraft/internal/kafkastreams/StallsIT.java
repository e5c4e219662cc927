package dev.stagecraft.internal.kafkastreams;

import static dev.stagecraft.internal.kafkastreams.OnBroker.patiently;
import static dev.stagecraft.internal.kafkastreams.OnBroker.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.ClientSettings;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.runtime.RunPhase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StallsIT {
    private static final String SOURCE = "{id: in, source: kafka, with: {topic: NAME.in, spec: 'id:int'}}";
    private static final String SINK = "{stage: write-kafka, with: {topic: NAME.out}}";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @BeforeEach
    void createTheInput() throws Exception {
        broker.create("in", 2);
    }

    @Test
    void aDeletedOutputShowsAsWaitingAndThenStopsTheRun() throws Exception {
        PipelineGroup group = broker.plan("retryFor: 1s", SOURCE, SINK);
        broker.sendIds(0, 10, 2);
        OnBroker.Copy copy = broker.start(group);
        patiently().until(() -> broker.output(group).size() == 10);

        broker.delete(broker.name + ".out");
        broker.sendIds(10, 20, 2);

        patiently().failFast(copy.run()::isDone).until(() -> copy.host().phase() == RunPhase.WAITING);
        assertThat(copy.failure()).hasMessageContaining("the topic " + broker.name + ".out was deleted");
        assertThat(copy.failure().kind()).isEqualTo(Failure.Kind.CONFIGURATION);
        assertThat(group.committed().values()).containsExactly(5L, 5L);
    }

    @Test
    void aDeletedOutputOnAnotherConnectionShowsAsAnOutage() throws Exception {
        PipelineGroup group = broker.plan(
                "||far: {bootstrap.servers: 'SERVERS', max.block.ms: 4000, request.timeout.ms: 1000, delivery.timeout.ms: 4000}",
                SOURCE.replace("with: {", "with: {connection: kafka, "),
                SINK.replace("with: {", "with: {connection: far, "));
        broker.sendIds(0, 10, 2);
        OnBroker.Copy copy = broker.start(group);
        patiently().until(() -> broker.output(group).size() == 10);

        broker.delete(broker.name + ".out");
        broker.sendIds(10, 11, 2);

        patiently().failFast(copy.run()::isDone).until(copy.runtime()::isInOutage);
        assertThat(copy.failure()).hasMessageContaining("did not arrive");
    }

    @Test
    void partitionsAddedUnderStateStopTheRunWithTheWaysOut() throws Exception {
        OnBroker.Copy copy =
                broker.start(broker.plan("", SOURCE, "{id: once, stage: deduplicate, with: {by: _key}}", SINK));

        broker.admin
                .createPartitions(Map.of(broker.name + ".in", NewPartitions.increaseTo(3)))
                .all()
                .get();

        assertThat(copy.failure()).hasMessageContainingAll("now has 3 partitions", "--discard-state once");
        assertThat(copy.failure().kind()).isEqualTo(Failure.Kind.CONFIGURATION);
    }

    @Test
    void aStageThatFailsToCloseFailsTheDrain() {
        OnBroker.Hooks.onCall = call -> {
            if (call.equals("close")) {
                throw new ConfigurationException("the last file cannot be moved");
            }
        };

        assertThat(refusalOf(() -> broker.drain(broker.plan("", SOURCE, "{stage: hooks}"))))
                .contains("step \"hooks\" could not close: the last file cannot be moved");
    }

    @Test
    void theHostDecidesAcknowledgementsWhateverAProducersFileSays() {
        for (String guarantee : List.of("exactly-once", "at-least-once")) {
            PipelineGroup group = broker.plan(
                    "guarantee: " + guarantee
                            + ", streams: {producer.acks: 0}|acks: 1, retries: 0, enable.idempotence: false",
                    SOURCE,
                    SINK);
            Map<String, Object> producer =
                    new StreamsConfig(StreamsSettings.of(group, Path.of(""), "id")).getProducerConfigs("id");

            assertThat(producer).doesNotContainKeys("acks", "retries");
            assertThat(ClientSettings.producing(group.cluster().connection())).doesNotContainKey("acks");
            StreamsSettings.check(group);
        }
    }

    @Test
    void stateIsKeptForARecordWhoseTimeANewTopicWouldRefuse() throws Exception {
        broker.admin
                .createTopics(List.of(new NewTopic(broker.name + ".ahead", 1, (short) 1)
                        .configs(Map.of("message.timestamp.after.max.ms", Long.toString(Long.MAX_VALUE)))))
                .all()
                .get();
        broker.send("ahead", 0, System.currentTimeMillis() + Duration.ofDays(30).toMillis(), "{\"id\":1}");
        PipelineGroup group = broker.plan(
                "",
                SOURCE.replace("NAME.in", "NAME.ahead"),
                "{id: n, shuffle: never, stage: aggregate, with: {by: {id: id}, aggregates: {n: count(*)}}}");

        broker.drain(group);

        assertThat(group.latestValues(group.topics().changelog("n"))).hasSize(1);
    }

    @Test
    void anyCommitIntervalWithinTheTransactionsLimitIsTaken() {
        Map.of(
                        "commitInterval: 10s",
                        "10000",
                        "commitInterval: 30s",
                        "30000",
                        "streams: {producer.transaction.timeout.ms: 400}",
                        "200",
                        "",
                        "600")
                .forEach((settings, longest) -> {
                    PipelineGroup group = broker.plan(settings, SOURCE, SINK);

                    StreamsSettings.check(group);

                    assertThat(StreamsSettings.of(group, Path.of(""), "id"))
                            .containsEntry("commit.interval.ms", longest);
                });
    }
}
