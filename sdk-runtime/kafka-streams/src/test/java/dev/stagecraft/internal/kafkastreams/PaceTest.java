package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.core.stored.ShuffleMessage;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class PaceTest {
    private static final long MILLI = TimeUnit.MILLISECONDS.toNanos(1);

    private final Pace pace = new Pace(Set.of("shuffle"));

    @Test
    void quickMessagesShareAChunkAndSlowOnesHaveTheirOwn() {
        List<ConsumerRecord<byte[], byte[]>> quick = messages("quick", 1000, 1);
        List<ConsumerRecord<byte[], byte[]>> slow = messages("slow", 1000, 1);
        pace.note(new Chunk(quick), 10 * MILLI);
        pace.note(new Chunk(slow), 5000 * MILLI);

        assertThat(pace.chunksOf(quick, 1)).hasSize(10).flatMap(Chunk::messages).isEqualTo(quick);
        assertThat(pace.chunksOf(slow, 1))
                .hasSize(1000)
                .flatMap(Chunk::messages)
                .isEqualTo(slow);
    }

    @Test
    void aPollTakesASecondsWorthOfAShuffleAndAtLeastOneMessage() {
        List<ConsumerRecord<byte[], byte[]>> messages = messages("shuffle", 50, 100);
        pace.note(new Chunk(messages), 5000 * MILLI);

        assertThat(pace.chunksOf(messages, 1).stream()
                        .mapToInt(Chunk::endedMessages)
                        .sum())
                .isEqualTo(10);
        assertThat(pace.chunksOf(messages, 100).stream()
                        .mapToInt(Chunk::endedMessages)
                        .sum())
                .isOne();
    }

    @Test
    void aSlowMessageIsCutIntoParts() {
        List<ConsumerRecord<byte[], byte[]>> message = messages("shuffle", 1, 3);
        pace.note(new Chunk(message), 300 * MILLI);

        assertThat(pace.chunksOf(message, 1))
                .map(Chunk::part)
                .containsExactly(new Chunk.Part(0, 1, false), new Chunk.Part(1, 2, false), new Chunk.Part(2, 3, true));
    }

    private static List<ConsumerRecord<byte[], byte[]>> messages(String topic, int count, int eventsEach) {
        byte[] value = ShuffleMessage.write(Collections.nCopies(eventsEach, new byte[] {2}));
        return IntStream.range(0, count)
                .mapToObj(offset -> new ConsumerRecord<>(topic, 0, offset, new byte[0], value))
                .toList();
    }
}
