package dev.stagecraft.internal.testkit.data;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.testkit.standins.MemoryTopic;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An event or a message as the fields that a test compares.
 *
 * @param optional the fields that are compared only where the test names them
 */
public record Output(Map<String, @Nullable Object> fields, Set<String> optional) {
    public static final String KEY = "key";
    public static final String VALUE = "value";
    public static final String HEADERS = "headers";
    public static final String TIME = "time";

    public static Output of(Event event) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        List<String> absent = new ArrayList<>();
        for (String name : Attributes.names(event.getSpec())) {
            if (event.isAbsent(name)) {
                absent.add(name);
            } else {
                fields.put(name, event.get(name));
            }
        }
        Set<String> optional = new HashSet<>();
        for (String mark : MockEvents.MARKS) {
            if (event.getSpec().indexOf(mark) < 0) {
                fields.put(
                        mark,
                        switch (mark) {
                            case MockEvents.KEY -> readable(event::getKey);
                            case MockEvents.TIME -> Instant.EPOCH.plusNanos(event.getTime());
                            case MockEvents.HEADERS -> new HeaderList(event.getHeaders());
                            case MockEvents.DELETE -> event.isDelete();
                            default -> new AbsentNames(absent);
                        });
                // A delete or an absent column must never pass for an ordinary row.
                boolean telling = (mark.equals(MockEvents.DELETE) && event.isDelete())
                        || (mark.equals(MockEvents.ABSENT) && !absent.isEmpty());
                if (!telling) {
                    optional.add(mark);
                }
            }
        }
        return new Output(fields, optional);
    }

    public static Output of(Message message, MemoryTopic topic) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put(KEY, readable(() -> topic.keys().decode(message.key())));
        fields.put(VALUE, readable(() -> topic.values().decode(message.value())));
        fields.put(HEADERS, new HeaderList(message.headers()));
        fields.put(TIME, Instant.ofEpochMilli(message.timestamp()));
        return new Output(fields, Set.of(KEY, HEADERS, TIME));
    }

    /** Bytes in another format matter only to a test that compares them. */
    private static @Nullable Object readable(Supplier<@Nullable Object> decoding) {
        try {
            return decoding.get();
        } catch (BadValueException | ConfigurationException e) {
            return new Unreadable(String.valueOf(e.getMessage()));
        }
    }

    record Unreadable(String reason) {}

    record HeaderList(List<Header> headers) {}

    record AbsentNames(List<String> names) {}

    /** As a test would spell it, with those optional fields that the test cares about. */
    public String show(Set<String> named) {
        Map<String, @Nullable Object> shown = new LinkedHashMap<>(fields);
        shown.keySet().removeIf(name -> optional.contains(name) && !named.contains(name));
        return Spelling.of(shown);
    }
}
