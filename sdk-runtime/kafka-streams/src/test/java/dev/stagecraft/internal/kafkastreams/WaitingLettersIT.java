package dev.stagecraft.internal.kafkastreams;

import static dev.stagecraft.internal.kafkastreams.OnBroker.refusalOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.Header;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WaitingLettersIT {
    private static final String SOURCE =
            "{id: in, source: kafka, onError: {deadLetter: NAME.dead}, with: {topic: NAME.in, spec: 'id:%s'}}";
    private static final String SINK = "{stage: write-kafka, with: {topic: NAME.out}}";

    @RegisterExtension
    final OnBroker broker = new OnBroker();

    @BeforeEach
    void createTheTopics() throws Exception {
        broker.create("in", 1);
        broker.create("dead", 1);
    }

    @Test
    void queryStandsForItsStepsAndACauseThatNoLetterHasIsRefused() {
        broker.send("in", 0, 0, "{\"id\":0}");
        PipelineGroup group = broker.plan(
                "",
                SOURCE.formatted("int"),
                "{id: q, onError: {deadLetter: NAME.dead}, sql: 'SELECT id FROM `in` WHERE 1 / id > 0'}",
                SINK);
        broker.drain(group);

        assertThat(waiting(group))
                .extracting(WaitingLetter::step)
                .singleElement()
                .asString()
                .startsWith("q--");
        assertThat(refusalOf(() -> broker.replay(group, new LetterChoice(Set.of(), Set.of("deadbeef"), Set.of()))))
                .contains("waits with the cause deadbeef");
        assertThat(new WaitingLetters(group, inStep("q")).dismiss()).isOne();
    }

    @Test
    void chosenLettersAreSettledOnceAndTheOthersStayWaiting() {
        Stream.of("\"a\"", "3000000001", "0", "\"b\"", "3000000002", "3000000003")
                .forEach(id -> broker.send("in", 0, 0, "{\"id\":" + id + "}"));
        String filter = "{id: positive, stage: filter, onError: {deadLetter: NAME.dead}, with: {where: '%s'}}";
        broker.drain(broker.plan("", SOURCE.formatted("int"), filter.formatted("1 / id > 0"), SINK));
        PipelineGroup fixed = broker.plan("", SOURCE.formatted("long"), filter.formatted("id >= 0"), SINK);
        List<WaitingLetter> all = waiting(fixed);
        assertThat(all).extracting(WaitingLetter::step).containsExactly("in", "in", "positive", "in", "in", "in");

        assertThat(new WaitingLetters(fixed, at(all.get(4))).dismiss()).isOne();
        assertThat(broker.replay(
                        fixed, new LetterChoice(Set.of(), Set.of(all.get(1).cause()), Set.of())))
                .isEqualTo(2);
        assertThat(offsetsWaiting(fixed)).containsExactly(0L, 2L, 3L);
        assertThat(refusalOf(() -> broker.replay(fixed, at(all.get(4)))))
                .contains("no dead letter of this pipeline waits at");
        assertThat(refusalOf(() -> broker.replay(fixed, inStep("positve")))).contains("did you mean \"positive\"");
        assertThat(broker.replay(fixed, inStep("positive"))).isOne();
        assertThat(broker.replay(fixed, LetterChoice.ALL, all.get(0).position().address()))
                .isOne();
        assertThat(waiting(fixed)).isEmpty();
        assertThat(fixed.latestValues(fixed.topics().replayed())).hasSize(1);

        broker.drain(fixed);
        assertThat(broker.output(fixed)).containsExactly("{\"id\":3000000001}", "{\"id\":3000000003}", "{\"id\":0}");
        assertThat(offsetsWaiting(fixed)).containsExactly(3L);
    }

    @Test
    void whatTheFirstReleaseReplayedDoesNotWait() {
        PipelineGroup group = withLetters(5);
        String dead = broker.name + ".dead";
        group.create(group.topics().replayed(), 1, LayoutTopic.COMPACTED);
        byte[] key = (dead + ":" + group.describe(dead).topicId() + ":0").getBytes(UTF_8);
        group.send(List.of(
                new Message(group.topics().replayed(), key, new byte[] {'3'}, List.of(), System.currentTimeMillis())));

        assertThat(offsetsWaiting(group)).containsExactly(3L, 4L);
    }

    @Test
    void aCrashLeavesWaitingAllThatWasNotCommitted() {
        PipelineGroup group = withLetters(3000);
        WaitingLetters odd = new WaitingLetters(group, inStep("odd"));

        assertThatThrownBy(() -> odd.settle((letter, transactions) -> {
                    transactions.send(copyOf(letter, group));
                    if (letter.position().offset() > 1500) {
                        throw new IllegalStateException("crash");
                    }
                }))
                .hasMessage("crash");

        assertThat(waiting(group)).hasSize(3000 - 512);
        assertThat(broker.replay(group, inStep("odd"))).isEqualTo(1500 - 512);
        assertThat(waiting(group))
                .hasSize(1500)
                .allMatch(letter -> letter.step().equals("even"));
        assertThat(queued(group)).hasSize(1500).doesNotHaveDuplicates();
    }

    @Test
    void ofTwoOperatorsAtOnceTheLaterStopsTheEarlier() {
        PipelineGroup group = withLetters(6);
        WaitingLetters first = new WaitingLetters(group, LetterChoice.ALL);

        assertThatThrownBy(() -> first.settle((letter, transactions) -> {
                    transactions.send(copyOf(letter, group));
                    if (letter.position().offset() == 3) {
                        assertThat(broker.replay(group, inStep("odd"))).isEqualTo(3);
                    }
                }))
                .isInstanceOf(TransientException.class);

        assertThat(offsetsWaiting(group)).containsExactly(0L, 2L, 4L);
        assertThat(queued(group)).containsExactly("{\"id\":1}", "{\"id\":3}", "{\"id\":5}");
    }

    @Test
    void aLetterThatArrivesAfterTheListWasShownIsNotDismissed() {
        PipelineGroup group = withLetters(2);
        WaitingLetters shown = new WaitingLetters(group, LetterChoice.ALL);
        group.send(List.of(letter(2, broker.name), letter(3, "another")));

        assertThat(shown.dismiss()).isEqualTo(2);
        assertThat(offsetsWaiting(group)).containsExactly(2L);
    }

    @Test
    void aLetterThatCannotBeReadStopsAReplayAndCanBeDismissed() {
        PipelineGroup group = withLetters(2);
        group.send(List.of(
                new Message(
                        broker.name + ".dead",
                        null,
                        null,
                        List.of(Header.ofText("stagecraft.step", "in")),
                        System.currentTimeMillis()),
                letter(3, broker.name)));

        assertThat(refusalOf(() -> broker.replay(group))).contains("lacks the header", "2 before it are queued");
        assertThat(waiting(group)).extracting(WaitingLetter::step).containsExactly("?", "odd");
        assertThat(new WaitingLetters(group, inStep("?")).dismiss()).isOne();
        assertThat(broker.replay(group)).isOne();
    }

    @Test
    void theRowOfADismissedChangeStaysOutOfItsTableUntilItsNextChange() {
        PipelineGroup group = broker.plan(
                "",
                "{id: in, source: kafka, onError: {deadLetter: NAME.dead},"
                        + " with: {topic: NAME.in, as: table, keyFormat: text, spec: 'n:int'}}",
                "{id: total, stage: aggregate, with: {aggregates: {n: sum(n)}}}",
                SINK);
        group.send(List.of(row("a", "1"), row("b", "10"), row("a", "\"bad\"")));
        broker.drain(group);

        assertThat(new WaitingLetters(group, LetterChoice.ALL).dismiss()).isOne();
        assertThat(broker.output(group)).endsWith("{\"n\":10}");
        group.send(List.of(row("a", "2")));
        broker.drain(group);
        assertThat(broker.output(group)).endsWith("{\"n\":12}");
    }

    private Message row(String key, String n) {
        byte[] value = ("{\"n\":" + n + "}").getBytes(UTF_8);
        return new Message(broker.name + ".in", key.getBytes(UTF_8), value, List.of(), System.currentTimeMillis());
    }

    /** They have failed in the steps "even" and "odd" by turns. */
    private PipelineGroup withLetters(int count) {
        PipelineGroup group = broker.plan("", SOURCE.formatted("int"), SINK);
        broker.replay(group);
        group.send(IntStream.range(0, count)
                .mapToObj(id -> letter(id, broker.name))
                .toList());
        return group;
    }

    private Message letter(int id, String pipeline) {
        String in = broker.name + ".in";
        return new Letter(
                        new Message(in, null, ("{\"id\":" + id + "}").getBytes(UTF_8), List.of(), 0),
                        pipeline,
                        id % 2 == 0 ? "even" : "odd",
                        "refused",
                        new RecordPosition(in, 0, id, 0, false),
                        Letter.RECORD)
                .toMessage(broker.name + ".dead", System.currentTimeMillis());
    }

    private static ProducerRecord<byte[], byte[]> copyOf(WaitingLetter letter, PipelineGroup group) {
        Message message = letter.message();
        return new ProducerRecord<>(
                group.topics().replay("in"),
                0,
                message.key(),
                message.value(),
                KafkaMessages.toKafka(message.headers()));
    }

    private static List<String> queued(PipelineGroup group) {
        List<String> values = new ArrayList<>();
        String topic = group.topics().replay("in");
        try (TopicReader reader = new TopicReader(group.cluster().connection())) {
            reader.readBetween(
                    group.offsetsAt(topic, Start.End.EARLIEST),
                    group.offsetsAt(topic, Start.End.LATEST),
                    received -> values.add(new String(received.message().value(), UTF_8)));
        }
        return values;
    }

    private static LetterChoice at(WaitingLetter letter) {
        return new LetterChoice(Set.of(), Set.of(), Set.of(letter.position().address()));
    }

    private static LetterChoice inStep(String step) {
        return new LetterChoice(Set.of(step), Set.of(), Set.of());
    }

    private static List<WaitingLetter> waiting(PipelineGroup group) {
        List<WaitingLetter> letters = new ArrayList<>();
        new WaitingLetters(group, LetterChoice.ALL).forEach(letters::add);
        return letters;
    }

    /** Of the failed records, in the source. */
    private static List<Long> offsetsWaiting(PipelineGroup group) {
        return waiting(group).stream()
                .map(waiting -> waiting.letter().position().offset())
                .toList();
    }
}
