package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.TaskNotes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;

/** Reads the offsets that an earlier release kept. They count only on their own cluster, which no test can start again. */
class StoredOffsetsTest {
    private static final Path FIXTURE = Path.of("src/test/resources/stored/format-2/kept-offsets.txt");
    private static final String CLUSTER = "p5c9LzMkRpO45FWf6vWGNA";
    private static final String SOURCE_ID = "Il_iFjwXTCCD6HxtecXWgw";
    private static final TopicPartition SOURCE = new TopicPartition("kept.in", 0);
    private static final TopicPartition FIRST_SHUFFLE = new TopicPartition("kept-once-repartition", 0);
    private static final TopicPartition SECOND_SHUFFLE = new TopicPartition("kept-hourly-repartition", 0);
    private static final int ALL = Integer.MAX_VALUE;

    @Test
    void offsetOfTheStartCountsUntilACommitPassesIt() throws IOException {
        assertThat(keptAfter(1, CLUSTER)).containsOnlyKeys(SOURCE);
        assertThat(keptAfter(1, CLUSTER).get(SOURCE).offset()).isZero();

        Map<TopicPartition, Long> last = new HashMap<>();
        keptAfter(ALL, CLUSTER).forEach((partition, kept) -> last.put(partition, kept.offset()));
        assertThat(last).isEqualTo(Map.of(SOURCE, 60L, FIRST_SHUFFLE, 6L, SECOND_SHUFFLE, 42L));
    }

    @Test
    void offsetsOfAnotherClusterAreLeftOut() throws IOException {
        assertThat(keptAfter(ALL, "another")).isEmpty();
    }

    @Test
    void stampTellsItsTopicFromALaterOneOfThatName() throws IOException {
        TopicStamp stored = TopicStamp.on(keptAfter(ALL, CLUSTER).get(SOURCE));

        assertThat(stored.isKnownToBe(stampOfSource(SOURCE_ID))).isTrue();
        assertThat(stored.isReplacedBy(stampOfSource(SOURCE_ID))).isFalse();
        assertThat(stored.isReplacedBy(stampOfSource("rtwfvcooQUqLkzII1Tv4HA"))).isTrue();
    }

    @Test
    void notesOfASourceSayHowFarItsTimeHasCome() throws IOException {
        long latest = nanosOf("2025-03-01T09:59:00Z");
        long heardAt = 1798707774413L;

        assertThat(notesAfter(ALL, SOURCE).byChannel())
                .isEqualTo(Map.of(
                        TaskNotes.WHOLE_TASK,
                        Map.of(Note.LATEST.keyFor("input"), latest, Note.HEARD_AT.keyFor("input"), heardAt),
                        OffsetNotes.channelOf(SOURCE),
                        Map.of(
                                Note.CHANNEL_TIME.keyFor("input"),
                                latest,
                                Note.CHANNEL_HEARD_AT.keyFor("input"),
                                heardAt)));
    }

    @Test
    void notesOfACommitWithinAMessageSayHowManyOfItsEventsAreDone() throws IOException {
        assertThat(keptAfter(4, CLUSTER).get(FIRST_SHUFFLE).offset()).isEqualTo(2);
        // What a stage does to time is noted by its step's id and its own name.
        assertThat(notesAfter(4, FIRST_SHUFFLE).of(TaskNotes.WHOLE_TASK))
                .isEqualTo(Map.of(
                        Note.PARTLY_DONE.key(), 2L,
                        Note.EVENTS_DONE.key(), 10L,
                        Note.OWES_SINCE.key(), 1798707774871L,
                        Note.OWES_AT.key(), 1798707774993L,
                        Note.TIME_EFFECT.keyFor("slow slow"), 1L));
    }

    @Test
    void notesOfAWindowSayWhenItCloses() throws IOException {
        assertThat(notesAfter(ALL, SECOND_SHUFFLE).of(TaskNotes.WHOLE_TASK))
                .isEqualTo(Map.of(Note.WAITS_FOR.keyFor("hourly"), nanosOf("2025-03-01T10:00:00Z")));
    }

    /** As if the pipeline had stopped once it had written this many messages. */
    private static Map<TopicPartition, OffsetAndMetadata> keptAfter(int messages, String cluster) throws IOException {
        Map<Bytes, byte[]> latest = new HashMap<>();
        Files.readAllLines(FIXTURE).stream()
                .filter(line -> !line.startsWith("#"))
                .limit(messages)
                .map(line -> line.split(" ", 2))
                .forEachOrdered(words -> latest.put(Bytes.wrap(words[0].getBytes(UTF_8)), words[1].getBytes(UTF_8)));
        return KeptOffsets.parse("kept-kept-offsets", latest, cluster);
    }

    private static TaskNotes notesAfter(int messages, TopicPartition partition) throws IOException {
        return new TaskOffsets(Map.of(partition, keptAfter(messages, CLUSTER).get(partition)), partition::equals)
                .notes();
    }

    private static TopicStamp stampOfSource(String id) {
        return TopicStamp.of(
                CLUSTER, new TopicDescription(SOURCE.topic(), false, List.of(), Set.of(), Uuid.fromString(id)));
    }

    private static long nanosOf(String time) {
        return Instant.parse(time).getEpochSecond() * 1_000_000_000;
    }
}
