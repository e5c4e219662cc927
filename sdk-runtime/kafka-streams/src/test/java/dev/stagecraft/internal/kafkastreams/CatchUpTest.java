package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.TaskNotes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class CatchUpTest implements CatchUp.Progress {
    private static final TaskName ELSEWHERE = new TaskName("in", 1);

    private final List<String> endsTaken = new ArrayList<>();
    private final Set<String> committed = new HashSet<>();
    private final Map<TaskName, TaskNotes> notes = new HashMap<>();
    private final CatchUp catchUp = new CatchUp(this, List.of(List.of("in"), List.of("shuffle")), 2, 0);

    @Override
    public BooleanSupplier backlogOf(List<String> origins) {
        endsTaken.addAll(origins);
        return () -> committed.containsAll(origins);
    }

    @Override
    public Map<TaskName, TaskNotes> notes() {
        return notes;
    }

    @Test
    void theEndOfAShuffleIsTakenOnlyOnceItsFeedersAreCommitted() {
        assertThat(catchUp.isDone()).isFalse();
        assertThat(endsTaken).containsExactly("in");

        committed.add("in");
        assertThat(catchUp.isDone()).isFalse();
        assertThat(endsTaken).containsExactly("in", "shuffle");

        committed.add("shuffle");
        assertThat(catchUp.isDone()).isTrue();
    }

    @Test
    void aBatchThatWaitsInAnotherCopyHoldsItBackWhateverThatCopysClock() {
        committed.addAll(Set.of("in", "shuffle"));
        owe(ELSEWHERE, 9_000_000, 9_000_001);

        assertThat(catchUp.isDone()).isFalse();
        owe(ELSEWHERE, 9_000_000, 9_000_500);
        assertThat(catchUp.isDone()).isFalse();
        assertThat(endsTaken).containsExactly("in");

        notes.clear();
        assertThat(catchUp.isDone()).isTrue();
    }

    @Test
    void whatFinishedWorkCallsForIsAwaitedButSteadyInputIsNot() {
        committed.addAll(Set.of("in", "shuffle"));
        owe(ELSEWHERE, 10, 20);
        assertThat(catchUp.isDone()).isFalse();

        owe(ELSEWHERE, 30, 40);
        assertThat(catchUp.isDone())
                .as("the watermark that the batch held back")
                .isFalse();

        owe(ELSEWHERE, 50, 60);
        assertThat(catchUp.isDone()).isTrue();
    }

    @Test
    void theLastChainsTimersAreAwaitedToo() {
        committed.addAll(Set.of("in", "shuffle"));
        owe(new TaskName("shuffle", 0), 0, 20);

        assertThat(catchUp.isDone()).isFalse();
        assertThat(endsTaken).containsExactly("in", "shuffle");
    }

    private void owe(TaskName task, long since, long at) {
        notes.put(
                task,
                new TaskNotes(
                        Map.of(TaskNotes.WHOLE_TASK, Map.of(Note.OWES_SINCE.key(), since, Note.OWES_AT.key(), at))));
    }
}
