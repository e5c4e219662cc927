package dev.stagecraft.internal.core.progress;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The notes of all tasks, in whichever copy. A task cannot tell by itself that its input is quiet: it is just as silent
 * while the copy that feeds it is down or behind.
 */
public final class Survey {
    /** For {@link #caughtUpTo} while the pipeline has not yet been seen to catch up. */
    public static final long NEVER = Long.MIN_VALUE;

    private static final Duration LONGEST_WAIT_FOR_IDLENESS = Duration.ofSeconds(10);

    private final Map<String, Long> highest = new HashMap<>();
    private final Map<String, Long> lowest = new HashMap<>();
    private final long caughtUpTo;

    /** @param tasks as they were after the pipeline had caught up */
    public Survey(Collection<TaskNotes> tasks, long caughtUpTo) {
        this.caughtUpTo = caughtUpTo;
        for (TaskNotes task : tasks) {
            task.of(TaskNotes.WHOLE_TASK).forEach((key, value) -> {
                highest.merge(key, value, Math::max);
                lowest.merge(key, value, Math::min);
            });
        }
    }

    /** A wall-clock time such that all input from before it has passed every step. */
    public long caughtUpTo() {
        return caughtUpTo;
    }

    /** When a partition will count as idle, if a timer waits and that is soon enough for a drain to wait too; otherwise {@link #NEVER}. */
    public long awaitedIdleness(List<String> steps, long now) {
        return steps.stream().allMatch(step -> lowest(Note.WAITS_FOR, step) == Long.MAX_VALUE)
                ? NEVER
                : steps.stream()
                        .mapToLong(step -> highest(Note.IDLE_AT, step))
                        .filter(time -> time <= now + LONGEST_WAIT_FOR_IDLENESS.toMillis())
                        .reduce(NEVER, Math::max);
    }

    /** {@link Long#MIN_VALUE} if no task has the note. */
    public long highest(Note note, String step) {
        return highest.getOrDefault(note.keyFor(step), Long.MIN_VALUE);
    }

    /** {@link Long#MAX_VALUE} if no task has the note. */
    public long lowest(Note note, String step) {
        return lowest.getOrDefault(note.keyFor(step), Long.MAX_VALUE);
    }
}
