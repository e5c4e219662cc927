package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.progress.TaskNotes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class CommitGateTest {
    private final CommitGate gate = new CommitGate(Duration.ofMillis(100), 1);
    private final CommitGate.ThreadWork work = gate.ofThisThread();
    private final List<String> calls = new ArrayList<>();

    private final class FakeTask implements GatedTask {
        private final String origin;
        Runnable onFlush = () -> {};

        FakeTask(String origin) {
            this.origin = origin;
            work.adopt(this);
        }

        @Override
        public TaskName name() {
            return new TaskName(origin, 0);
        }

        @Override
        public void requestCommit() {
            calls.add("commit " + origin);
        }

        @Override
        public void flush() {
            calls.add("flush " + origin);
            onFlush.run();
        }

        @Override
        public void noteProgress() {
            calls.add("note " + origin);
        }

        @Override
        public TaskNotes notes() {
            return TaskNotes.empty();
        }

        @Override
        public void complete(Map<TopicPartition, OffsetAndMetadata> offsets, boolean mustStay) {}

        @Override
        public boolean hasHeard(long caughtUpTo) {
            return true;
        }
    }

    @Test
    void tasksThatWorkedAreFlushedBeforeTheProducerAndNotedAfterIt() {
        work.touch(new FakeTask("a"));
        FakeTask idle = new FakeTask("idle");

        gate.beforeCommit(() -> calls.add("producer"));
        gate.requireFlushed();

        assertThat(calls).containsExactly("flush a", "producer", "note a");
        assertThat(gate.tasks()).contains(idle);
    }

    @Test
    void aCommitWithoutAFlushIsRefusedAndSoIsEveryLaterOne() {
        work.touch(new FakeTask("a"));

        assertThatThrownBy(gate::requireFlushed).hasMessageContaining("has not flushed the steps after \"a\"");
        assertThatThrownBy(() -> gate.beforeCommit(() -> {})).hasMessageContaining("refused to commit");
        assertThat(calls).isEmpty();
    }

    @Test
    void aTaskThatClosedUnflushedHoldsNoCommitUp() {
        FakeTask task = new FakeTask("a");
        work.touch(task);
        work.forget(task);

        gate.requireFlushed();

        assertThat(gate.tasks()).isEmpty();
    }

    @Test
    void aFailedFlushShutsTheGateForEveryThread() {
        FakeTask task = new FakeTask("a");
        task.onFlush = () -> {
            throw new IllegalStateException("disk full");
        };
        work.touch(task);

        assertThatThrownBy(() -> gate.beforeCommit(() -> calls.add("producer"))).hasMessageContaining("disk full");
        assertThatThrownBy(CompletableFuture.runAsync(() -> gate.beforeCommit(() -> calls.add("other")))::join)
                .hasMessageContaining("disk full");
        assertThat(calls).containsExactly("flush a");
    }

    @Test
    void oneThreadsWorkIsNotAnothersToFlush() {
        work.touch(new FakeTask("a"));

        CompletableFuture.runAsync(() -> {
                    gate.beforeCommit(() -> calls.add("other"));
                    gate.requireFlushed();
                })
                .join();

        assertThat(calls).containsExactly("other");
    }

    @Test
    void kafkaStreamsGetsItsOwnExceptionsBackAndTheGateStaysOpen() {
        RuntimeException migrated = new IllegalStateException("task migrated");

        assertThatThrownBy(() -> gate.guard(() -> {
                    throw new HostError(migrated);
                }))
                .isSameAs(migrated);
        assertThat(gate.hasFailed()).isFalse();
    }

    @Test
    void aCommitIsAskedForOnlyAfterWork() {
        FakeTask task = new FakeTask("a");
        assertThat(work.beforePoll(Duration.ofSeconds(1))).hasSeconds(1);
        assertThat(calls).isEmpty();

        work.touch(task);

        assertThat(work.beforePoll(Duration.ofSeconds(1))).isZero();
        assertThat(calls).containsExactly("commit a");
    }
}
