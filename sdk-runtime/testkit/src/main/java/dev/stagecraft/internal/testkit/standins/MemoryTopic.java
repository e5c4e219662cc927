package dev.stagecraft.internal.testkit.standins;

import dev.stagecraft.api.Format;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stand-in topic: its settings, and the formats in which a test writes and reads its messages. */
public final class MemoryTopic {
    /** The default of a Kafka producer's max.request.size. */
    private static final int MAX_BYTES = 1024 * 1024;

    private final MessageCodec keys;
    private final MessageCodec values;
    private @Nullable TopicLimits limits;

    MemoryTopic(String name, MemoryRegistry registry, PluginFormats formats) {
        this.keys = new MessageCodec(name, "key", Format.TEXT, registry, formats);
        this.values = new MessageCodec(name, "value", Format.JSON, registry, formats);
    }

    public MessageCodec keys() {
        return keys;
    }

    public MessageCodec values() {
        return values;
    }

    public void configure(Map<String, String> config) {
        limits = limitsOf(config);
    }

    TopicLimits create(Map<String, String> config) {
        if (limits == null) {
            limits = limitsOf(config);
        }
        return limits;
    }

    TopicLimits limits() {
        return limits != null ? limits : limitsOf(Map.of());
    }

    /** Any timestamp goes unless the topic says otherwise, since a test's clock has nothing to do with its data. */
    private static TopicLimits limitsOf(Map<String, String> config) {
        return new TopicLimits(
                (int) Math.min(Integer.MAX_VALUE, number(config, "max.message.bytes", MAX_BYTES)),
                number(config, "message.timestamp.after.max.ms", Long.MAX_VALUE),
                number(config, "message.timestamp.before.max.ms", Long.MAX_VALUE),
                config.getOrDefault("cleanup.policy", "").contains("compact"));
    }

    private static long number(Map<String, String> config, String name, long fallback) {
        return config.containsKey(name) ? OptionScalars.toLong(config.get(name)) : fallback;
    }
}
