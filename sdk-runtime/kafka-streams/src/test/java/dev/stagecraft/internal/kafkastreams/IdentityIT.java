package dev.stagecraft.internal.kafkastreams;

import static dev.stagecraft.internal.kafkastreams.OnBroker.patiently;
import static dev.stagecraft.internal.kafkastreams.OnBroker.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.stagecraft.internal.core.layout.Layout;
import dev.stagecraft.internal.core.pipeline.Start;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdentityIT {
    private static final String SOURCE = "{id: in, source: kafka, with: {topic: NAME.in, spec: 'id:int'}}";
    private static final String COUNT = "{id: %s, stage: aggregate, with: {aggregates: {n: count(*)}}}";
    private static final String SINK = "{stage: write-kafka, with: {topic: NAME.out}}";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @BeforeEach
    void createTheInput() throws Exception {
        broker.create("in", 2);
        broker.sendIds(0, 10, 2);
    }

    @Test
    void aPipelineNeitherAdoptsNorDeletesTheTopicsOfOneWhoseNameItsOwnBeginsWith() {
        PipelineGroup first = broker.plan("", SOURCE, COUNT.formatted("eu-count"), SINK);
        PipelineGroup second = broker.planAs("NAME-eu", "", SOURCE, COUNT.formatted("count"));
        broker.drain(first);

        assertThat(refusalOf(() -> broker.drain(second))).contains("is the pipeline \"" + broker.name + "\"'s");
        broker.reset(second);

        broker.sendIds(10, 11, 2);
        broker.drain(first);
        assertThat(broker.output(first)).endsWith("{\"n\":11}");
    }

    @Test
    void twoThatAlreadyShareTopicsAreRefusedAndOnlyTheLastResetDeletesThem() {
        PipelineGroup first = broker.plan("", SOURCE, COUNT.formatted("eu-count"), SINK);
        PipelineGroup second = broker.planAs("NAME-eu", "", SOURCE, COUNT.formatted("count"));
        broker.drain(first);
        new LayoutTopic(second).write(Layout.of(second.plan(), Map.of("in", 2, "count", 2)));
        String shared = first.topics().changelog("eu-count");

        assertThat(refusalOf(() -> broker.drain(first))).contains("what both have stored there is mixed");
        broker.reset(second);
        assertThat(first.cluster().topics()).contains(shared);

        broker.reset(first);
        patiently().until(() -> !first.cluster().topics().contains(shared));
    }

    @Test
    void replayTopicsAreNotSharedEither() {
        String source =
                "{id: %s, source: kafka, onError: {deadLetter: NAME.dead}, with: {topic: NAME.in, spec: 'id:int'}}";
        broker.drain(broker.plan("", source.formatted("eu-in"), SINK));

        assertThat(refusalOf(() -> broker.drain(broker.planAs("NAME-eu", "", source.formatted("in"), SINK))))
                .contains("-eu-in-replay, which is the pipeline");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"count-state-changelog", "count-repartition", "in-replay", "layout", "kept-offsets", "replayed"})
    void anotherProgramsTopicIsLeftAlone(String suffix) throws Exception {
        broker.create("x-" + suffix, 1);
        broker.send("x-" + suffix, 0, 0, "theirs");
        PipelineGroup group = broker.planAs(
                "NAME.x",
                "",
                SOURCE.replace("id: in,", "id: in, onError: {deadLetter: NAME.dead},"),
                COUNT.formatted("count"));
        String theirs = broker.name + ".x-" + suffix;

        assertThat(refusalOf(() -> {
                    broker.drain(group);
                    broker.replay(group);
                }))
                .contains("needs the topic " + theirs);
        assertThat(group.offsetsAt(theirs, Start.End.LATEST).values()).containsExactly(1L);
    }

    @Test
    void stateWhoseChangelogWasDeletedIsNotSilentlyBegunAgain() throws Exception {
        PipelineGroup group = broker.plan("", SOURCE, COUNT.formatted("count"), SINK);
        broker.drain(group);
        broker.delete(group.topics().changelog("count"));
        broker.sendIds(10, 11, 2);

        assertThat(refusalOf(() -> broker.drain(group)))
                .contains("was deleted, with its state", "--discard-state count");

        broker.drain(group, "count");
        broker.drain(group);
        assertThat(broker.output(group)).hasSize(11).contains("{\"n\":10}").containsOnlyOnce("{\"n\":2}");
    }

    @Test
    void aPipelineWithOtherTopicsDoesNotJoinARunningOneOfItsName() throws Exception {
        broker.create("other", 2);
        PipelineGroup group = broker.plan("", SOURCE, SINK);
        broker.start(group);

        for (PipelineGroup other : List.of(
                broker.plan("", SOURCE, SINK.replace(".out", ".elsewhere")),
                broker.plan("", SOURCE.replace("NAME.in", "NAME.other"), SINK),
                broker.plan(
                        "||db: {url: 'jdbc:h2:mem:identity'}",
                        SOURCE,
                        "{stage: write-jdbc, with: {connection: db, table: t, primaryKey: [id], createTable: true}}",
                        SINK))) {
            assertThat(refusalOf(new RunningCopies(other)::requireNoStranger)).contains("reads or writes other topics");
        }
        assertThat(refusalOf(() -> broker.drain(broker.plan("", SOURCE, SINK.replace(".out", ".elsewhere")))))
                .contains("is running on 127.0.0.1");
        assertThatCode(new RunningCopies(broker.plan("", SOURCE, "{stage: hooks}", SINK))::requireNoStranger)
                .doesNotThrowAnyException();
        assertThat(broker.output(group)).hasSize(10);
    }
}
