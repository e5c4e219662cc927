package dev.stagecraft.internal.kafkastreams;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Input that a partition held, or may have held, and that the pipeline can no longer read.
 *
 * @param next where the pipeline goes on once the gap is accepted
 */
record Gap(TopicPartition partition, String description, long next) {
    private static final Logger LOG = LoggerFactory.getLogger(Gap.class);
    private static final int MOST_SHOWN = 10;

    /**
     * Empty if the log, from its first offset up to its end, holds the position.
     *
     * @param isSameTopic whether it is known to be the one that the position is from
     */
    static Optional<Gap> between(TopicPartition partition, long position, long first, long end, boolean isSameTopic) {
        if (position < first) {
            return Optional.of(new Gap(
                    partition,
                    "the %s offsets from %s to %s were deleted before the pipeline read them, as retention does"
                            .formatted(first - position, position, first - 1),
                    first));
        }
        return position <= end
                ? Optional.empty()
                : Optional.of(new Gap(
                        partition,
                        "the pipeline had read up to offset %s, and the log now ends at %s; it was cut short%s"
                                .formatted(position, end, isSameTopic ? "" : ", or deleted and made again"),
                        isSameTopic ? end : first));
    }

    static Gap ofReplacedTopic(TopicPartition partition, long position, long first) {
        return new Gap(
                partition,
                "the topic was deleted and made again, and anything that the old one held from offset " + position
                        + " on was never read",
                first);
    }

    /** For a log that was cut short and has grown past the position again. */
    static Gap ofRewrittenLog(TopicPartition partition, long position) {
        return new Gap(
                partition,
                "the log was cut short below offset " + position + ", as after an unclean election of its leader",
                position);
    }

    static ConfigurationException refusal(List<Gap> gaps) {
        return new ConfigurationException("input is missing:"
                + gaps.stream().limit(MOST_SHOWN).map(gap -> "\n  " + gap).collect(joining())
                + (gaps.size() > MOST_SHOWN ? "\n  and " + (gaps.size() - MOST_SHOWN) + " more partitions" : "")
                + "\nrun once with --accept-gap to go on without it;"
                + " or start again with stagecraft reset");
    }

    void logAsAccepted() {
        LOG.warn("Accepting a gap in {}. Going on from offset {}", this, next);
    }

    @Override
    public String toString() {
        return "topic %s, partition %s: %s".formatted(partition.topic(), partition.partition(), description);
    }
}
