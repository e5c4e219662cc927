package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.layout.Layout;
import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A compacted topic that holds a pipeline's {@link Layout} under the key {@code layout}, and a <em>claim</em> to each of its own
 * topics under {@code topic:NAME}. Once that topic exists, the claim's value is this topic's id and then that one's.
 *
 * @param topics of the pipeline whose layout it is, which need not be the group's
 */
record LayoutTopic(PipelineGroup group, OwnTopics topics) {
    static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");
    private static final String LAYOUT = "layout";
    private static final String CLAIM = "topic:";

    static final Pattern KEY = Pattern.compile(LAYOUT + "|" + CLAIM + ".*");

    /** @param isForeign whether the name is taken by a topic that holds something else */
    record Contents(Layout layout, Map<String, String> claims, boolean isForeign) {}

    LayoutTopic(PipelineGroup group) {
        this(group, group.topics());
    }

    Contents read() {
        Map<String, byte[]> latest = new HashMap<>();
        AtomicBoolean isForeign = new AtomicBoolean();
        if (group.cluster().topics().contains(name())) {
            try (TopicReader reader = new TopicReader(group.cluster().connection())) {
                reader.read(name(), false, () -> !isForeign.get(), received -> {
                    byte[] bytes = received.message().key();
                    String key = bytes == null ? "" : new String(bytes, UTF_8);
                    isForeign.set(!KEY.matcher(key).matches());
                    latest.compute(key, (unused, old) -> received.message().value());
                });
            }
        }
        if (isForeign.get()) {
            return new Contents(Layout.NONE, Map.of(), true);
        }
        byte[] json = latest.remove(LAYOUT);
        Map<String, String> claims = new HashMap<>();
        latest.forEach((key, ids) -> claims.put(key.substring(CLAIM.length()), new String(ids, UTF_8)));
        return new Contents(json == null ? Layout.NONE : Layout.read(json), claims, false);
    }

    void write(Layout layout) {
        send(List.of(message(LAYOUT, layout.toJson())));
    }

    void claim(Map<String, String> idsByTopic) {
        send(idsByTopic.entrySet().stream()
                .map(claim -> message(CLAIM + claim.getKey(), claim.getValue().getBytes(UTF_8)))
                .toList());
    }

    void giveUp(Collection<String> claimed) {
        send(claimed.stream().map(topic -> message(CLAIM + topic, null)).toList());
    }

    String name() {
        return topics.layout();
    }

    private Message message(String key, byte @Nullable [] value) {
        return new Message(name(), key.getBytes(UTF_8), value, List.of(), System.currentTimeMillis());
    }

    private void send(List<Message> messages) {
        if (!messages.isEmpty()) {
            group.create(name(), 1, COMPACTED);
            group.send(messages);
        }
    }
}
