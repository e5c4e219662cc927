package dev.stagecraft.internal.core.surroundings;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.values.Values;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A topic to create; null stands for the broker's default. */
public record TopicRequest(
        String topic,
        @Nullable Integer partitions,
        @Nullable Integer replicationFactor,
        Map<String, String> config) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,249}");

    public static String checkName(String topic) {
        if (!NAME.matcher(topic).matches()) {
            throw new ConfigurationException(
                    Values.describe(topic) + " cannot name a topic: use up to 249 letters, digits, dots, - and _");
        }
        return topic;
    }
}
