package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that a run gets nowhere, which Kafka Streams would bear in silence and for ever: the cluster is down, a partition has
 * no leader, messages do not arrive, or no transaction commits.
 */
final class StallWatch {
    private static final Logger LOG = LoggerFactory.getLogger(StallWatch.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    /** Whatever {@code retryFor} is, since a commit cannot be told to hurry. */
    private static final Duration LEAST_PATIENCE_WITH_A_SEND = Duration.ofSeconds(10);

    /** One or two are the price of a rebalance or of an outage that has passed. */
    private static final int LOSSES_BORNE = 2;

    private final Deployment deployment;
    private final PipelineGroup group;
    private final Duration patience;
    private long lastAnswer = System.nanoTime();
    private boolean down;
    private boolean blocked;

    StallWatch(Deployment deployment) {
        this.deployment = deployment;
        this.group = deployment.group();
        this.patience = group.settings().retryFor();
    }

    /**
     * The answer to a question that may need the cluster; false while the cluster is down.
     *
     * @throws RuntimeException once the run has been stalled for too long, or cannot go on
     */
    boolean test(BooleanSupplier question) {
        checkThreads();
        try {
            if (down || deployment.topics().sinceLastLook().compareTo(BETWEEN_LOOKS) > 0) {
                requireLeaders(deployment.topics().look());
            }
            boolean answer = question.getAsBoolean();
            lastAnswer = System.nanoTime();
            if (down) {
                LOG.info("{} is back", group.cluster().connection());
                down = false;
            }
            return answer;
        } catch (TransientException e) {
            if (System.nanoTime() - lastAnswer > patience.toNanos()) {
                throw e;
            }
            if (!down) {
                LOG.warn("{}; waiting for up to {} s", e.getMessage(), patience.toSeconds());
                down = true;
            }
            return false;
        }
    }

    boolean isWaiting() {
        return down || blocked;
    }

    private static void requireLeaders(List<TopicPartition> offline) {
        if (!offline.isEmpty()) {
            throw new TransientException("no broker leads the partition " + offline.get(0));
        }
    }

    private void checkThreads() {
        Duration limit = Collections.max(List.of(patience, LEAST_PATIENCE_WITH_A_SEND));
        boolean wasBlocked = blocked;
        blocked = false;
        for (CommitGate.ThreadWork thread : deployment.gate().threads()) {
            if (thread.waiting().length().compareTo(limit) > 0) {
                throw refusal(group.cluster().connection() + " has not taken the pipeline's messages for "
                        + limit.toSeconds() + " s");
            }
            thread.losses()
                    .filter(lost ->
                            lost.count() > LOSSES_BORNE && System.nanoTime() - lost.since() > patience.toNanos())
                    .ifPresent(lost -> {
                        throw refusal(
                                lost.count() + " tries in a row were not committed; if a call to a stage outlasts its"
                                        + " transaction, raise transaction.timeout.ms under settings.streams");
                    });
            blocked |= thread.waiting().isOutage();
        }
        if (blocked && !wasBlocked && !down) {
            LOG.warn(
                    "{} is not taking the pipeline's messages{}; waiting for up to {} s",
                    group.cluster().connection(),
                    deletedOutput().map(what -> ", as " + what).orElse(""),
                    limit.toSeconds());
        }
    }

    private RuntimeException refusal(String otherwise) {
        return deletedOutput()
                .<RuntimeException>map(ConfigurationException::new)
                .orElseGet(() -> new TransientException(otherwise));
    }

    private Optional<String> deletedOutput() {
        try {
            Set<String> existing = down ? null : group.cluster().topics();
            return group.outputTopics().stream()
                    .filter(topic -> existing != null && !existing.contains(topic))
                    .findFirst()
                    .map(topic -> "the topic " + topic + " was deleted");
        } catch (TransientException e) {
            LOG.debug("Could not ask whether the outputs still exist", e);
            return Optional.empty();
        }
    }
}
