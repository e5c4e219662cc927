package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.core.progress.TaskNotes;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class TaskOffsetsTest {
    private static final TopicPartition APP = new TopicPartition("clicks.app", 0);
    private static final TopicPartition WEB = new TopicPartition("clicks.web", 0);
    private static final TopicPartition OTHER = new TopicPartition("clicks.web", 1);

    private final TaskOffsets task = new TaskOffsets(
            Map.of(APP, new OffsetAndMetadata(5), WEB, new OffsetAndMetadata(7)),
            partition -> partition.partition() == 0);
    private final TaskNotes notes = new TaskNotes(
            Map.of(TaskNotes.WHOLE_TASK, Map.of("whole", 1L), OffsetNotes.channelOf(WEB), Map.of("time", -2L)));

    @Test
    void notesComeBackFromTheOffsetsAlsoOfAPartitionThatWasNotRead() {
        Map<TopicPartition, OffsetAndMetadata> committing = commit(Map.of(WEB, new OffsetAndMetadata(8)), false);

        assertThat(committing.get(APP).offset()).isEqualTo(5);
        assertThat(committing.get(WEB).offset()).isEqualTo(8);
        assertThat(new TaskOffsets(committing, partition -> true).notes()).isEqualTo(notes);
    }

    @Test
    void whatSaysNothingNewIsLeftOutUnlessItMustStay() {
        Map<TopicPartition, OffsetAndMetadata> offsets =
                Map.of(WEB, new OffsetAndMetadata(8), OTHER, new OffsetAndMetadata(1));
        commit(offsets, false);

        assertThat(commit(offsets, false)).containsOnlyKeys(OTHER);
        assertThat(commit(offsets, true)).containsOnlyKeys(WEB, OTHER);
    }

    private Map<TopicPartition, OffsetAndMetadata> commit(
            Map<TopicPartition, OffsetAndMetadata> offsets, boolean mustStay) {
        Map<TopicPartition, OffsetAndMetadata> committing = new HashMap<>(offsets);
        task.complete(committing, notes, mustStay);
        return committing;
    }
}
