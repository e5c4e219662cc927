package dev.stagecraft.internal.cli;

import static dev.stagecraft.internal.cli.support.Topics.answer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.connections.TopicExcerpt;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class TailIT {
    private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void theLastMessagesAreTheNewestCommittedOnesOfAllPartitions() {
        String topic = stagecraft.topics().create("last", 3);
        try (KafkaProducer<byte[], byte[]> producer =
                stagecraft.topics().newProducer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            IntStream.range(0, 6).forEach(i -> answer(producer.send(message(topic, i % 2, i, "m" + i))));
            producer.commitTransaction();
            producer.beginTransaction();
            IntStream.range(0, 1500)
                    .mapToObj(i -> producer.send(message(topic, 1, 9, "aborted")))
                    .toList()
                    .forEach(Topics::answer);
            producer.abortTransaction();
        }
        Predicate<Message> any = message -> true;
        Predicate<Message> early =
                message -> message.timestamp() < NOON.plusSeconds(3).toEpochMilli();

        assertThat(read(new TopicExcerpt(topic, null, Start.End.EARLIEST, null, 3, any)))
                .containsExactly("m3", "m4", "m5");
        assertThat(read(new TopicExcerpt(topic, 1, Start.End.EARLIEST, null, 9, any)))
                .containsExactly("m1", "m3", "m5");
        assertThat(read(new TopicExcerpt(topic, null, Start.End.EARLIEST, null, 2, early)))
                .containsExactly("m1", "m2");
        assertThat(read(new TopicExcerpt(topic, null, Start.parse("2026-03-02 12:00:04"), null, null, any)))
                .containsExactlyInAnyOrder("m4", "m5");
        assertThat(read(new TopicExcerpt(topic, 0, Start.End.EARLIEST, 1L, null, any)))
                .containsExactly("m2", "m4");
        assertThatThrownBy(() -> read(new TopicExcerpt(topic, null, Start.End.EARLIEST, 1L, null, any)))
                .hasMessageContaining("--offset needs --partition");
        assertThatThrownBy(() -> read(new TopicExcerpt(topic, 0, Start.End.EARLIEST, 99L, null, any)))
                .hasMessageContaining("has no 99");
        assertThatThrownBy(() -> read(new TopicExcerpt(topic, 3, Start.End.EARLIEST, null, null, any)))
                .hasMessageContaining("has the partitions 0 to 2");
    }

    @Test
    void aNegativeLimitIsRefused() {
        String brokers = stagecraft.sandbox().kafka().bootstrapServers();

        assertThat(stagecraft
                        .run("tail", "any", "--bootstrap-server", brokers, "-n", -1)
                        .expectStatus(2)
                        .err())
                .contains("--max-messages: expected 0 or more, found -1");
    }

    @Test
    void oneIntKeyIsFollowedFromItsLastMessageAndCannotControlTheTerminal() {
        Topics topics = stagecraft.topics();
        String topic = topics.create("keys");
        topics.send(List.of(message(topic, 0, 7, "old"), message(topic, 0, 7, "new"), message(topic, 0, 8, "other")));
        String brokers = stagecraft.sandbox().kafka().bootstrapServers();

        RunningCommand tail = stagecraft.start(
                "tail",
                topic,
                "--bootstrap-server",
                brokers,
                "--from",
                "2026-03-02",
                "--key",
                7,
                "--key-format",
                "int",
                "--format",
                "text",
                "--last",
                1,
                "-f",
                "-n",
                2);
        tail.awaitLine("\"offset\":1");
        topics.send(List.of(message(topic, 0, 8, "other"), message(topic, 0, 7, (char) 0x9b + "2J")));

        assertThat(tail.awaitExit().expectSuccess().out()).isEqualTo("""
                {"partition":0,"offset":1,"timestamp":"2026-03-02T12:00:07Z","key":7,"value":"new"}
                {"partition":0,"offset":4,"timestamp":"2026-03-02T12:00:07Z","key":7,"value":"\\u009b2J"}
                """);
        assertThat(stagecraft
                        .run("tail", topic, "--bootstrap-server", brokers, "--key", 7)
                        .expectSuccess()
                        .err())
                .contains("--key-format int");
    }

    /** The number is its key, and its time in seconds after noon. */
    private static ProducerRecord<byte[], byte[]> message(String topic, int partition, int number, String value) {
        byte[] key = ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
        return new ProducerRecord<>(
                topic, partition, NOON.plusSeconds(number).toEpochMilli(), key, value.getBytes(UTF_8));
    }

    private List<String> read(TopicExcerpt excerpt) {
        List<String> values = new ArrayList<>();
        KafkaConnection connection = new KafkaConnection(
                "kafka",
                Map.of("bootstrap.servers", stagecraft.sandbox().kafka().bootstrapServers()));
        excerpt.read(
                connection,
                false,
                () -> true,
                received -> values.add(new String(received.message().value(), UTF_8)));
        return values;
    }
}
