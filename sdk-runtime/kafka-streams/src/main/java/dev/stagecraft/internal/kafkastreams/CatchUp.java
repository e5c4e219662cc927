package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.sources.PlannedSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows what the sources held at one moment through every chain, in whichever copy. A shuffle's end is taken only once
 * all chains that feed it are done.
 */
final class CatchUp {
    /** What it asks of the cluster. */
    interface Progress {
        /** Takes the ends of these chains' topics, and gives a test of whether all before them is committed. */
        BooleanSupplier backlogOf(List<String> origins);

        Map<TaskName, TaskNotes> notes();
    }

    private final Progress progress;
    private final long startedAt;
    private final int longestCascade;
    private final Deque<List<String>> stages;
    private @Nullable BooleanSupplier backlog;
    private int cascade;

    /** The tasks that owed work at the last look, each with the time of its own clock then. */
    private final Map<TaskName, Long> owing = new HashMap<>();

    /**
     * @param stages the chains, each after those that feed it
     * @param longestCascade how often finished work can call for more within a chain, as a batch does for a watermark
     */
    CatchUp(Progress progress, List<List<String>> stages, int longestCascade, long startedAt) {
        this.progress = progress;
        this.stages = new ArrayDeque<>(stages);
        this.longestCascade = longestCascade;
        this.startedAt = startedAt;
        this.backlog = progress.backlogOf(stages.get(0));
    }

    static CatchUp of(Deployment deployment, TopicReader reader) {
        return of(deployment, reader, deployment.plan().origins());
    }

    /** @param chains in the plan's order, with all that feed them */
    static CatchUp of(Deployment deployment, TopicReader reader, List<String> chains) {
        Plan plan = deployment.plan();
        List<List<String>> stages = new ArrayList<>();
        stages.add(plan.sources().stream()
                .map(PlannedSource::id)
                .filter(chains::contains)
                .toList());
        chains.stream().filter(chain -> plan.shuffleOf(chain).isPresent()).forEach(chain -> stages.add(List.of(chain)));
        int stores = (int) plan.steps().stream().filter(plan::hasStore).count();
        Progress progress = new Progress() {
            @Override
            public BooleanSupplier backlogOf(List<String> origins) {
                List<String> topics = origins.stream()
                        .flatMap(origin -> deployment.topicsOf(origin).stream())
                        .toList();
                return new Backlog(deployment.group(), reader, topics)::isDone;
            }

            @Override
            public Map<TaskName, TaskNotes> notes() {
                return deployment.notes();
            }
        };
        return new CatchUp(
                progress,
                stages,
                stores == 0 ? 0 : stores + 1,
                deployment.runtime().clock().millis());
    }

    /** Waits for no more input, and only for what the tasks have in hand. */
    static CatchUp afterSources(Deployment deployment, TopicReader reader) {
        CatchUp rest = of(deployment, reader);
        rest.backlog = null;
        return rest;
    }

    long startedAt() {
        return startedAt;
    }

    /** Ask only while every task of this copy is open. */
    boolean isDone() {
        while (!stages.isEmpty()) {
            if (backlog != null && !backlog.getAsBoolean()) {
                return false;
            }
            backlog = null;
            if (owesWork(stages.getFirst())) {
                return false;
            }
            if (stages.size() > 1) {
                backlog = progress.backlogOf(List.copyOf(stages).get(1));
            }
            stages.removeFirst();
            cascade = 0;
        }
        return true;
    }

    /**
     * A record is committed while its events may still wait for a batch, or its timers and watermarks for their turn. Under
     * steady input some always do, so only those are waited for that were there at the first look, and what they call for.
     */
    private boolean owesWork(List<String> origins) {
        if (longestCascade == 0) {
            return false;
        }
        Map<TaskName, TaskNotes> notes = progress.notes();
        owing.entrySet().removeIf(task -> {
            long since = notes.getOrDefault(task.getKey(), TaskNotes.empty())
                    .get(TaskNotes.WHOLE_TASK, Note.OWES_SINCE.key());
            return since == Long.MIN_VALUE || since > task.getValue();
        });
        if (owing.isEmpty() && cascade < longestCascade) {
            cascade++;
            notes.forEach((task, own) -> {
                long at = own.get(TaskNotes.WHOLE_TASK, Note.OWES_AT.key());
                if (origins.contains(task.origin()) && at != Long.MIN_VALUE) {
                    owing.put(task, at);
                }
            });
        }
        return !owing.isEmpty();
    }
}
