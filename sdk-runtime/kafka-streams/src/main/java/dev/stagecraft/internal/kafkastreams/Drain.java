package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.progress.Survey;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells when a drain is over: once its input has passed every chain, and so has what the tasks then learn of each other,
 * which may move event time. If a silent partition is about to count as idle, it waits for that, once.
 */
final class Drain {
    private static final Logger LOG = LoggerFactory.getLogger(Drain.class);

    private enum Phase {
        INPUT,
        SURVEY,
        WATERMARKS,
        IDLENESS
    }

    private final Deployment deployment;
    private final TopicReader reader;
    private final ProgressWatch watch;
    private Phase phase = Phase.INPUT;
    private CatchUp pass;
    private long idleAt = Survey.NEVER;

    /** What the pipeline writes to a topic that it reads takes one more round. */
    private int roundsLeft;

    Drain(Deployment deployment, TopicReader reader, ProgressWatch watch) {
        this.deployment = deployment;
        this.reader = reader;
        this.watch = watch;
        this.roundsLeft = deployment.plan().fedTopics().size();
        this.pass = CatchUp.of(deployment, reader);
    }

    /** Ask only while every task of this copy is open. */
    boolean isOver() {
        if (!isRoundOver()) {
            return false;
        }
        if (roundsLeft-- > 0) {
            pass = CatchUp.of(deployment, reader);
            phase = Phase.INPUT;
            return false;
        }
        if (deployment.plan().time().isUsed()) {
            watch.nextTimers(watch.survey())
                    .forEach((step, next) -> LOG.info(
                            "Step \"{}\" keeps windows or timers in state; the next is due once every partition has reached {}",
                            step,
                            next));
        }
        return true;
    }

    private boolean isRoundOver() {
        if (phase == Phase.IDLENESS && deployment.runtime().clock().millis() >= idleAt) {
            pass = CatchUp.of(deployment, reader);
            phase = Phase.INPUT;
        }
        if (phase == Phase.INPUT && pass.isDone()) {
            if (!deployment.plan().time().isUsed()) {
                return true;
            }
            watch.noteCaughtUp(pass);
            phase = Phase.SURVEY;
        }
        if (phase == Phase.SURVEY
                && deployment.gate().tasks().stream().allMatch(task -> task.hasHeard(pass.startedAt()))) {
            pass = CatchUp.afterSources(deployment, reader);
            phase = Phase.WATERMARKS;
        }
        return phase == Phase.WATERMARKS && pass.isDone() && endOrAwaitIdleness();
    }

    private boolean endOrAwaitIdleness() {
        if (idleAt == Survey.NEVER) {
            idleAt = watch.survey()
                    .awaitedIdleness(
                            deployment.plan().definitions().stream()
                                    .map(StepDefinition::id)
                                    .toList(),
                            deployment.runtime().clock().millis());
            if (idleAt != Survey.NEVER) {
                phase = Phase.IDLENESS;
                return false;
            }
        }

        return true;
    }
}
