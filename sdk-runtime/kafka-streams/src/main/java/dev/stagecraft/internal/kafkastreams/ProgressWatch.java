package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.Survey;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Surveys the notes of all tasks for those of this copy, and finds out how far the pipeline has caught up while a timer
 * waits for event time.
 */
final class ProgressWatch {
    private static final long MILLIS_BETWEEN_SURVEYS = 500;

    private final Deployment deployment;
    private final TopicReader reader;
    private final boolean usesEventTime;
    private @Nullable CatchUp round;
    private long caughtUpTo = Survey.NEVER;
    private long nextSurveyAt;

    /** Takes the first survey, before any task opens. */
    ProgressWatch(Deployment deployment, TopicReader reader) {
        this.deployment = deployment;
        this.reader = reader;
        this.usesEventTime = deployment.plan().time().isUsed();
        if (usesEventTime) {
            survey();
        }
    }

    /** Call only while every task of this copy is open. */
    void look() {
        if (round != null && round.isDone()) {
            noteCaughtUp(round);
            round = null;
        } else if (usesEventTime && deployment.runtime().clock().millis() >= nextSurveyAt) {
            boolean timersWait = !nextTimers(survey()).isEmpty();
            if (round == null && timersWait) {
                round = CatchUp.of(deployment, reader);
            }
        }
    }

    void noteCaughtUp(CatchUp done) {
        caughtUpTo = Math.max(caughtUpTo, done.startedAt());
        survey();
    }

    Survey survey() {
        Survey survey = new Survey(deployment.notes().values(), caughtUpTo);
        deployment.survey().set(survey);
        nextSurveyAt = deployment.runtime().clock().millis() + MILLIS_BETWEEN_SURVEYS;
        return survey;
    }

    /** The earliest event-time timer of each step that has one. */
    Map<String, Instant> nextTimers(Survey survey) {
        Map<String, Instant> timers = new LinkedHashMap<>();
        for (PlannedStep step : deployment.plan().steps()) {
            long next = survey.lowest(Note.WAITS_FOR, step.id());
            if (next != Long.MAX_VALUE) {
                timers.put(step.id(), Instant.EPOCH.plusNanos(next));
            }
        }
        return timers;
    }
}
