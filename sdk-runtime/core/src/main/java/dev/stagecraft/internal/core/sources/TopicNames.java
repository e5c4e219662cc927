package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNull;

import com.google.re2j.PatternSyntaxException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.formats.avro.OnceCache;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The topics that a source reads: one, or all that match a pattern, also those that are made later.
 *
 * @param text the name or the pattern
 */
public record TopicNames(String text, @Nullable Pattern pattern) {
    /** How the name of a pipeline's copy of its offsets ends. Every pipeline has one, so no pattern matches it. */
    public static final String KEPT_OFFSETS = "-kept-offsets";

    static TopicNames of(KafkaSourceOptions options) {
        String pattern = options.topicPattern();
        try {
            return pattern == null
                    ? new TopicNames(requireNonNull(options.topic()), null)
                    : new TopicNames(
                            pattern,
                            Pattern.compile("(?!.*" + KEPT_OFFSETS + "$)(?:" + Pattern.compile(pattern) + ")"));
        } catch (PatternSyntaxException e) {
            throw new ConfigurationException("malformed regular expression " + pattern + ": " + e.getDescription());
        }
    }

    public boolean includes(String topic) {
        return pattern == null ? text.equals(topic) : pattern.matcher(topic).matches();
    }

    /**
     * Those that exist now, in order.
     *
     * @throws ConfigurationException if there is none
     */
    public List<String> in(Cluster cluster) {
        if (pattern == null) {
            cluster.require(text, "");
            return List.of(text);
        }
        List<String> matching = cluster.topicsMatching(pattern);
        if (matching.isEmpty()) {
            throw new ConfigurationException("no topic matches " + text
                    + "; it is a regular expression for the whole name, such as orders\\..*");
        }
        return matching;
    }

    @Override
    public String toString() {
        return pattern == null ? "the topic " + text : "the topics that match " + text;
    }

    /** Makes each topic's decoder once. That of a lone topic is made now, so that its problems show before the run. */
    <T> Function<String, T> each(Function<String, T> decoder) {
        OnceCache<String, T> byTopic = new OnceCache<>();
        if (pattern() == null) {
            byTopic.get(text(), decoder);
        }
        return topic -> byTopic.get(topic, decoder);
    }
}
