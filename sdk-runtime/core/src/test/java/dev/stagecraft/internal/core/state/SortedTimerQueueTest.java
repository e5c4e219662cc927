package dev.stagecraft.internal.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedTimerQueueTest {
    private static final int KEYS = 4;

    /** A timer is one number in the model. There are at times many more than the queue mirrors, and at times none. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void timersComeAsFromASortedSetUnderCommitsRollbacksAndRestarts(long seed) {
        Random random = new Random(seed);
        MemoryStore store = new MemoryStore();
        PendingWrites writes = new PendingWrites(new SortedStepStore(store));
        SortedTimerQueue queue = new SortedTimerQueue(store, Region.EVENT_TIMERS);
        NavigableSet<Long> committed = new TreeSet<>();
        int most = 0;
        for (int record = 0; record < 150; record++) {
            NavigableSet<Long> model = new TreeSet<>(committed);
            for (int i = random.nextInt(random.nextInt(10) == 0 ? 6000 : 50); i > 0; i--) {
                long timer = random.nextInt(20_000) - 10_000L;
                if (random.nextInt(3) == 0) {
                    writes.removeTimer(queue, entryOf(timer));
                    model.remove(timer);
                } else {
                    writes.addTimer(queue, entryOf(timer));
                    model.add(timer);
                }
            }
            if (random.nextInt(4) == 0) {
                writes.discard();
            } else {
                writes.commit();
                committed = model;
            }
            most = Math.max(most, committed.size());
            if (random.nextInt(30) == 0) {
                queue = new SortedTimerQueue(store, Region.EVENT_TIMERS);
            }

            long now = random.nextInt(20) == 0 ? Long.MAX_VALUE / KEYS - 1 : random.nextInt(2500) - 3000;
            for (TimerQueue.Entry due = queue.firstDueBy(now); due != null; due = queue.firstDueBy(now)) {
                assertThat(due.time()).isLessThanOrEqualTo(now);
                assertThat(due.time() * KEYS + due.key()[0]).isEqualTo(committed.pollFirst());
                queue.remove(due);
            }
            assertThat(committed.headSet((now + 1) * KEYS)).isEmpty();
            assertThat(queue.latest())
                    .isEqualTo(committed.isEmpty() ? Long.MIN_VALUE : Math.floorDiv(committed.last(), KEYS));
        }
        assertThat(most).isGreaterThan(3000);
    }

    private static TimerQueue.Entry entryOf(long timer) {
        return new TimerQueue.Entry(Math.floorDiv(timer, KEYS), new byte[] {(byte) Math.floorMod(timer, KEYS)}, "");
    }
}
