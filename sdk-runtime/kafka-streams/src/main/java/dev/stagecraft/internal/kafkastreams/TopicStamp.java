package dev.stagecraft.internal.kafkastreams;

import java.util.Map;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;

/**
 * Tells a topic from an earlier one of its name. It is committed with each offset, since Kafka keeps offsets by name.
 *
 * @param topic {@link #UNKNOWN} on a broker that has no topic ids
 */
record TopicStamp(long cluster, long topic) {
    private static final long UNKNOWN = Long.MIN_VALUE;

    static TopicStamp of(String clusterId, TopicDescription topic) {
        Uuid id = topic.topicId();
        return new TopicStamp(
                clusterId.hashCode(),
                id == null || id.equals(Uuid.ZERO_UUID)
                        ? UNKNOWN
                        : id.getMostSignificantBits() ^ id.getLeastSignificantBits());
    }

    static TopicStamp on(OffsetAndMetadata offset) {
        return new TopicStamp(OffsetNotes.stampPart(offset, "c"), OffsetNotes.stampPart(offset, "t"));
    }

    OffsetAndMetadata putOn(OffsetAndMetadata offset) {
        return OffsetNotes.stamped(offset, Map.of("c", cluster, "t", topic));
    }

    /** An offset that was translated from another cluster says nothing about the topics of this one. */
    boolean isReplacedBy(TopicStamp now) {
        return cluster == now.cluster && topic != UNKNOWN && now.topic != UNKNOWN && topic != now.topic;
    }

    boolean isKnownToBe(TopicStamp now) {
        return equals(now) && topic != UNKNOWN;
    }
}
