package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.Survey;
import org.jspecify.annotations.Nullable;

/**
 * Surveys the notes of all tasks for those of this copy, and finds out how far the pipeline has caught up while a timer
 * waits for event time. It also tells when a drain is over.
 */
final class ProgressWatch {
    private static final long MILLIS_BETWEEN_SURVEYS = 500;

    private final Deployment deployment;
    private final TopicReader reader;
    private final boolean usesEventTime;
    private @Nullable CatchUp round;
    private long caughtUpTo = Survey.NEVER;
    private long nextSurveyAt;
    private @Nullable CatchUp draining;

    /** Until the drain has seen its input through. What the tasks then learn may move time, which must pass through too. */
    private boolean awaitsInput = true;

    private long drainedTo;

    /** Takes the first survey, before any task opens. */
    ProgressWatch(Deployment deployment, TopicReader reader, boolean drain) {
        this.deployment = deployment;
        this.reader = reader;
        this.usesEventTime = deployment.plan().time().isUsed();
        this.draining = drain ? CatchUp.of(deployment, reader) : null;
        if (usesEventTime) {
            survey();
        }
    }

    /** Says whether a drain is over. Ask only while every task of this copy is open. */
    boolean look() {
        if (usesEventTime) {
            followQuiet();
        }
        if (awaitsInput) {
            if (draining == null || !draining.isDone()) {
                return false;
            }
            if (!usesEventTime) {
                return true;
            }
            drainedTo = draining.startedAt();
            caughtUpTo = Math.max(caughtUpTo, drainedTo);
            survey();
            awaitsInput = false;
            draining = null;
        }
        if (draining == null && deployment.gate().tasks().stream().allMatch(task -> task.hasHeard(drainedTo))) {
            draining = CatchUp.afterSources(deployment, reader);
        }
        return draining != null && draining.isDone();
    }

    private void followQuiet() {
        if (round != null && round.isDone()) {
            caughtUpTo = Math.max(caughtUpTo, round.startedAt());
            round = null;
            survey();
        } else if (deployment.runtime().clock().millis() >= nextSurveyAt) {
            Survey survey = survey();
            if (round == null
                    && deployment.plan().steps().stream()
                            .anyMatch(step -> survey.lowest(Note.WAITS_FOR, step.id()) != Long.MAX_VALUE)) {
                round = CatchUp.of(deployment, reader);
            }
        }
    }

    private Survey survey() {
        Survey survey = new Survey(deployment.notes().values(), caughtUpTo);
        deployment.survey().set(survey);
        nextSurveyAt = deployment.runtime().clock().millis() + MILLIS_BETWEEN_SURVEYS;
        return survey;
    }
}
