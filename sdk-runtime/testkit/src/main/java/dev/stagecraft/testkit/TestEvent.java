package dev.stagecraft.testkit;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.testkit.ManualClock;
import dev.stagecraft.internal.testkit.data.Literals;
import dev.stagecraft.internal.testkit.data.MockEvents;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable mock event, to send or to expect. Values are converted to the spec's types as a source would, and an
 * attribute that is left out is null. One that the spec lacks is refused.
 */
public final class TestEvent {
    private final Map<String, @Nullable Object> fields;

    private TestEvent(Map<String, @Nullable Object> fields) {
        this.fields = fields;
    }

    /** From attributes by name. */
    public static TestEvent of(Map<String, ? extends @Nullable Object> attributes) {
        return new TestEvent(Literals.fieldsOf(attributes));
    }

    /**
     * From a JSON or YAML object, such as <code>{id: 1, name: Ada}</code>. Beside attributes it may hold {@code _key},
     * {@code _time}, {@code _headers}, {@code _delete}, {@code _absent} and {@code _partition}.
     */
    public static TestEvent of(String text) {
        return new TestEvent(Literals.fieldsOf(text));
    }

    /** This event with a key. */
    public TestEvent key(@Nullable Object key) {
        return with(MockEvents.KEY, key);
    }

    /** This event with a time. By default it has the clock's. */
    public TestEvent time(Instant time) {
        return with(MockEvents.TIME, time);
    }

    /** This event with these headers, and no others. */
    public TestEvent headers(Header... headers) {
        return with(MockEvents.HEADERS, List.of(headers));
    }

    /** This event in a partition of a {@link Simulation}. By default its key decides, or else the seed. */
    public TestEvent partition(int partition) {
        return with(MockEvents.PARTITION, partition);
    }

    /** This event as a {@linkplain Event#isDelete delete}. */
    public TestEvent delete() {
        return with(MockEvents.DELETE, true);
    }

    /** This event with these attributes {@linkplain Event#isAbsent(String) absent}, and no others. */
    public TestEvent absent(String... attributes) {
        return with(MockEvents.ABSENT, List.of(attributes));
    }

    /**
     * A real event that belongs to no pipeline, for a test that calls a stage directly.
     *
     * @param spec its attributes, as an {@link EventSpec}
     */
    public Event toEvent(String spec) {
        RecordPosition position = new RecordPosition("input", 0, 0, ManualClock.START.toEpochMilli(), false);
        return MockEvents.of(fields, EventSpec.parse(spec), null, position);
    }

    Map<String, @Nullable Object> fields() {
        return fields;
    }

    private TestEvent with(String mark, @Nullable Object value) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>(fields);
        changed.put(mark, value);
        return new TestEvent(changed);
    }

    @Override
    public String toString() {
        return Values.show(fields);
    }
}
