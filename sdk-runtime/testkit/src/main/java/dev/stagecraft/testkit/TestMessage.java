package dev.stagecraft.testkit;

import dev.stagecraft.api.Header;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.testkit.data.Output;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable message, to send to a source or to expect on a topic. The kit encodes keys and values in the source's
 * formats. A {@code byte[]} is sent as it is, and so is text in a JSON format, however malformed. Avro takes maps, lists
 * or JSON text, and needs the topic's {@linkplain TestTopic#schema schema}.
 */
public final class TestMessage {
    private final Map<String, @Nullable Object> fields;

    private TestMessage(Map<String, @Nullable Object> fields) {
        this.fields = fields;
    }

    /** A message with this value, or a tombstone for null. */
    public static TestMessage of(@Nullable Object value) {
        return new TestMessage(Map.of()).with(Output.VALUE, value);
    }

    /** This message with a key. */
    public TestMessage key(@Nullable Object key) {
        return with(Output.KEY, key);
    }

    /** This message with a timestamp. By default it has the clock's time. */
    public TestMessage time(Instant time) {
        return with(Output.TIME, time);
    }

    /** This message in a partition of a {@link Simulation}. By default its key decides, or else the seed. */
    public TestMessage partition(int partition) {
        return with("partition", partition);
    }

    /** This message with these headers, and no others. */
    public TestMessage headers(Header... headers) {
        return with(Output.HEADERS, List.of(headers));
    }

    Map<String, @Nullable Object> fields() {
        return fields;
    }

    private TestMessage with(String part, @Nullable Object value) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>(fields);
        changed.put(part, value);
        return new TestMessage(changed);
    }

    @Override
    public String toString() {
        return Values.show(fields);
    }
}
