package dev.stagecraft.internal.kafkastreams;

import static dev.stagecraft.internal.kafkastreams.OnBroker.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.core.layout.Layout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RemovalIT {
    private static final String SOURCE =
            "{id: in, source: kafka, onError: {deadLetter: NAME.dead}, with: {topic: NAME.in, spec: 'id:int'}}";
    private static final String COUNT = "{id: %s, stage: aggregate, with: {aggregates: {n: count(*)}}}";
    private static final String SINK = "{stage: write-kafka, with: {topic: NAME.out}}";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    private final Path stateDir = OnBroker.newFolder();

    @BeforeEach
    void createTheInput() throws Exception {
        broker.create("in", 1);
        broker.sendIds(0, 3, 1);
    }

    @Test
    void allThatAStoppedPipelineOwnsGoesAndItsNameStartsAfresh() throws Exception {
        PipelineGroup group = broker.plan("", SOURCE, COUNT.formatted("count"), SINK);
        broker.start(group, RunOptions.in(stateDir));
        patiently().until(() -> broker.output(group).size() == 3);
        assertThatThrownBy(() -> removalOf(group)).hasMessageContaining("is running; stop them all");
        broker.stop();
        broker.replay(group);
        Path users = Files.writeString(stateDir.resolve(broker.name).resolve("notes.txt"), "mine");

        Removal removal = removalOf(group);
        assertThat(removal.changes()).hasSize(9);
        removal.apply();

        awaitTopics(group, ".in", ".out", ".dead");
        assertThat(group.exists()).isFalse();
        assertThat(users.getParent().toFile().list()).containsExactly("notes.txt");
        assertThat(removalOf(group).changes()).isEmpty();
        broker.drain(broker.plan("", SOURCE, COUNT.formatted("count"), SINK), RunOptions.in(stateDir));
        assertThat(broker.output(group)).hasSize(6).endsWith("{\"n\":3}");
    }

    @Test
    void pipelinesWhoseNamesOverlapDoNotHurtEachOther() {
        PipelineGroup shorter = broker.plan("", SOURCE, COUNT.formatted("b-count"), SINK);
        PipelineGroup longer = broker.planAs("NAME-b", "", SOURCE, COUNT.formatted("count"), SINK);
        broker.drain(longer);
        List<String> ofLonger = removalOf(longer).changes();
        new LayoutTopic(shorter).write(Layout.of(shorter.plan(), Map.of("in", 1, "b-count", 1)));

        Removal removal = removalOf(shorter);
        assertThat(removal.changes())
                .containsExactly("delete the topic " + shorter.topics().layout());
        assertThat(removal.leftovers()).anyMatch(line -> line.contains("-b-count-state-changelog, which may be"));
        removal.apply();

        patiently()
                .until(() ->
                        !shorter.cluster().topics().contains(shorter.topics().layout()));
        assertThat(removalOf(longer).changes()).hasSize(7).isEqualTo(ofLonger);
    }

    @Test
    void whatOnlyHasANameOfThePipelineStays() throws Exception {
        List<String> theirs = List.of(
                "count-state-changelog", "count-repartition", "in-replay", "layout", "kept-offsets", "replayed");
        for (String suffix : theirs) {
            broker.create("x-" + suffix, 1);
        }
        theirs.subList(0, 5).forEach(suffix -> broker.send("x-" + suffix, 0, 0, "theirs"));
        broker.create("other", 1);
        broker.flush();
        PipelineGroup group = broker.planAs("NAME.x", "", SOURCE, COUNT.formatted("count"));
        group.commit(Map.of(new TopicPartition(broker.name + ".other", 0), new OffsetAndMetadata(0)));

        Removal removal = removalOf(group);

        assertThat(removal.changes()).isEmpty();
        assertThat(removal.leftovers())
                .filteredOn(line -> line.contains("somebody else's"))
                .hasSize(7);
    }

    @Test
    void aRemovalThatWasCutShortIsFinishedWithoutTheInputAndSparesATopicThatWasMadeAnew() throws Exception {
        PipelineGroup group = broker.plan("", SOURCE, COUNT.formatted("count"), SINK);
        broker.drain(group, RunOptions.in(stateDir));
        Removal shownEarlier = removalOf(group);
        broker.expireOffsets();
        LayoutTopic layout = new LayoutTopic(group);
        layout.write(layout.read().layout().duringReset());
        broker.delete(group.topics().keptOffsets());
        broker.delete(group.topics().shuffle("count"));
        broker.delete(broker.name + ".in");
        group.create(group.topics().shuffle("count"), 1, Map.of());
        patiently().until(() -> group.cluster().topics().contains(group.topics().shuffle("count")));

        assertThatThrownBy(shownEarlier::apply).hasMessageContaining("has changed since it was shown");
        removalOf(group).apply();

        awaitTopics(group, ".out", ".dead", "-count-repartition");
        assertThat(stateDir.resolve(broker.name)).doesNotExist();
    }

    private Removal removalOf(PipelineGroup group) {
        return new Removal(group.definition(), group.cluster(), stateDir);
    }

    private void awaitTopics(PipelineGroup group, String... suffixes) {
        patiently()
                .untilAsserted(() -> assertThat(group.cluster().topics().stream()
                                .filter(topic -> topic.startsWith(broker.name))
                                .map(topic -> topic.substring(broker.name.length())))
                        .containsExactlyInAnyOrder(suffixes));
    }
}
