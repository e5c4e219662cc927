package dev.stagecraft.internal.connections;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import java.nio.file.NoSuchFileException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.jspecify.annotations.Nullable;

/** Says what a Kafka client's exception means. */
public final class KafkaFailures {

    private KafkaFailures() {}

    /** An outage or a wrong set-up; empty for anything else. */
    public static Optional<RuntimeException> explain(KafkaConnection connection, Throwable thrown) {
        return Causes.of(thrown)
                .flatMap(cause -> Stream.ofNullable(recognise(connection, cause)))
                .findFirst();
    }

    /** For a call that fails only through the cluster or its settings. */
    public static RuntimeException translate(KafkaConnection connection, Throwable thrown) {
        return explain(connection, thrown).orElseGet(() -> {
            String reasons = Causes.of(thrown)
                    .filter(cause -> !isMereWrapper(cause))
                    .map(cause -> cause instanceof NoSuchFileException ? "no such file" : Causes.firstLine(cause))
                    .limit(2)
                    .collect(joining(": "));
            return new ConfigurationException("cannot use " + connection + ": " + reasons, thrown);
        });
    }

    private static boolean isMereWrapper(Throwable thrown) {
        Throwable cause = thrown.getCause();
        String message = Causes.firstLine(thrown);
        return cause != null
                && (message.equals(cause.toString()) || message.matches("Failed to (create|construct) .*"));
    }

    private static @Nullable RuntimeException recognise(KafkaConnection connection, Throwable cause) {
        if (cause instanceof RetriableException) {
            return new TransientException("cannot reach " + connection + ": " + cause.getMessage(), cause);
        }
        if (cause instanceof InvalidTxnStateException) {
            return new TransientException(
                    connection
                            + " has ended the transaction, as after a pause longer than transaction.timeout.ms; the next run repeats it",
                    cause);
        }
        if (cause instanceof ConfigException) {
            return new ConfigurationException("the settings of " + connection + ": " + cause.getMessage(), cause);
        }
        return cause instanceof ApiException refusal
                ? new ConfigurationException(describe(connection, refusal), cause)
                : null;
    }

    private static String describe(KafkaConnection connection, ApiException refusal) {
        if (refusal instanceof SslAuthenticationException) {
            return "no TLS connection to %s: %s; %s"
                    .formatted(connection, Causes.rootLine(refusal), tlsAdvice(refusal));
        }
        if (refusal instanceof AuthenticationException) {
            return "%s refused the login: %s; check sasl.jaas.config and sasl.mechanism"
                    .formatted(connection, refusal.getMessage());
        }
        if (refusal instanceof AuthorizationException denial) {
            return "%s refused: an ACL is missing for %s; docs/connections.md lists those that a pipeline needs"
                    .formatted(connection, subjectOf(denial));
        }
        return connection + " refused: " + refusal.getMessage();
    }

    private static String tlsAdvice(Throwable failure) {
        if (Causes.include(failure, CertPathBuilderException.class)
                || Causes.include(failure, CertPathValidatorException.class)) {
            return "the broker's certificate is not trusted, so check it against ssl.truststore.location";
        }
        return Causes.include(failure, CertificateException.class)
                ? "the broker's certificate must name the host, as bootstrap.servers and the broker's listeners give it"
                : "check security.protocol, and ssl.keystore.location if the broker wants a client's certificate";
    }

    private static String subjectOf(AuthorizationException denial) {
        if (denial instanceof TopicAuthorizationException topics
                && !topics.unauthorizedTopics().isEmpty()) {
            return "the topic " + String.join(" or ", new TreeSet<>(topics.unauthorizedTopics()));
        }
        if (denial instanceof TopicAuthorizationException) {
            return "a topic";
        }
        if (denial instanceof GroupAuthorizationException) {
            return "the consumer group, which has the pipeline's name";
        }
        return denial instanceof TransactionalIdAuthorizationException
                ? "the transactional ids, which start with the pipeline's name and a hyphen"
                : "the cluster (" + denial.getMessage() + ")";
    }
}
