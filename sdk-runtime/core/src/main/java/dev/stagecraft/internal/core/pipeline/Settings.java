package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Default;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import dev.stagecraft.internal.formats.files.EmptyCells;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a pipeline runs.
 *
 * @param threads how many threads of each copy work on topics
 * @param start where a topic that the pipeline has never read is begun: earliest, latest or a time
 * @param createTopics whether missing output and dead-letter topics are created
 * @param newTopics how they are created, where a step does not say
 * @param shufflePartitions of a new shuffle; by default as many as the widest of its inputs has
 * @param retryFor how long an outage may last before the run stops
 * @param quietAfter how long a source is wholly quiet before its event time goes on with the wall clock, or {@code never}; in version 1, 10s by default
 * @param idleAfter how long a partition is silent, while others of its source move, before it holds nothing back, or {@code never}; by default {@code quietAfter}, or else 10s
 * @param maxAhead how far an event's time may be ahead of the clock before a step with windows takes it for a bad record; in version 1, 1d by default
 * @param lateEvents what becomes of a late event that no step reads; in version 1, {@code count} by default
 * @param emptyCells what an empty CSV cell without quotes is as text; in version 1, {@code text} by default
 * @param warnAfter how long a call to a stage, or another wait, takes before it is logged
 * @param streams any property of Kafka Streams
 */
public record Settings(
        @Default("exactly-once") Guarantee guarantee,
        @Default("1") int threads,
        @Default("100ms") Duration commitInterval,
        @Default("earliest") String start,
        @Default("true") boolean createTopics,
        @Default("{}") NewTopics newTopics,
        @Nullable Integer shufflePartitions,
        @Default("20s") Duration retryFor,
        @Default("never") String quietAfter,
        @Nullable String idleAfter,
        @Default("10m") Duration maxAhead,
        @Default("reject") LateEvents lateEvents,
        @Default("null") EmptyCells emptyCells,
        @Default("30s") Duration warnAfter,
        @Default("{}") Map<String, String> streams) {
    private static final Duration LONGEST = Duration.ofDays(10);

    /** What a crash can do to the messages that are sent on the connection that the pipeline reads. */
    public enum Guarantee {
        EXACTLY_ONCE,
        AT_LEAST_ONCE
    }

    /** What becomes of an event that comes after its window has closed, if no step reads the output {@code late}. */
    public enum LateEvents {
        /** It is only counted. */
        COUNT,
        /** It is a bad record. */
        REJECT
    }

    /** The defaults of the topics that a pipeline creates; null for the broker's. */
    public record NewTopics(
            @Nullable Integer partitions,
            @Nullable Integer replicationFactor,
            @Default("{}") Map<String, String> config) {
        public NewTopics {
            requireAtLeastOne("partitions", partitions);
            requireAtLeastOne("replicationFactor", replicationFactor);
        }

        TopicRequest complete(TopicRequest request) {
            Map<String, String> all = new HashMap<>(config);
            all.putAll(request.config());
            return new TopicRequest(
                    request.topic(),
                    request.partitions() != null ? request.partitions() : partitions,
                    request.replicationFactor() != null ? request.replicationFactor() : replicationFactor,
                    all);
        }
    }

    public Settings {
        requireAtLeastOne("threads", threads);
        Durations.orNever("quietAfter", quietAfter);
        if (idleAfter != null) {
            Durations.orNever("idleAfter", idleAfter);
        }
        requireAtLeastOne("shufflePartitions", shufflePartitions);
        if (Stream.of(commitInterval, retryFor, warnAfter).anyMatch(time -> time.compareTo(LONGEST) > 0)
                || warnAfter.isZero()) {
            throw new IllegalArgumentException(
                    "commitInterval, retryFor and warnAfter can be up to 10d, and warnAfter cannot be 0");
        }
        try {
            Start.parse(start);
        } catch (ConfigurationException e) {
            throw new IllegalArgumentException("start: " + e.getMessage(), e);
        }
    }

    private static void requireAtLeastOne(String name, @Nullable Integer number) {
        if (number != null && number < 1) {
            throw new IllegalArgumentException(name + " must be at least 1");
        }
    }
}
