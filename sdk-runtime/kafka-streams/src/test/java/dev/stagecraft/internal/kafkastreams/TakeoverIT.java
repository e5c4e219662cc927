package dev.stagecraft.internal.kafkastreams;

import static dev.stagecraft.internal.kafkastreams.OnBroker.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.core.layout.Layout;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TakeoverIT {
    private static final String SOURCE = "{id: in, source: kafka, with: {topic: NAME.in, spec: 'a:int, b:int'}}";
    private static final String BY_A = "{id: once, stage: deduplicate, with: {by: a}}";
    private static final String BY_B = "{id: once, stage: deduplicate, with: {by: b}}";
    private static final String WINDOW = "{id: count, stage: aggregate, with: {window: 1m, aggregates: {n: count(*)}}}";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @BeforeEach
    void createTheInput() throws Exception {
        broker.create("in", 2);
    }

    @Test
    void lookingWritesNothingAndAShuffleKeepsItsPartitions() {
        PipelineGroup first = broker.plan("shufflePartitions: 3", SOURCE, BY_A);
        Takeover takeover = new Takeover(first, Set.of(), Set.of());
        assertThat(first.cluster().topics()).doesNotContain(first.topics().layout());

        String fingerprint = takeover.complete();
        Takeover next = new Takeover(broker.plan("shufflePartitions: 5", SOURCE, BY_A), Set.of(), Set.of());

        assertThat(next.partitions()).isEqualTo(Map.of("in", 2, "once", 3));
        assertThat(next.complete()).isEqualTo(fingerprint);
    }

    @Test
    void stateThatDoesNotFitIsRefusedUntilItMayBeDiscarded() {
        PipelineGroup first = broker.plan("", SOURCE, BY_A);
        broker.send("in", 0, 0, "{\"a\":1}");
        broker.drain(first);
        String before = new Takeover(first, Set.of(), Set.of()).complete();
        PipelineGroup edited = broker.plan("", SOURCE, BY_B);

        assertThatThrownBy(() -> new Takeover(edited, Set.of("other"), Set.of()))
                .hasMessageContaining("it was kept by [`a`] and would now be by [`b`]");
        assertThat(new Takeover(edited, Set.of("once"), Set.of()).complete()).isNotEqualTo(before);

        patiently()
                .until(() -> !edited.cluster().topics().contains(edited.topics().changelog("once")));
        assertThat(edited.committed()).containsEntry(new TopicPartition(broker.name + ".in", 0), 1L);
    }

    @Test
    void aStepThatHasStoredNothingMayChangeFreely() {
        String before = new Takeover(broker.plan("", SOURCE, BY_A), Set.of(), Set.of()).complete();

        assertThat(new Takeover(broker.plan("", SOURCE, BY_B), Set.of(), Set.of()).complete())
                .isNotEqualTo(before);
    }

    @Test
    void aCopyThatSendsWatermarksDoesNotJoinOneThatKnowsNone() {
        PipelineGroup group = broker.plan("", SOURCE, WINDOW);
        broker.start(group);
        LayoutTopic topic = new LayoutTopic(group);
        Layout layout = topic.read().layout();
        List<String> without = layout.chains().stream()
                .map(chain -> chain.replace(" with watermarks", ""))
                .toList();
        topic.write(new Layout(layout.format(), layout.generation(), false, without, layout.steps(), Map.of()));

        assertThatThrownBy(() -> new Takeover(group, Set.of(), Set.of()).complete())
                .hasMessageContaining("stop them all");
        broker.stop();
        new Takeover(group, Set.of(), Set.of()).complete();

        assertThat(topic.read().layout()).isEqualTo(layout);
    }

    @Test
    void aResetThatWasCutShortIsRefused() {
        PipelineGroup group = broker.plan("", SOURCE, BY_A);
        new LayoutTopic(group).write(Layout.NONE.duringReset());

        assertThatThrownBy(() -> new Takeover(group, Set.of(), Set.of()))
                .hasMessageContaining("run stagecraft reset again");
    }
}
