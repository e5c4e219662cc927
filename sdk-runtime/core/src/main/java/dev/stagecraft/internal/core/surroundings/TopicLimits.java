package dev.stagecraft.internal.core.surroundings;

import dev.stagecraft.api.BadValueException;
import java.time.Instant;

/**
 * What a topic accepts. Messages are checked before they are sent, because a refusal by the broker comes too late to
 * blame on one record: it fails the whole transaction, again after every restart.
 *
 * @param maxBytes the smaller of the topic's and the producer's limit
 * @param maxAheadMillis how far a timestamp may be ahead of the clock
 * @param maxBehindMillis how far it may be behind
 */
public record TopicLimits(int maxBytes, long maxAheadMillis, long maxBehindMillis, boolean compacted) {
    public static final TopicLimits NONE = new TopicLimits(Integer.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, false);

    /** Upper bounds on what Kafka adds to a batch of one record, and to each header. */
    private static final int RECORD_OVERHEAD = 100;

    private static final int HEADER_OVERHEAD = 10;

    /** The most bytes of a key and a value together, in a message without headers. */
    public int room() {
        return maxBytes - RECORD_OVERHEAD;
    }

    public void check(Message message, long nowMillis) {
        long size = RECORD_OVERHEAD
                + message.size()
                + (long) HEADER_OVERHEAD * message.headers().size();
        if (size > maxBytes) {
            throw refused(
                    message,
                    "it takes up to %s bytes, and this one has %s; raise the topic's max.message.bytes or the connection's max.request.size"
                            .formatted(maxBytes, size));
        }
        long ahead = message.timestamp() - nowMillis;
        if (message.timestamp() < 0 || ahead > maxAheadMillis || -ahead > maxBehindMillis) {
            throw refused(
                    message,
                    "the event's time " + Instant.ofEpochMilli(message.timestamp()) + " is too far in the "
                            + (ahead > 0 ? "future" : "past"));
        }
        if (compacted && message.key() == null) {
            throw refused(message, "it is compacted, and the key is null");
        }
    }

    private static BadValueException refused(Message message, String reason) {
        return new BadValueException("the topic " + message.topic() + " would refuse the message: " + reason);
    }
}
