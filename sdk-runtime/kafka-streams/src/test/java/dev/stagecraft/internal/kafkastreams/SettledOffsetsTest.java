package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SettledOffsetsTest {
    private static final String KEY = "dead:AAAAAAAAAAAAAAAAAAAAAQ:1";

    @Test
    void aMarkOfTheFirstReleaseAndBlocksOfVersionOneAreRead() {
        SettledOffsets settled = new SettledOffsets(KEY, receiver -> {
            receiver.accept("dead:AAAAAAAAAAAAAAAAAAAAAQ:1", "2");
            receiver.accept("dead:AAAAAAAAAAAAAAAAAAAAAQ:10", "2000");
            receiver.accept("dead:AAAAAAAAAAAAAAAAAAAAAQ:10:0", "1 ff");
            receiver.accept("dead:AAAAAAAAAAAAAAAAAAAAAQ:1:0", "1 2801");
            receiver.accept("dead:AAAAAAAAAAAAAAAAAAAAAQ:1:1024", "1 80");
            receiver.accept("dead:AAAAAAAAAAAAAAAAAAAAAQ:1:2048", "1 01");
            receiver.accept("dead:AAAAAAAAAAAAAAAAAAAAAQ:1:2048", null);
        });

        assertThat(LongStream.range(0, 4000).filter(settled::contains)).containsExactly(0L, 1L, 3L, 5L, 8L, 1031L);
    }

    @Test
    void blocksAreWrittenOnlyBeyondTheMarkAndDeletedBehindIt() {
        SettledOffsets settled = new SettledOffsets(KEY, receiver -> receiver.accept(KEY + ":0", "1 08"));
        settled.add(0);
        settled.addAllBefore(1);
        settled.add(9);
        assertThat(settled.takeChanges()).containsExactly(entry(KEY, "1"), entry(KEY + ":0", "1 0902"));

        settled.add(1024);
        settled.addAllBefore(1025);
        assertThat(settled.takeChanges()).containsExactly(entry(KEY, "1025"), entry(KEY + ":0", null));
        assertThat(settled.takeChanges()).isEmpty();
    }

    @Test
    void moreBlocksThanItHoldsAreReadInTurns() {
        int blocks = 40_000;
        AtomicInteger readings = new AtomicInteger();
        SettledOffsets settled = new SettledOffsets(KEY, receiver -> {
            readings.incrementAndGet();
            LongStream.range(0, blocks).forEach(i -> receiver.accept(KEY + ":" + (i * 7919 % blocks) * 1024, "1 02"));
        });

        assertThat(LongStream.range(0, blocks)
                        .filter(i -> !settled.contains(i * 1024) && settled.contains(i * 1024 + 1)))
                .hasSize(blocks);
        assertThat(readings).hasValue(3);
    }

    @Test
    void aLaterVersionIsRefused() {
        assertThatThrownBy(() -> new SettledOffsets(KEY, receiver -> receiver.accept(KEY + ":0", "2 01")))
                .hasMessageContaining("a later release");
    }
}
