package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.Causes;
import dev.stagecraft.internal.connections.KafkaFailures;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.streams.errors.MissingSourceTopicException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says what an exception from Kafka Streams means for a run. */
record StreamsFailures(Deployment deployment, StateFolder folder) {
    private static final Logger LOG = LoggerFactory.getLogger(StreamsFailures.class);

    RunFailedException explain(Throwable thrown) {
        Optional<Throwable> own =
                Causes.of(thrown).filter(RunFailedException.class::isInstance).findFirst();
        if (own.isPresent()
                || thrown instanceof TransientException
                || thrown instanceof ConfigurationException
                || deployment.gate().hasFailed()) {
            return RunFailedException.of("the run", own.orElse(thrown));
        }
        Optional<RuntimeException> reason = thrown instanceof MissingSourceTopicException
                ? Optional.of(new ConfigurationException(
                        "a source topic is gone, one of "
                                + deployment.group().sources().stream()
                                        .map(TopicSource::topic)
                                        .toList(),
                        thrown))
                : folder.explain(thrown)
                        .or(() -> KafkaFailures.explain(connection(), thrown))
                        .or(() -> askCluster(thrown));
        return RunFailedException.of("the run", reason.isPresent() ? reason.get() : thrown);
    }

    /**
     * A topic that has changed, or a missing right to read, can come out as a bare exception from a rebalance, a commit or
     * the restoring of state.
     */
    private Optional<RuntimeException> askCluster(Throwable thrown) {
        try {
            deployment.topics().look();
            Set<String> missing = deployment.topics().missing();
            if (!missing.isEmpty() && Causes.include(thrown, IllegalStateException.class)) {
                return Optional.of(new TransientException(
                        "topics were deleted while they were read: " + missing + "; start the run again"));
            }
            Set<String> denied = deployment
                    .group()
                    .denying(
                            AclOperation.READ,
                            Stream.concat(
                                            deployment.plan().origins().stream()
                                                    .flatMap(origin -> deployment.topicsOf(origin).stream()),
                                            deployment.changelogs().stream())
                                    .toList());
            return denied.isEmpty()
                    ? Optional.empty()
                    : KafkaFailures.explain(connection(), new TopicAuthorizationException(denied));
        } catch (RunFailedException e) {
            return Optional.of(e);
        } catch (ConfigurationException | TransientException e) {
            LOG.debug("Could not ask the cluster for the cause of a failure", e);
            return Optional.empty();
        }
    }

    private KafkaConnection connection() {
        return deployment.group().cluster().connection();
    }
}
