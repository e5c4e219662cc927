package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CommitTimerTest {
    private final CommitTimer timer = new CommitTimer(Duration.ofMillis(100), millis(0));

    @Test
    void aThreadThatKeepsUpCommitsOnceInEachInterval() {
        assertThat(timer.nanosLeft(millis(0))).isZero();

        timer.noteCommit(millis(10));
        timer.noteBacklog(millis(90), millis(50));

        assertThat(timer.nanosLeft(millis(50))).isEqualTo(millis(60));
        assertThat(timer.nanosLeft(millis(110))).isZero();
    }

    @Test
    void aBacklogPutsTheCommitOffUntilItsEndOrForHalfASecondMore() {
        timer.noteBacklog(millis(300), millis(0));
        assertThat(timer.nanosLeft(millis(0))).isEqualTo(millis(300));

        timer.noteBacklog(millis(60_000), millis(0));
        timer.noteBacklog(millis(150), millis(0));
        assertThat(timer.nanosLeft(millis(0))).isEqualTo(millis(600));
    }

    private static long millis(long count) {
        return TimeUnit.MILLISECONDS.toNanos(count);
    }
}
