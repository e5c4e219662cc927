package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import java.util.List;

/** Refuses what one of the pipeline's own topics would, while a record can still be blamed for it. */
record SizeCheck(String topic, TopicLimits limits) {
    /** For a topic that Kafka Streams has just made sure of. */
    static SizeCheck of(KafkaCluster cluster, String topic) {
        return new SizeCheck(
                topic,
                cluster.describe(topic)
                        .orElseThrow(() -> new TransientException("the topic " + topic + " is still being created")));
    }

    /** The most bytes of a key and a value together. */
    int room() {
        return limits.room();
    }

    void check(byte[] key, byte[] value) {
        if (key.length + value.length > room()) {
            limits.check(new Message(topic, key, value, List.of(), 0), 0);
        }
    }
}
