package dev.stagecraft.internal.kafkastreams;

import static dev.stagecraft.internal.kafkastreams.OnBroker.patiently;
import static dev.stagecraft.internal.kafkastreams.OnBroker.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PositionsIT {
    private static final String SOURCE = "{id: in, source: kafka, with: {topic: NAME.in, spec: 'id:int'}}";
    private static final String COUNT = "{id: count, stage: aggregate, with: {aggregates: {n: count(*)}}}";
    private static final String SINK = "{stage: write-kafka, with: {topic: NAME.out, key: \"'all'\"}}";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    private final String in = broker.name + ".in";

    @BeforeEach
    void createTheInput() throws Exception {
        broker.create("in", 2);
    }

    @Test
    void aCountGoesOnWhereItWasAfterKafkaHasDroppedItsOffsets() throws Exception {
        PipelineGroup group = broker.plan("", SOURCE, COUNT, SINK);
        broker.sendIds(0, 10, 2);
        broker.drain(group);
        broker.expireOffsets();
        broker.sendIds(10, 15, 2);

        broker.drain(group);

        assertThat(broker.output(group)).hasSize(15).endsWith("{\"n\":15}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exactly-once", "at-least-once"})
    void aLateStartSkipsNothingThatCameWhileTheOffsetsWereGone(String guarantee) throws Exception {
        PipelineGroup group = broker.plan("start: latest, guarantee: " + guarantee, SOURCE, SINK);
        broker.sendIds(0, 4, 2);
        broker.drain(group);
        // The second partition stays at the position that it began with.
        broker.sendIds(4, 5, 2);
        broker.drain(group);
        broker.expireOffsets();
        broker.sendIds(5, 8, 2);

        broker.drain(group);

        assertThat(broker.output(group)).containsExactlyInAnyOrderElementsOf(ids(4, 8));
    }

    @ParameterizedTest
    @CsvSource({"15, 15", "5, 25"})
    void offsetsThatOthersHaveSetAreKeptToo(long offset, int outputs) throws Exception {
        PipelineGroup group = broker.plan("", SOURCE, SINK);
        broker.sendIds(0, 10, 1);
        broker.drain(group);
        broker.sendIds(10, 20, 1);
        group.commit(Map.of(new TopicPartition(in, 0), new OffsetAndMetadata(offset)));
        new Positions(group, List.of()).settle();
        broker.expireOffsets();
        broker.drain(group);
        assertThat(broker.output(group)).hasSize(outputs);
    }

    @Test
    void aPatternPassesOverKeptOffsetsAndItsTopicsComeAndGoBesideARunningCopy() throws Exception {
        PipelineGroup group =
                broker.plan("", SOURCE.replace("topic: NAME.in", "topicPattern: 'NAME([.]in|-k).*'"), SINK);
        broker.sendIds(0, 2, 2);
        OnBroker.Copy copy = broker.start(group);
        broker.create("in2", 1);
        new Positions(group, List.of()).settle();
        new Positions(group, List.of()).settle();
        assertThat(group.sourceTopics()).containsExactly(in, in + "2");
        assertThat(copy.run()).isNotDone();
        broker.stop();
        broker.delete(in + "2");
        broker.drain(group);
        assertThat(new KeptOffsets(group).read().keySet())
                .extracting(TopicPartition::topic)
                .containsOnly(in);
    }

    @Test
    void aReplayedLetterIsNotDeliveredAgainAfterAnExpiryOrAReset() throws Exception {
        String source =
                "{id: in, source: kafka, onError: {deadLetter: NAME.dead}, with: {topic: NAME.in, spec: 'id:%s'}}";
        broker.send("in", 1, 0, "{\"id\":3000000000}");
        broker.drain(broker.plan("", source.formatted("int"), SINK));
        PipelineGroup fixed = broker.plan("", source.formatted("long"), SINK);
        assertThat(broker.replay(fixed)).isOne();
        broker.drain(fixed);

        broker.expireOffsets();
        broker.drain(fixed);
        assertThat(broker.output(fixed)).hasSize(1);

        broker.expireOffsets();
        broker.delete(fixed.topics().keptOffsets());
        assertThat(refusalOf(() -> broker.drain(fixed))).contains("has run before", "-in-replay");
        broker.reset(fixed);
        broker.drain(fixed);
        assertThat(broker.output(fixed))
                .as("once more from the input, and not from the letter")
                .hasSize(2);
    }

    @Test
    void stateWithoutAnyPositionIsRefusedUntilAReset() throws Exception {
        PipelineGroup group = broker.plan("", SOURCE, COUNT, SINK);
        broker.sendIds(0, 10, 2);
        broker.drain(group);
        broker.expireOffsets();
        broker.delete(group.topics().keptOffsets());

        assertThat(refusalOf(() -> Preparation.check(group))).contains("has run before", "stagecraft reset");
        assertThat(refusalOf(() -> broker.drainAcceptingGaps(group))).contains("has run before");

        broker.reset(group);
        broker.drain(group);
        assertThat(broker.output(group)).hasSize(20).endsWith("{\"n\":10}");
    }

    @Test
    void aPipelineThatMayCreateNoTopicKnowsOfItsEarlierRunByItsFolder() throws Exception {
        broker.create("out", 1);
        PipelineGroup group = broker.plan("createTopics: false", SOURCE, SINK);
        RunOptions options = RunOptions.in(OnBroker.newFolder());
        broker.sendIds(0, 2, 2);
        broker.drain(group, options);
        broker.expireOffsets();

        assertThat(group.cluster().topics()).doesNotContain(group.topics().keptOffsets());
        assertThat(refusalOf(() -> broker.drain(group, options))).contains("it has a state folder");
    }

    @Test
    void inputThatRetentionHasTakenStopsTheStartUntilTheGapIsAccepted() throws Exception {
        PipelineGroup group = broker.plan("", SOURCE, SINK);
        broker.sendIds(0, 10, 1);
        broker.drain(group);
        broker.sendIds(10, 100, 1);
        broker.deleteBefore("in", 0, 90);
        // This one has never given a record.
        broker.send("in", 1, 0, "{\"id\":100}");
        broker.deleteBefore("in", 1, 1);

        assertThat(refusalOf(() -> broker.drain(group)))
                .contains(
                        in + ", partition 0: the 80 offsets from 10 to 89",
                        "partition 1: the 1 offsets",
                        "--accept-gap");

        broker.drainAcceptingGaps(group);
        broker.drain(group);
        assertThat(broker.output(group)).hasSize(20).containsAll(ids(0, 10)).containsAll(ids(90, 100));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void retentionThatOvertakesARunStopsItUnlessGapsAreAccepted(boolean accepted) throws Exception {
        // A fetch that is under way gets no more than one batch of messages.
        PipelineGroup group = broker.plan("streams: {max.partition.fetch.bytes: 1}", SOURCE, "{stage: hooks}", SINK);
        OnBroker.Copy copy = broker.start(group, new RunOptions(OnBroker.newFolder(), Set.of(), Set.of(), accepted));
        CompletableFuture<Void> pause = pauseAtTheFlushOf(0);
        broker.sendIds(1, 2, 1);
        broker.sendIds(2, 100, 1);
        broker.deleteBefore("in", 0, 90);
        pause.complete(null);

        if (accepted) {
            patiently().until(() -> broker.output(group).containsAll(ids(90, 100)));
            assertThat(broker.output(group)).doesNotContainAnyElementsOf(ids(2, 90));
        } else {
            assertThat(copy.failure().kind()).isEqualTo(Failure.Kind.CONFIGURATION);
            assertThat(copy.failure()).hasMessageContaining("to 89 were deleted before the pipeline read them");
            assertThat(broker.output(group)).doesNotContainAnyElementsOf(ids(90, 100));
        }
    }

    @Test
    void aTopicThatWasMadeAgainIsReadWholeOnceTheGapIsAccepted() throws Exception {
        PipelineGroup group = broker.plan("start: latest", SOURCE, SINK);
        broker.drain(group);
        broker.sendIds(0, 100, 1);
        broker.drain(group);
        broker.delete(in);
        broker.create("in", 2);
        broker.sendIds(100, 250, 1);

        assertThat(refusalOf(() -> broker.drain(group))).contains("deleted and made again", "from offset 100 on");

        broker.drainAcceptingGaps(group);
        assertThat(broker.output(group)).containsExactlyElementsOf(ids(0, 250));
    }

    @Test
    void aRunDoesNotGoOnAtItsOldOffsetInATopicThatWasMadeAgain() throws Exception {
        PipelineGroup group = broker.plan("", SOURCE, "{stage: hooks}", SINK);
        broker.sendIds(0, 99, 1);
        OnBroker.Copy copy = broker.start(group);
        patiently().until(() -> broker.output(group).size() == 99);
        CompletableFuture<Void> pause = pauseAtTheFlushOf(99);
        broker.delete(in);
        broker.create("in", 2);
        broker.sendIds(100, 250, 1);
        patiently().until(() -> copy.host().phase() != RunPhase.RUNNING);
        pause.complete(null);

        assertThat(copy.failure()).hasMessageContaining(in + " was deleted");
        broker.drainAcceptingGaps(group);
        assertThat(broker.output(group)).containsOnlyOnceElementsOf(ids(100, 250));
    }

    @Test
    void localFilesOlderThanTheDeletionsInTheirTopicAreNotCaughtUp() throws Exception {
        PipelineGroup group = broker.plan("", SOURCE, COUNT, SINK);
        RunOptions options = RunOptions.in(OnBroker.newFolder());
        broker.sendIds(0, 3, 2);
        broker.drain(group, options);
        Path identity;
        try (Stream<Path> files = Files.walk(options.stateDir())) {
            identity =
                    files.filter(file -> file.endsWith("identity")).findFirst().orElseThrow();
        }
        Path witness = Files.createFile(identity.resolveSibling("witness"));
        broker.drain(group, options);
        assertThat(witness).exists();

        Files.setLastModifiedTime(identity, FileTime.from(Instant.now().minus(Duration.ofHours(25))));
        broker.sendIds(3, 4, 2);
        broker.drain(group, options);

        assertThat(witness).doesNotExist();
        assertThat(broker.output(group)).endsWith("{\"n\":4}");
    }

    /** Sends one record, and holds the thread that has processed it until the result is completed. */
    private CompletableFuture<Void> pauseAtTheFlushOf(int id) {
        CompletableFuture<Void> paused = new CompletableFuture<>();
        CompletableFuture<Void> resumed = new CompletableFuture<>();
        OnBroker.Hooks.onCall = call -> {
            if (call.equals("flush") && paused.complete(null)) {
                resumed.join();
            }
        };
        broker.sendIds(id, id + 1, 1);
        paused.join();
        return resumed;
    }

    private static List<String> ids(int from, int until) {
        return IntStream.range(from, until).mapToObj("{\"id\":%s}"::formatted).toList();
    }

    @Test
    void consumerThatAskedBeforeTheFirstCommitGoesOnFromItButOneWhoseOffsetIsGoneStops() throws Exception {
        broker.create("late", 1);
        PipelineGroup group =
                broker.plan("", "{source: kafka, with: {topic: NAME.late, spec: 'id:int'}}", "{stage: print}");
        PositionGuard guard = new PositionGuard(
                new PipelineRuntime(group.plan(), Clock.systemUTC(), null),
                group,
                new TopicWatch(group, Map.of(), Map.of()),
                null,
                false);
        List<TopicPartition> partitions = group.partitionsOf(broker.name + ".late");
        assertThat(guard.committedAfterAll(partitions)).isEmpty();

        group.commit(Map.of(partitions.get(0), new OffsetAndMetadata(0)));
        guard.noteCommitted(Set.copyOf(partitions));
        assertThat(guard.committedAfterAll(partitions)).containsOnlyKeys(partitions);

        broker.expireOffsets();
        assertThatThrownBy(() -> guard.committedAfterAll(partitions)).hasMessageContaining("has lost its offset");
    }
}
